// A circle against another, or against any two-sided shape with faces.
#include "circle.h"

// With c from A's centre to B's,
//     normal = c / |c|,  separation = |c| - radius_A - radius_B
void KERNEL(abut2_clip_circles)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const wide_vec2 centre = pair->b_in_a.position;
    const wide distance = wide_length2(centre);
    const wide_nearest nearest = {
        wide_select2(wide_greater(distance, wide_splat(LEAST_OFFSET)), wide_unit2(centre), pair->tie),
        distance, pack_feature(word_splat(0), word_splat(0), ABUT_VERTEX, ABUT_VERTEX)};
    finish_circle(pair, nearest, gather_summary(pair->a).radius, gather_summary(pair->b).radius, manifold);
}

// The nearest feature is the face that the centre is farthest outside, or one of that face's ends. With q the
// nearest point of A's core to the centre c,
//     normal = (c - q) / |c - q|,  separation = normal · (c - q) - radius_A - radius_B
void KERNEL(abut2_clip_polygon_circle)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const wide_vec2 centre = pair->b_in_a.position;
    wide_outline a;
    gather_outline(&a, pair->a, NULL);
    wide_axis axis = no_axis();
    for (uint32_t i = 0; i < a.count; i++)
        axis = better_axis(axis, a.normal[i], wide_dot2(a.normal[i], wide_sub2(centre, a.vertex[i])));

    const wide_face face = face_towards(&a, axis.normal);
    const wide_projection projection = project_on(&face, centre);
    // Only rounding puts a centre that is inside the core past the end of its face.
    const wide_mask round = wide_greater(projection.beyond, wide_positive_part(wide_neg(projection.height)));
    finish_circle(pair, nearest_on_face(&face, projection, round), a.summary.radius,
                  gather_summary(pair->b).radius, manifold);
}
