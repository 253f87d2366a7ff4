// A chain segment or a triangle ignores a shape whose centre is behind it. But a heavy load can press a small
// shape that far in, and it would then fall through. So a shape that was touching is clipped again with its
// centre lifted in front of the face, and the lift is taken off the separations:
//     lift = the centre's depth behind the face + part of the shape's thickness
// In a floor with two sides, the underside meets the shape too, and the two would hold it between them. So a
// face that looks down holds nothing, and one that holds counts its overlap as a little deeper.
#ifndef ABUT_COLLIDE_SUNK_H
#define ABUT_COLLIDE_SUNK_H

#include "approach.h"
#include "base/vector.h"

// The solid contacts that touched in the last tick, and have no points now.
INLINE wide_mask has_lost_touch(const pair_lanes *lanes, const wide_sample *sample)
{
    const uint32_t touched = CONTACT_TOUCHING | CONTACT_POINTS;
    return mask_but(word_matches(word_load(lanes->state), touched | CONTACT_OFF | CONTACT_SENSOR, touched),
                    sample->has_points);
}

// `fall` is gravity along the face's normal.
INLINE wide_mask looks_down(const tick_params *params, wide fall)
{
    return wide_greater(
        fall, wide_splat(UNDERSIDE_NORMALS * sqrtf(dot(params->tick.gravity, params->tick.gravity))));
}

// `height` is that of the centre over the face, and `side` that of the convex shape. Gives 0 unless the shape
// is behind the face, and could still be within the margin of it.
INLINE wide lift_of(const wide_approach *approach, size_t side, wide_mask lost, wide height)
{
    const wide deepest = wide_add(wide_add(approach->reach[side], approach->thickness), approach->near);
    return wide_keep(mask_and(lost, mask_and(wide_is_negative(height), wide_less(wide_neg(height), deepest))),
                     wide_sub(wide_times(LIFTED_THICKNESS, approach->thickness), height));
}

// A shape that has gone round the edge meets it from the side once it is lifted, and is let go.
INLINE wide_mask has_sunk(wide lift, const wide_sample *lifted, wide cosine_with_face)
{
    return mask_and(mask_and(wide_is_positive(lift), lifted->has_points),
                    wide_greater(cosine_with_face, wide_splat(SUNK_NORMALS)));
}

INLINE void lower_points(const tick_params *params, wide lift, size_t points, wide *separation)
{
    const wide depth = wide_add(lift, wide_splat(SUNK_EXTRA_SLOPS * params->slop));
    for (size_t i = 0; i < points; i++)
        separation[i] =
            wide_select(wide_is_point(separation[i]), wide_sub(separation[i], depth), separation[i]);
}

#endif
