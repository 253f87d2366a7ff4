// Vectors, quaternions and matrices of space, one a lane.
#ifndef ABUT_SIMD_VEC3_H
#define ABUT_SIMD_VEC3_H

#include "wide.h"

typedef struct wide_vec3 {
    wide x, y, z;
} wide_vec3;

// By columns: for a rotation, the images of the three axes.
typedef struct wide_mat3 {
    wide_vec3 x, y, z;
} wide_mat3;

typedef struct wide_symmetric3 {
    wide xx, yy, zz, xy, xz, yz;
} wide_symmetric3;

typedef struct wide_pose3 {
    wide_vec3 position;
    wide_mat3 rotation;
} wide_pose3;

INLINE wide_vec3 wide_spread3(wide a) { return (wide_vec3){a, a, a}; }
INLINE wide_vec3 wide_zero3(void) { return wide_spread3(wide_zero()); }
INLINE wide_vec3 wide_splat3(const float a[3])
{
    return (wide_vec3){wide_splat(a[0]), wide_splat(a[1]), wide_splat(a[2])};
}
INLINE wide_vec3 read3(const wide *from) { return (wide_vec3){from[0], from[1], from[2]}; }
INLINE wide_vec3 wide_first3(wide_quad a) { return (wide_vec3){a.x, a.y, a.z}; }
INLINE wide_quad wide_join3(wide_vec3 a, wide w) { return (wide_quad){a.x, a.y, a.z, w}; }

INLINE wide_vec3 wide_add3(wide_vec3 a, wide_vec3 b)
{
    return (wide_vec3){wide_add(a.x, b.x), wide_add(a.y, b.y), wide_add(a.z, b.z)};
}
INLINE wide_vec3 wide_sub3(wide_vec3 a, wide_vec3 b)
{
    return (wide_vec3){wide_sub(a.x, b.x), wide_sub(a.y, b.y), wide_sub(a.z, b.z)};
}
INLINE wide_vec3 wide_mul3(wide_vec3 a, wide_vec3 b)
{
    return (wide_vec3){wide_mul(a.x, b.x), wide_mul(a.y, b.y), wide_mul(a.z, b.z)};
}
INLINE wide_vec3 wide_neg3(wide_vec3 a) { return (wide_vec3){wide_neg(a.x), wide_neg(a.y), wide_neg(a.z)}; }
INLINE wide_vec3 wide_abs3(wide_vec3 a) { return (wide_vec3){wide_abs(a.x), wide_abs(a.y), wide_abs(a.z)}; }
INLINE wide_vec3 wide_scale3(wide s, wide_vec3 a) { return wide_mul3(wide_spread3(s), a); }
INLINE wide_vec3 wide_add_scaled3(wide_vec3 a, wide s, wide_vec3 b)
{
    return wide_add3(a, wide_scale3(s, b));
}
INLINE wide_vec3 wide_sub_scaled3(wide_vec3 a, wide s, wide_vec3 b)
{
    return wide_sub3(a, wide_scale3(s, b));
}
INLINE wide wide_dot3(wide_vec3 a, wide_vec3 b)
{
    return wide_add_mul(wide_add_mul(wide_mul(a.x, b.x), a.y, b.y), a.z, b.z);
}
INLINE wide wide_length3(wide_vec3 a) { return wide_sqrt(wide_dot3(a, a)); }

INLINE wide_vec3 wide_cross3(wide_vec3 a, wide_vec3 b)
{
    return (wide_vec3){wide_sub_mul(wide_mul(a.y, b.z), a.z, b.y), wide_sub_mul(wide_mul(a.z, b.x), a.x, b.z),
                       wide_sub_mul(wide_mul(a.x, b.y), a.y, b.x)};
}

INLINE wide_vec3 wide_select3(wide_mask mask, wide_vec3 yes, wide_vec3 no)
{
    return (wide_vec3){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                       wide_select(mask, yes.z, no.z)};
}

INLINE wide_vec3 wide_keep3(wide_mask mask, wide_vec3 a) { return wide_select3(mask, a, wide_zero3()); }

INLINE wide_mask wide_within3(wide_vec3 a, float limit)
{
    return mask_and(mask_and(wide_within(a.x, limit), wide_within(a.y, limit)), wide_within(a.z, limit));
}

// 0 for a vector too short to have a direction.
INLINE wide_vec3 wide_unit3(wide_vec3 a)
{
    return wide_scale3(wide_div_or_zero(wide_splat(1), wide_length3(a)), a);
}

