// From the best separating axis to a manifold. The face that gave the axis is the reference; the other
// shape's face that opposes it, the incident face, is cut to the reference's length (Sutherland and
// Hodgman, 1974). Where two corners are nearer than anything that the cut left, they meet instead.
#ifndef ABUT_2D_PATCH_H
#define ABUT_2D_PATCH_H

#include "outline.h"

typedef struct wide_patch {
    wide tolerance;
    wide_mask flipped; // the reference face is B's
    wide_face reference, incident;
    wide distance; // of the cores, or a little less; negative for the depth of their overlap

    wide_vec2 normal;     // out of the reference shape
    wide_vec2 point[2];   // on the incident core
    wide height[2];       // along the normal, from the reference core
    wide_word feature[2]; // with the reference shape as A
    wide_mask beside;     // the cut left nothing
    wide_mask single;     // there is no second point
} wide_patch;

// The end of the incident face that is nearest the reference face, and the latter's end on that side.
typedef struct wide_corner {
    wide_vec2 point, direction;
    wide distance; // between the two ends
    wide height;   // over the reference face
    wide beyond;   // how far past that face's end, or 0
    wide_word reference_index, incident_index;
    wide_mask mutual; // no points of the two faces are nearer than these
} wide_corner;

INLINE wide tie_tolerance(float slop, wide thickness)
{
    return wide_min(wide_times(TIE_THICKNESS_FRACTION, thickness), wide_splat(TIE_SLOP_FRACTION * slop));
}

// Chooses between an axis out of A and one out of B, and gives it from A to B. Of two faces that lie against
// each other A's wins a tie, so that rounding does not swap them from tick to tick; but not if the tilt
// between them, over the distance of the cores, would move the contact sideways.
INLINE wide_vec2 choose_axis(wide_patch *patch, wide_axis a, wide_axis b, wide tolerance)
{
    const wide drift = wide_abs(wide_mul(wide_cross2(a.normal, b.normal), a.separation));
    const wide_mask opposed = mask_and(wide_less(wide_dot2(a.normal, b.normal), wide_splat(-OPPOSED_COSINE)),
                                       wide_less(drift, tolerance));
    patch->tolerance = tolerance;
    patch->flipped = wide_greater(b.separation, wide_add(a.separation, wide_keep(opposed, tolerance)));
    patch->distance = wide_max(a.separation, b.separation);
    return wide_select2(patch->flipped, wide_neg2(b.normal), a.normal);
}

INLINE wide least_height(const wide_patch *patch) { return wide_min(patch->height[0], patch->height[1]); }

// A point keeps the feature of the incident vertex that it was cut from. Boxes stacked flush would
// otherwise change features whenever rounding moved a corner across the end of a face.
INLINE void cut_faces(wide_patch *patch, wide_face of_a, wide_face of_b)
{
    const wide_face reference = select_face(patch->flipped, of_b, of_a);
    const wide_face incident = select_face(patch->flipped, of_a, of_b);
    const wide_vec2 tangent = wide_left2(reference.normal), run = wide_sub2(incident.from, incident.to);
    const wide span = wide_max(wide_dot2(tangent, run), wide_splat(LEAST_OFFSET));
    const wide from_over = wide_dot2(tangent, wide_sub2(incident.from, reference.to));
    const wide to_over = wide_dot2(tangent, wide_sub2(reference.from, incident.to));
    const wide_vec2 slope = wide_scale2(wide_div(wide_splat(1), span), run);

    patch->reference = reference;
    patch->incident = incident;
    patch->normal = reference.normal;
    patch->point[0] = wide_sub_scaled2(incident.from, wide_clamp(from_over, wide_zero(), span), slope);
    patch->point[1] = wide_add_scaled2(incident.to, wide_clamp(to_over, wide_zero(), span), slope);
    patch->height[0] = wide_dot2(reference.normal, wide_sub2(patch->point[0], reference.to));
    patch->height[1] = wide_dot2(reference.normal, wide_sub2(patch->point[1], reference.from));
    patch->feature[0] = pack_feature(reference.index, incident.index, ABUT_FACE, ABUT_VERTEX);
    patch->feature[1] = pack_feature(reference.index, incident.next, ABUT_FACE, ABUT_VERTEX);
    patch->beside = patch->single = wide_greater(wide_max(from_over, to_over), span);
}

// Lanes in which the cut lost the nearest point.
INLINE wide_mask needs_corner(const wide_patch *patch)
{
    return mask_or(patch->beside,
                   wide_greater(least_height(patch), wide_add(patch->distance, patch->tolerance)));
}

