// Deep overlaps. The relax pass takes the push out of the velocities, but one iteration over many contacts
// leaves some in, and a heap that began in overlap would fly apart. So the push of a deep contact is undone
// exactly, once it has moved the bodies:
//     v += M⁻¹ Jᵀ (impulse before the push - impulse),    impulse = impulse before the push
#ifndef ABUT_SOLVE_OVERLAP_H
#define ABUT_SOLVE_OVERLAP_H

#include "impacts.h"

// Gives the change to apply, or false if no lane has any.
INLINE bool take_push_back(const wide_bounce *bounce, wide *impulse, size_t points, wide *change)
{
    const wide_mask deep = wide_is_positive(bounce->deep);
    if (!mask_any(deep))
        return false;
    for (size_t i = 0; i < points; i++) {
        change[i] = wide_keep(deep, wide_sub(bounce->point[i].unpushed, impulse[i]));
        impulse[i] = wide_select(deep, bounce->point[i].unpushed, impulse[i]);
    }
    return true;
}

// Rounding leaves a trace of an impulse in an overlap that carries nothing. That is no load.
INLINE wide_mask is_unloaded(const tick_params *params, const wide_bounce *bounce, wide load, wide mass)
{
    return mask_and(wide_is_positive(bounce->deep),
                    wide_less(load, wide_times(TRACE_SLOPS * params->slop, mass)));
}

#endif