// Two unit vectors that make (first, second, normal) a right-handed frame.
// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
INLINE void wide_tangents3(wide_vec3 normal, wide_vec3 *first, wide_vec3 *second)
{
    const wide one = wide_splat(1);
    const wide sign = wide_negate_if(wide_is_negative(normal.z), one);
    const wide a = wide_div(wide_splat(-1), wide_add(sign, normal.z));
    const wide xa = wide_mul(normal.x, a), b = wide_mul(xa, normal.y), sx = wide_mul(sign, normal.x);
    *first = (wide_vec3){wide_add_mul(one, sx, xa), wide_mul(sign, b), wide_neg(sx)};
    *second = (wide_vec3){b, wide_add_mul(sign, wide_mul(normal.y, normal.y), a), wide_neg(normal.y)};
}

INLINE wide_vec3 wide_rotate3(wide_mat3 m, wide_vec3 a)
{
    return wide_add_scaled3(wide_add_scaled3(wide_scale3(a.x, m.x), a.y, m.y), a.z, m.z);
}
INLINE wide_vec3 wide_unrotate3(wide_mat3 m, wide_vec3 a)
{
    return (wide_vec3){wide_dot3(m.x, a), wide_dot3(m.y, a), wide_dot3(m.z, a)};
}
INLINE wide_vec3 wide_apply_pose3(wide_pose3 pose, wide_vec3 a)
{
    return wide_add3(pose.position, wide_rotate3(pose.rotation, a));
}

INLINE wide_mat3 wide_transpose3(wide_mat3 m)
{
    return (wide_mat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

INLINE wide_vec3 wide_apply_symmetric3(wide_symmetric3 m, wide_vec3 a)
{
    return wide_rotate3((wide_mat3){{m.xx, m.xy, m.xz}, {m.xy, m.yy, m.yz}, {m.xz, m.yz, m.zz}}, a);
}

// Quaternions are quads, with w last.
INLINE wide quat_dot(wide_quad a, wide_quad b)
{
    return wide_add_mul(wide_dot3(wide_first3(a), wide_first3(b)), a.w, b.w);
}
INLINE wide_quad quat_conjugate(wide_quad a) { return wide_join3(wide_neg3(wide_first3(a)), a.w); }
INLINE wide_quad quat_scale(wide s, wide_quad a)
{
    return wide_join3(wide_scale3(s, wide_first3(a)), wide_mul(s, a.w));
}
INLINE wide_quad quat_unit(wide_quad a)
{
    return quat_scale(wide_div(wide_splat(1), wide_sqrt(quat_dot(a, a))), a);
}

INLINE wide_quad quat_select(wide_mask mask, wide_quad yes, wide_quad no)
{
    return wide_join3(wide_select3(mask, wide_first3(yes), wide_first3(no)), wide_select(mask, yes.w, no.w));
}

// b, then a.
INLINE wide_quad quat_mul(wide_quad a, wide_quad b)
{
    const wide_vec3 u = wide_first3(a), v = wide_first3(b);
    return wide_join3(wide_add3(wide_add_scaled3(wide_scale3(a.w, v), b.w, u), wide_cross3(u, v)),
                      wide_sub(wide_mul(a.w, b.w), wide_dot3(u, v)));
}

INLINE wide_vec3 quat_rotate(wide_quad q, wide_vec3 a)
{
    const wide_vec3 half = wide_cross3(wide_first3(q), a), t = wide_add3(half, half);
    return wide_add3(wide_add_scaled3(a, q.w, t), wide_cross3(wide_first3(q), t));
}

INLINE wide_mat3 quat_matrix(wide_quad q)
{
    const wide one = wide_splat(1);
    const wide_vec3 twice = wide_add3(wide_first3(q), wide_first3(q));
    const wide_vec3 square = wide_mul3(twice, wide_first3(q)), w = wide_scale3(q.w, twice);
    const wide xy = wide_mul(twice.x, q.y), xz = wide_mul(twice.x, q.z), yz = wide_mul(twice.y, q.z);
    return (wide_mat3){{wide_sub(one, wide_add(square.y, square.z)), wide_add(xy, w.z), wide_sub(xz, w.y)},
                       {wide_sub(xy, w.z), wide_sub(one, wide_add(square.x, square.z)), wide_add(yz, w.x)},
                       {wide_add(xz, w.y), wide_sub(yz, w.x), wide_sub(one, wide_add(square.x, square.y))}};
}

#endif