INLINE wide_corner find_corner(const wide_patch *patch)
{
    const wide_face *reference = &patch->reference, *incident = &patch->incident;
    const wide_mask use_to = wide_less(squared_distance(project_on(reference, incident->to)),
                                       squared_distance(project_on(reference, incident->from)));
    const wide_vec2 point = wide_select2(use_to, incident->to, incident->from);
    const wide_vec2 onward = wide_sub2(wide_select2(use_to, incident->from, incident->to), point);
    const wide_projection projection = project_on(reference, point);
    return (wide_corner){
        .point = point,
        .direction = wide_unit2(projection.offset),
        .distance = wide_length2(projection.offset),
        .height = projection.height,
        .beyond = projection.beyond,
        .reference_index = word_select(projection.at_to, reference->next, reference->index),
        .incident_index = word_select(use_to, incident->next, incident->index),
        .mutual = mask_but(wide_is_positive(projection.beyond),
                           wide_is_negative(wide_dot2(projection.offset, onward))),
    };
}

// Gives the lanes in which the normal now runs from corner to corner. `apart` marks those whose cores may be
// disjoint, and `allowed` those that may take the corner's direction.
INLINE wide_mask meet_at_corner(wide_patch *patch, const wide_corner *corner, wide_mask apart,
                                wide_mask allowed)
{
    const wide_mask nearest = mask_and(mask_and(needs_corner(patch), apart), corner->mutual);
    const wide_mask better = mask_or(
        patch->beside, wide_greater(least_height(patch), wide_add(corner->distance, patch->tolerance)));
    const wide_mask has_direction = wide_greater(corner->distance, patch->tolerance);
    const wide_mask turned = mask_and(mask_and(nearest, better), mask_and(allowed, has_direction));
    const wide_word feature = word_select(
        turned, pack_feature(corner->reference_index, corner->incident_index, ABUT_VERTEX, ABUT_VERTEX),
        pack_feature(patch->reference.index, corner->incident_index, ABUT_FACE, ABUT_VERTEX));
    const wide height = wide_select(turned, corner->distance, corner->height);

    patch->normal = wide_select2(turned, corner->direction, patch->normal);
    // Corners that all but coincide meet along the face's normal.
    patch->single = mask_or(mask_or(patch->beside, turned),
                            mask_and(needs_corner(patch), mask_but(better, has_direction)));
    patch->distance = wide_select(nearest, corner->distance, patch->distance);
    patch->point[0] = wide_select2(patch->single, corner->point, patch->point[0]);
    patch->feature[0] = word_select(patch->single, feature, patch->feature[0]);
    UNROLL
    for (size_t i = 0; i < 2; i++)
        patch->height[i] = wide_select(patch->single, height, patch->height[i]);
    return turned;
}

// The step after the cut, for shapes with no neighbours. It is rarely needed.
INLINE void settle_corners(wide_patch *patch, wide_mask apart)
{
    if (mask_any(needs_corner(patch))) {
        const wide_corner corner = find_corner(patch);
        meet_at_corner(patch, &corner, apart, mask_splat(true));
    }
}

// Keeps the points within the margin. The nearest is never put farther off than the shapes are, so that a
// sweep may step by its separation; a point level with it moves with it.
INLINE void finish_patch(const wide_patch *patch, wide radius_a, wide radius_b, wide margin,
                         wide_manifold2 *manifold)
{
    const wide radii = wide_add(radius_a, radius_b), least = least_height(patch);
    const wide own_radius = wide_select(patch->flipped, radius_a, radius_b);
    const wide other_radius = wide_select(patch->flipped, radius_b, radius_a);
    const wide excess = wide_positive_part(wide_sub(least, patch->distance));
    const wide level = wide_add(least, patch->tolerance);
    wide_vec2 point[2];
    wide separation[2];
    wide_word feature[2];
    UNROLL
    for (size_t i = 0; i < 2; i++) {
        const wide height =
            wide_sub(patch->height[i], wide_keep(wide_at_most(patch->height[i], level), excess));
        separation[i] = wide_sub(height, radii);
        point[i] = midway(patch->point[i], patch->normal, patch->height[i], own_radius, other_radius);
        feature[i] = word_select(patch->flipped, flip_feature(patch->feature[i]), patch->feature[i]);
    }
    const wide_mask first = wide_at_most(separation[0], margin);
    const wide_mask second = mask_but(wide_at_most(separation[1], margin), patch->single);
    const wide none = wide_splat(NO_POINT);
    *manifold = (wide_manifold2){
        .normal = wide_select2(patch->flipped, wide_neg2(patch->normal), patch->normal),
        .point = {wide_select2(first, point[0], point[1]), point[1]},
        .separation = {wide_select(first, separation[0], wide_select(second, separation[1], none)),
                       wide_select(mask_and(first, second), separation[1], none)},
        .feature = {word_select(first, feature[0], feature[1]), feature[1]},
        .gap = wide_positive_part(wide_sub(patch->distance, radii)),
    };
}

#endif
