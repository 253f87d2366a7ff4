// The rows of 3D joints. With r the anchors from the centres of mass, d from A's anchor to B's, and x, y and
// z the axes of each frame:
//     along a world axis n:  C = d · n,    J = (n, -ra × n, rb × n)
//     along A's axis n:      C = d · n,    J = (n, -(ra + d) × n, rb × n)
//     a couple about n:      J = (0, -n, n)
// The twist is the turn about x that is left once the swing has taken xa to xb by the shortest way.
enum {
    AXES = 3
};

#include "solve/joint_lanes.h"

// The frames of a joint, where its bodies now are.
typedef struct placed_joint {
    wide_vec3 arm[2], gap;
    wide_quad rotation[2];
    wide_mat3 axes[2];
} placed_joint;

INLINE void write3(wide *to, wide_vec3 a)
{
    to[0] = a.x;
    to[1] = a.y;
    to[2] = a.z;
}

INLINE void start_joints(const joint_bundle *bundle, joint_class own, const lane_records *anchors,
                         const lane_records *inputs, const lane_records frames[2])
{
    joint_back *back = bundle->back;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_octet body = get_octet(&frames[side], 0);
        const wide_vec3 centre = wide_first3(body.second), anchor = wide_first3(get(anchors, 4 * side));
        write3(back->anchor[side], wide_sub3(quat_rotate(body.first, anchor), centre));
        write3(back->apart,
               side ? wide_add3(read3(back->apart), centre) : wide_sub3(read3(back->apart), centre));
        if (own == JOINT_POINT)
            continue;
        const wide_quad rotation = quat_mul(body.first, quat_unit(get(inputs, INPUT_AT(frame) + 4 * side)));
        write3(bundle->frames->rotation[side], wide_first3(rotation));
        bundle->frames->rotation[side][3] = rotation.w;
    }
    if (own == JOINT_AIMED_BALL)
        write3(bundle->frames->aim, wide_unit3(wide_first3(get(inputs, INPUT_AT(aim)))));
}

INLINE void set_linear(const joint_bundle *bundle, size_t row, const placed_joint *now, wide_vec3 along,
                       wide_vec3 arm_a)
{
    bundle->error[row] = wide_dot3(now->gap, along);
    write3(jacobian_of(bundle, row)->linear, along);
    write3(jacobian_of(bundle, row)->on_a, wide_cross3(along, arm_a));
    write3(jacobian_of(bundle, row)->on_b, wide_cross3(now->arm[1], along));
}

INLINE void set_point(const joint_bundle *bundle, const placed_joint *now)
{
    write3(bundle->error, now->gap);
    write3(bundle->arms, wide_neg3(now->arm[0]));
    write3(bundle->arms + AXES, now->arm[1]);
}

INLINE void set_couple(const joint_bundle *bundle, size_t row, wide_vec3 about, wide error)
{
    bundle->error[row] = error;
    write3(jacobian_of(bundle, row)->on_b, about);
}

// Three rows that keep the frames aligned. Their error is twice the vector part of the turn from A's to B's.
INLINE void set_alignment(const joint_bundle *bundle, size_t row, const placed_joint *now)
{
    const wide_quad turn = quat_mul(now->rotation[1], quat_conjugate(now->rotation[0]));
    const wide_vec3 error =
        wide_scale3(wide_negate_if(wide_is_negative(turn.w), wide_splat(2)), wide_first3(turn));
    const wide one = wide_splat(1), zero = wide_zero();
    set_couple(bundle, row, (wide_vec3){one, zero, zero}, error.x);
    set_couple(bundle, row + 1, (wide_vec3){zero, one, zero}, error.y);
    set_couple(bundle, row + 2, (wide_vec3){zero, zero, one}, error.z);
}

INLINE wide twist_of(const placed_joint *now)
{
    const wide_quad turn = quat_mul(quat_conjugate(now->rotation[0]), now->rotation[1]);
    return wide_times(2, wide_angle(turn.w, turn.x));
}

// The turn that takes one unit vector to another: gives its angle, and its axis, or `fallback` if they are in
// line.
INLINE wide find_lean(wide_vec3 from, wide_vec3 to, wide_vec3 fallback, wide_vec3 *axis)
{
    const wide_vec3 across = wide_cross3(from, to);
    const wide sine = wide_length3(across);
    *axis = wide_select3(wide_greater(sine, wide_splat(LEAST_LEAN)),
                         wide_scale3(wide_div_or_zero(wide_splat(1), sine), across), fallback);
    return wide_angle(wide_dot3(from, to), sine);
}

