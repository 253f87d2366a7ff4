// A light link in a taut chain would shake faster than the substeps can follow, and gain energy. It is given
// just enough inertia for them, for this tick. That slows only the shaking: its mass and its weight stay as
// they are.
#include "bodies/inertia.h"
#include "joints.h"
#include "tuning/joints.h"

// `most` is by row: the square of the largest impulse times its arm.
INLINE void find_tensions(const joints *joints, const float *centres, size_t axes, float *most)
{
    const joint_end *ends = joints->ends.items;
    const float *pulls = joints->pulls.items;
    for (size_t end = 0, count = (size_t)2 * joints->table.count; end < count; end++) {
        const size_t row = ends[end].row;
        float arm = 0;
        UNROLL
        for (size_t axis = 0; axis < axes; axis++) {
            const float part = ends[end].anchor[axis] - (centres ? centres[row * axes + axis] : 0);
            arm += part * part;
        }
        most[row] = greater(pulls[end / 2] * arm, most[row]);
    }
}

// A fast wheel would shake too.
static void hold_fast_wheels(const joints *joints, const tick_params *params, bodies *bodies)
{
    const float fast = MOST_FREE_AXLE_TURN / params->tick.dt;
    const size_t floats = bodies->env->dimension->motion_floats;
    for (size_t end = 0, count = (size_t)2 * joints->table.count; end < count; end++) {
        const uint32_t row = joints->ends.items[end].row;
        if (!(squared_length(bodies->velocity.items + row * floats + floats / 2, 3) > fast * fast))
            continue;
        const joint *own = &joints->table.all.items[end / 2];
        if (!own->fault && is_awake(bodies->flags.items[row]) &&
            (own->input.kind == ABUT_WHEEL || own->input.kind == ABUT_HINGE))
            abut_keep_on_axle(bodies, row);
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
    if (joints->env->dimension->axes == 2) {
        find_tensions(joints, centres, 2, most);
    } else {
        find_tensions(joints, centres, 3, most);
        hold_fast_wheels(joints, params, bodies);
    }
    const float scale = TENSION_INERTIA * params->h / (float)params->tick.substeps;
    for (uint32_t row = 0; row < bodies->now->count; row++)
        if (most[row] > 0 && is_awake(bodies->flags.items[row]))
            abut_raise_inertia(bodies, row, scale * sqrtf(most[row]));
    return ABUT_OK;
}
