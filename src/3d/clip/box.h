// A box in its own frame.
#ifndef ABUT_3D_BOX_H
#define ABUT_3D_BOX_H

#include "axis.h"

// Renames the axes, x to z and y to x, so that code written for x serves all three.
INLINE wide_vec3 cycle(wide_vec3 a) { return (wide_vec3){a.y, a.z, a.x}; }

// Of the faces of a box, given the separation along each of its axes and the other shape's centre.
INLINE wide_axis3 best_box_axis(wide_vec3 separation, wide_vec3 centre)
{
    const wide zero = wide_zero(), one = wide_splat(1);
    wide_axis3 best = {{wide_negate_if(wide_is_negative(centre.x), one), zero, zero}, separation.x};
    improve_axis(&best,
                 (wide_axis3){{zero, wide_negate_if(wide_is_negative(centre.y), one), zero}, separation.y});
    improve_axis(&best,
                 (wide_axis3){{zero, zero, wide_negate_if(wide_is_negative(centre.z), one)}, separation.z});
    return best;
}

// To `point` from the nearest point of the box.
INLINE wide_vec3 offset_from_box(wide_vec3 half, wide_vec3 point)
{
    return wide_sub3(point, (wide_vec3){wide_clamp(point.x, wide_neg(half.x), half.x),
                                        wide_clamp(point.y, wide_neg(half.y), half.y),
                                        wide_clamp(point.z, wide_neg(half.z), half.z)});
}

#endif