// A ball's twist, which changes at (wb - wa) · (xa + xb) / (1 + xa · xb), and its lean.
INLINE void set_cone(const joint_bundle *bundle, size_t row, const placed_joint *now)
{
    const wide_vec3 a = now->axes[0].x, b = now->axes[1].x;
    const wide cosine = wide_max(wide_add(wide_splat(1), wide_dot3(a, b)), wide_splat(LEAST_TWIST_COSINE));
    set_couple(bundle, row, wide_scale3(wide_div(wide_splat(1), cosine), wide_add3(a, b)), twist_of(now));
    wide_vec3 axis;
    const wide lean = find_lean(a, b, now->axes[0].y, &axis);
    set_couple(bundle, row + 1, axis, lean);
}

// The turn from the aim to B's axis, about B's other two.
INLINE void set_aim(const joint_bundle *bundle, size_t row, const placed_joint *now, wide_vec3 aim)
{
    const wide_mat3 *own = &now->axes[1];
    wide_vec3 axis;
    const wide lean = find_lean(wide_rotate3(now->axes[0], aim), own->x, own->y, &axis);
    set_couple(bundle, row, own->y, wide_mul(lean, wide_dot3(axis, own->y)));
    set_couple(bundle, row + 1, own->z, wide_mul(lean, wide_dot3(axis, own->z)));
}

INLINE void set_hinge(const joint_bundle *bundle, size_t row, const placed_joint *now)
{
    const wide_mat3 *a = &now->axes[0];
    const wide_vec3 lean = wide_cross3(a->x, now->axes[1].x);
    set_couple(bundle, row, a->y, wide_dot3(lean, a->y));
    set_couple(bundle, row + 1, a->z, wide_dot3(lean, a->z));
    set_couple(bundle, row + 2, a->x, twist_of(now));
}

// The axle stays across the suspension. Then come the suspension, the spin and the steering.
INLINE void set_wheel(const joint_bundle *bundle, size_t row, const placed_joint *now, wide_vec3 reach)
{
    const wide_mat3 *a = &now->axes[0], *b = &now->axes[1];
    set_couple(bundle, row, wide_cross3(b->z, a->x), wide_dot3(a->x, b->z));
    set_linear(bundle, row + 1, now, a->x, reach);
    set_couple(bundle, row + 2, b->z, wide_angle(wide_dot3(a->x, b->x), wide_neg(wide_dot3(a->x, b->y))));
    set_couple(bundle, row + 3, a->x, wide_angle(wide_dot3(b->z, a->z), wide_neg(wide_dot3(b->z, a->y))));
}

INLINE placed_joint place_frames(const joint_bundle *bundle, joint_class own, const wide_motion delta[2])
{
    const joint_back *back = bundle->back;
    placed_joint now;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_quad turn = wide_turn3(read3(delta[side].angular));
        now.arm[side] = quat_rotate(turn, read3(back->anchor[side]));
        now.rotation[side] = turn;
        if (own != JOINT_POINT)
            now.rotation[side] = quat_mul(
                turn, wide_join3(read3(bundle->frames->rotation[side]), bundle->frames->rotation[side][3]));
        now.axes[side] = quat_matrix(now.rotation[side]);
    }
    now.gap = wide_add3(wide_add3(read3(back->apart), wide_sub3(now.arm[1], now.arm[0])),
                        wide_sub3(read3(delta[1].linear), read3(delta[0].linear)));
    return now;
}

INLINE void place_rows(const joint_bundle *bundle, joint_class own, const wide_motion delta[2])
{
    const placed_joint now = place_frames(bundle, own, delta);
    const wide_vec3 reach = wide_add3(now.arm[0], now.gap);
    if (own == JOINT_DISTANCE) {
        const wide_vec3 along = wide_unit3(now.gap);
        set_linear(bundle, 0, &now,
                   wide_select3(wide_is_positive(wide_dot3(along, along)), along, now.axes[0].x), now.arm[0]);
    } else if (own == JOINT_SLIDER || own == JOINT_WHEEL) {
        set_linear(bundle, 0, &now, now.axes[0].y, reach);
        set_linear(bundle, 1, &now, now.axes[0].z, reach);
    } else {
        set_point(bundle, &now);
    }
    if (own == JOINT_SLIDER) {
        set_alignment(bundle, 2, &now);
        set_linear(bundle, 5, &now, now.axes[0].x, reach);
    } else if (own == JOINT_WHEEL) {
        set_wheel(bundle, 2, &now, reach);
    } else if (own == JOINT_HINGE) {
        set_hinge(bundle, 3, &now);
    } else if (own == JOINT_WELD || own == JOINT_SOFT_WELD) {
        set_alignment(bundle, 3, &now);
    } else if (own == JOINT_CONE) {
        set_cone(bundle, 3, &now);
    } else if (own == JOINT_AIMED_BALL) {
        set_aim(bundle, 3, &now, read3(bundle->frames->aim));
        set_cone(bundle, 5, &now);
    }
}

extern const joint_kernels KERNEL(abut3_joint_kernels);
const joint_kernels KERNEL(abut3_joint_kernels) = {run_joints, bundle_floats, measure_joint};
