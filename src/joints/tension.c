// A light link in a taut chain would shake faster than the substeps can follow, and gain energy. It is given
// just enough inertia for them, for this tick. That slows only the shaking: its mass and its weight stay as
// they are.
#include "bodies/inertia.h"
#include "joints.h"
#include "tuning/joints.h"

abut_status abut_steady_jointed_bodies(const joints *joints, const tick_params *params, bodies *bodies,
                                       scope scratch)
{
    if (joints->tie_count == 0)
        return ABUT_OK;
    const uint32_t axes = joints->env->dimension->axes;
    const float *centres = field_of(bodies->now, FIELD_CENTRE);
    float *most = NULL; // by row: the square of the largest impulse times its arm
    TRY(TAKE_ZEROED(&scratch, most, bodies->now->count));
    for (const joint *own = joints->table.all.items; own < joints->table.all.items + joints->table.count;
         own++) {
        const float pull = own->fault ? 0 : squared_length(own->impulse, axes);
        for (size_t side = 0; side < 2; side++) {
            float arm[3] = {own->input.anchor[side][0], own->input.anchor[side][1],
                            own->input.anchor[side][2]};
            for (size_t axis = 0; centres && axis < axes; axis++)
                arm[axis] -= centres[(size_t)own->row[side] * axes + axis];
            most[own->row[side]] = greater(pull * dot(arm, arm), most[own->row[side]]);
        }
    }
    const float scale = TENSION_INERTIA * params->h / (float)params->tick.substeps;
    for (uint32_t row = 0; row < bodies->now->count; row++)
        if (most[row] > 0 && is_awake(bodies->flags.items[row]))
            abut_raise_inertia(bodies, row, scale * sqrtf(most[row]));
    return ABUT_OK;
}
