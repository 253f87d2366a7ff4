// A light link in a taut chain would shake faster than the substeps can follow, and gain energy. It is given
// just enough inertia for them, for this tick. That slows only the shaking: its mass and its weight stay as
// they are.
#include "bodies/inertia.h"
#include "joints.h"
#include "tuning/joints.h"

enum {
    JOINTS_AHEAD = 16
};

// `most` is by row: the square of the largest impulse times its arm.
INLINE void find_tensions(const joint_list *table, const float *centres, size_t axes, float *most)
{
    for (const joint *own = table->all.items; own < table->all.items + table->count; own++) {
        const float pull = own->fault ? 0 : squared_length(own->impulse, (uint32_t)axes);
        if (own + JOINTS_AHEAD < table->all.items + table->count) {
            PREFETCH(own[JOINTS_AHEAD].impulse);
            PREFETCH(own[JOINTS_AHEAD].input.anchor[1]);
        }
        UNROLL
        for (size_t side = 0; side < 2; side++) {
            float arm = 0;
            UNROLL
            for (size_t axis = 0; axis < axes; axis++) {
                const float part =
                    own->input.anchor[side][axis] - (centres ? centres[own->row[side] * axes + axis] : 0);
                arm += part * part;
            }
            most[own->row[side]] = greater(pull * arm, most[own->row[side]]);
        }
    }
}

abut_status abut_steady_jointed_bodies(const joints *joints, const tick_params *params, bodies *bodies,
                                       scope scratch)
{
    if (joints->tie_count == 0)
        return ABUT_OK;
    const float *centres = field_of(bodies->now, FIELD_CENTRE);
    float *most = NULL;
    TRY(TAKE_ZEROED(&scratch, most, bodies->now->count));
    if (joints->env->dimension->axes == 2)
        find_tensions(&joints->table, centres, 2, most);
    else
        find_tensions(&joints->table, centres, 3, most);
    const float scale = TENSION_INERTIA * params->h / (float)params->tick.substeps;
    for (uint32_t row = 0; row < bodies->now->count; row++)
        if (most[row] > 0 && is_awake(bodies->flags.items[row]))
            abut_raise_inertia(bodies, row, scale * sqrtf(most[row]));
    return ABUT_OK;
}
