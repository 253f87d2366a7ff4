// The rows of 2D joints. With r the anchors from the centres of mass, and d from A's anchor to B's:
//     along a world axis n:  C = d · n,    J = (n, -ra × n, rb × n)
//     along A's axis n:      C = d · n,    J = (n, -(ra + d) × n, rb × n)
//     the angle:             C = that of B's frame in A's,    J = (0, -1, 1)
enum {
    AXES = 2
};

#include "solve/joint_lanes.h"

INLINE wide_vec2 read2(const wide *from) { return (wide_vec2){from[0], from[1]}; }

INLINE void write2(wide *to, wide_vec2 a)
{
    to[0] = a.x;
    to[1] = a.y;
}

INLINE void start_joints(const joint_bundle *bundle, joint_class own, const lane_records *anchors,
                         const lane_records *inputs, const lane_records frames[2])
{
    joint_back *back = bundle->back;
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_quad body = get(&frames[side], 0);
        const wide_vec2 rotation = wide_first2(body), centre = wide_last2(body),
                        anchor = wide_first2(get(anchors, 4 * side));
        write2(back->anchor[side], wide_sub2(wide_rotate2(rotation, anchor), centre));
        write2(back->apart,
               side ? wide_add2(read2(back->apart), centre) : wide_sub2(read2(back->apart), centre));
        if (own != JOINT_POINT)
            write2(bundle->frames->rotation[side],
                   wide_rotate2(rotation, wide_unit2(wide_first2(get(inputs, INPUT_AT(frame) + 4 * side)))));
    }
}

INLINE void set_linear(const joint_bundle *bundle, size_t row, wide_vec2 along, wide_vec2 gap,
                       wide_vec2 arm_a, wide_vec2 arm_b)
{
    bundle->error[row] = wide_dot2(gap, along);
    write2(jacobian_of(bundle, row)->linear, along);
    jacobian_of(bundle, row)->on_a[0] = wide_cross2(along, arm_a);
    jacobian_of(bundle, row)->on_b[0] = wide_cross2(arm_b, along);
}

INLINE void set_point(const joint_bundle *bundle, wide_vec2 gap, const wide_vec2 arm[2])
{
    write2(bundle->error, gap);
    write2(bundle->arms, (wide_vec2){wide_neg(arm[0].x), wide_neg(arm[0].y)});
    write2(bundle->arms + AXES, arm[1]);
}

INLINE void set_angle(const joint_bundle *bundle, size_t row, const wide_vec2 axis[2])
{
    bundle->error[row] = wide_angle(wide_dot2(axis[0], axis[1]), wide_cross2(axis[0], axis[1]));
    jacobian_of(bundle, row)->on_b[0] = wide_splat(1);
}

INLINE void place_rows(const joint_bundle *bundle, joint_class own, const wide_motion delta[2])
{
    const joint_back *back = bundle->back;
    wide_vec2 arm[2], axis[2];
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_vec2 turn = wide_turn2(delta[side].angular[0]);
        arm[side] = wide_rotate2(turn, read2(back->anchor[side]));
        axis[side] = own == JOINT_POINT ? turn : wide_rotate2(turn, read2(bundle->frames->rotation[side]));
    }
    const wide_vec2 gap = wide_add2(wide_add2(read2(back->apart), wide_sub2(arm[1], arm[0])),
                                    wide_sub2(read2(delta[1].linear), read2(delta[0].linear))),
                    reach = wide_add2(arm[0], gap);
    if (own == JOINT_DISTANCE) {
        const wide_vec2 along = wide_unit2(gap);
        set_linear(bundle, 0, wide_select2(wide_is_positive(wide_dot2(along, along)), along, axis[0]), gap,
                   arm[0], arm[1]);
    } else if (own == JOINT_SLIDER || own == JOINT_WHEEL) {
        set_linear(bundle, 0, wide_left2(axis[0]), gap, reach, arm[1]);
        set_linear(bundle, own == JOINT_SLIDER ? 2 : 1, axis[0], gap, reach, arm[1]);
        set_angle(bundle, own == JOINT_SLIDER ? 1 : 2, axis);
    } else {
        set_point(bundle, gap, arm);
        if (own != JOINT_POINT)
            set_angle(bundle, 2, axis);
    }
}

extern const joint_kernels KERNEL(abut2_joint_kernels);
const joint_kernels KERNEL(abut2_joint_kernels) = {run_joints, bundle_floats, measure_joint};
