// Inertia tensors, one a lane.
#ifndef ABUT_3D_INERTIA_H
#define ABUT_3D_INERTIA_H

#include "vec3.h"

// From xx, yy, zz, xy and xz, yz.
INLINE wide_symmetric3 join_symmetric(wide_quad front, wide_quad back)
{
    return (wide_symmetric3){front.x, front.y, front.z, front.w, back.x, back.y};
}

INLINE wide trace_of(wide_symmetric3 m) { return wide_add(wide_add(m.xx, m.yy), m.zz); }

INLINE wide_symmetric3 scale_symmetric(wide s, wide_symmetric3 m)
{
    return (wide_symmetric3){wide_mul(s, m.xx), wide_mul(s, m.yy), wide_mul(s, m.zz),
                             wide_mul(s, m.xy), wide_mul(s, m.xz), wide_mul(s, m.yz)};
}

INLINE wide_symmetric3 select_symmetric(wide_mask mask, wide_symmetric3 yes, wide_symmetric3 no)
{
    return (wide_symmetric3){wide_select(mask, yes.xx, no.xx), wide_select(mask, yes.yy, no.yy),
                             wide_select(mask, yes.zz, no.zz), wide_select(mask, yes.xy, no.xy),
                             wide_select(mask, yes.xz, no.xz), wide_select(mask, yes.yz, no.yz)};
}

// A matrix of trace 1, so that its determinant can neither overflow nor vanish with its units.
typedef struct wide_inverted {
    wide_symmetric3 unit, inverse; // `inverse` is that of `unit`
    wide inverse_trace;
    wide_mask positive_definite;
} wide_inverted;

INLINE wide_inverted invert_symmetric(wide_symmetric3 given)
{
    const wide inverse_trace = wide_div(wide_splat(1), trace_of(given));
    const wide_symmetric3 m = scale_symmetric(inverse_trace, given);
    const wide_symmetric3 cofactors = {
        wide_sub_mul(wide_mul(m.yy, m.zz), m.yz, m.yz), wide_sub_mul(wide_mul(m.xx, m.zz), m.xz, m.xz),
        wide_sub_mul(wide_mul(m.xx, m.yy), m.xy, m.xy), wide_sub_mul(wide_mul(m.xz, m.yz), m.xy, m.zz),
        wide_sub_mul(wide_mul(m.xy, m.yz), m.xz, m.yy), wide_sub_mul(wide_mul(m.xy, m.xz), m.xx, m.yz)};
    const wide determinant =
        wide_dot3((wide_vec3){m.xx, m.xy, m.xz}, (wide_vec3){cofactors.xx, cofactors.xy, cofactors.xz});
    const wide_mask minors =
        mask_and(mask_and(wide_is_positive(given.xx), wide_is_positive(m.xx)),
                 mask_and(wide_is_positive(cofactors.zz), wide_greater(determinant, wide_splat(1e-24f))));
    return (wide_inverted){m, scale_symmetric(wide_div(wide_splat(1), determinant), cofactors), inverse_trace,
                           minors};
}

// The same tensor, about the axes that are the columns of `axes`.
INLINE wide_symmetric3 about_axes(wide_symmetric3 m, wide_mat3 axes)
{
    const wide_vec3 x = wide_apply_symmetric3(m, axes.x), y = wide_apply_symmetric3(m, axes.y),
                    z = wide_apply_symmetric3(m, axes.z);
    return (wide_symmetric3){wide_dot3(axes.x, x), wide_dot3(axes.y, y), wide_dot3(axes.z, z),
                             wide_dot3(axes.x, y), wide_dot3(axes.x, z), wide_dot3(axes.y, z)};
}

#endif
