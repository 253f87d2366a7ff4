// Vectors and rotations of the plane, one a lane.
#ifndef ABUT_SIMD_VEC2_H
#define ABUT_SIMD_VEC2_H

#include "wide.h"

// Also a rotation, as (cos, sin).
typedef struct wide_vec2 {
    wide x, y;
} wide_vec2;

typedef struct wide_pose2 {
    wide_vec2 position, rotation;
} wide_pose2;

INLINE wide_vec2 wide_zero2(void) { return (wide_vec2){wide_zero(), wide_zero()}; }
INLINE wide_vec2 wide_first2(wide_quad a) { return (wide_vec2){a.x, a.y}; }
INLINE wide_vec2 wide_last2(wide_quad a) { return (wide_vec2){a.z, a.w}; }
INLINE wide_quad wide_join2(wide_vec2 a, wide_vec2 b) { return (wide_quad){a.x, a.y, b.x, b.y}; }

INLINE wide_vec2 wide_add2(wide_vec2 a, wide_vec2 b)
{
    return (wide_vec2){wide_add(a.x, b.x), wide_add(a.y, b.y)};
}
INLINE wide_vec2 wide_sub2(wide_vec2 a, wide_vec2 b)
{
    return (wide_vec2){wide_sub(a.x, b.x), wide_sub(a.y, b.y)};
}
INLINE wide_vec2 wide_mul2(wide_vec2 a, wide_vec2 b)
{
    return (wide_vec2){wide_mul(a.x, b.x), wide_mul(a.y, b.y)};
}
INLINE wide_vec2 wide_neg2(wide_vec2 a) { return (wide_vec2){wide_neg(a.x), wide_neg(a.y)}; }
INLINE wide_vec2 wide_scale2(wide s, wide_vec2 a) { return (wide_vec2){wide_mul(s, a.x), wide_mul(s, a.y)}; }
INLINE wide_vec2 wide_add_scaled2(wide_vec2 a, wide s, wide_vec2 b)
{
    return wide_add2(a, wide_scale2(s, b));
}
INLINE wide_vec2 wide_sub_scaled2(wide_vec2 a, wide s, wide_vec2 b)
{
    return wide_sub2(a, wide_scale2(s, b));
}
INLINE wide wide_dot2(wide_vec2 a, wide_vec2 b) { return wide_add_mul(wide_mul(a.x, b.x), a.y, b.y); }
INLINE wide wide_cross2(wide_vec2 a, wide_vec2 b) { return wide_sub_mul(wide_mul(a.x, b.y), a.y, b.x); }
INLINE wide wide_length2(wide_vec2 a) { return wide_sqrt(wide_dot2(a, a)); }
// A quarter turn counter-clockwise.
INLINE wide_vec2 wide_left2(wide_vec2 a) { return (wide_vec2){wide_neg(a.y), a.x}; }

INLINE wide_vec2 wide_select2(wide_mask mask, wide_vec2 yes, wide_vec2 no)
{
    return (wide_vec2){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y)};
}

INLINE wide_vec2 wide_keep2(wide_mask mask, wide_vec2 a) { return wide_select2(mask, a, wide_zero2()); }
INLINE wide_mask wide_within2(wide_vec2 a, float limit)
{
    return mask_and(wide_within(a.x, limit), wide_within(a.y, limit));
}
// 0 for a vector too short to have a direction.
INLINE wide_vec2 wide_unit2(wide_vec2 a)
{
    return wide_scale2(wide_div_or_zero(wide_splat(1), wide_length2(a)), a);
}

// These also compose rotations.
INLINE wide_vec2 wide_rotate2(wide_vec2 rotation, wide_vec2 a)
{
    return (wide_vec2){wide_sub_mul(wide_mul(rotation.x, a.x), rotation.y, a.y),
                       wide_add_mul(wide_mul(rotation.y, a.x), rotation.x, a.y)};
}

INLINE wide_vec2 wide_unrotate2(wide_vec2 rotation, wide_vec2 a)
{
    return (wide_vec2){wide_dot2(rotation, a), wide_cross2(rotation, a)};
}

INLINE wide_vec2 wide_apply_pose2(wide_pose2 pose, wide_vec2 a)
{
    return wide_add2(pose.position, wide_rotate2(pose.rotation, a));
}

#endif
