// What a pair without points remembers, so that it need not be clipped again until the gap can have closed.
// A shape that turns by the chord δ about its centre moves its farthest point along a unit vector n by at
// most reach |δ × n|. So the separation along n falls by no more than
//     n·(A's centre's motion - B's) + Σ reach |δ × n|.
// Sliding along the gap, or moving apart, therefore costs nothing.
#ifndef ABUT_3D_GAP_H
#define ABUT_3D_GAP_H

#include "manifold.h"

typedef struct wide_gap3 {
    wide_vec3 normal; // from A to B; 0 if none is known, and then motion in any direction counts
    wide_vec3 arm[2]; // from each centre of mass to a point from which the shape's core is within `reach`
    wide reach[2];
} wide_gap3;

// `motion` is that of the arms' ends.
INLINE wide most_closing(const wide_gap3 *gap, const wide_motion3 motion[2])
{
    const wide_mask directed = wide_is_positive(wide_dot3(gap->normal, gap->normal));
    const wide_vec3 linear = wide_sub3(motion[0].linear, motion[1].linear);
    wide closing = wide_select(directed, wide_dot3(gap->normal, linear), wide_length3(linear));
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_vec3 turn = motion[side].angular;
        const wide along = wide_dot3(turn, gap->normal);
        closing =
            wide_add_mul(closing, gap->reach[side], wide_length3(wide_sub_scaled3(turn, along, gap->normal)));
    }
    return closing;
}

// The end of an arm swings on a circle at the velocity `swing`. Within the horizon, its mean velocity differs
// from that by at most this.
INLINE wide stray_speed(float horizon, wide spin, wide swing)
{
    return wide_mul(wide_min(wide_times(horizon / 2, spin), wide_splat(2)), swing);
}

#endif
