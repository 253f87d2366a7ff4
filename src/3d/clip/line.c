// Contacts along a line: the side of a cylinder or a cone, or the core of a capsule.
#include "curved.h"
#include "frustum.h"
#include "segment.h"

INLINE wide_vec3 flatten(wide_vec3 a, wide_vec3 normal)
{
    return wide_sub_scaled3(a, wide_dot3(a, normal), normal);
}

// A point beside the line would be ahead of a rolling shape's lowest point, and act as a bump. Only a
// manifold's first can be there: the one between the faces' closest edges.
static void move_onto(const wide_segment3 *line, const wide_vec3 *normal, wide_mask lanes, wide_vec3 *point)
{
    const wide_segment3 seen = {flatten(wide_sub3(line->tail, *point), *normal),
                                flatten(line->span, *normal)};
    *point = wide_select3(lanes, wide_sub3(*point, offset_from(seen, wide_zero3())), *point);
}

// A triangle that a fast shape is not yet over gives it a point all the same, with the separation from its
// plane. That belongs at the line's lower end.
static void move_to_lower_end(const wide_clip_input3 *input, const wide_query3 *query,
                              const wide_segment3 *line, wide_mask lanes, wide_manifold3 *manifold)
{
    const wide_vec3 normal = query->axis.normal;
    const wide_segment3 seen = {flatten(wide_sub3(line->tail, manifold->point[0]), normal),
                                flatten(line->span, normal)};
    const wide rise = wide_dot3(line->span, normal), end = wide_keep(wide_is_negative(rise), wide_splat(1));
    const wide above = wide_mul(rise, wide_sub(nearest_fraction(seen, wide_zero3()), end));
    const wide_mask misplaced =
        mask_and(wide_less(query->axis.separation, wide_sub(query->gap.separation, input->tolerance)),
                 wide_greater(above, input->tolerance));
    const wide_vec3 lowest =
        wide_sub_scaled3(point_along(*line, end), wide_times(0.5f, manifold->separation[0]), normal);
    manifold->point[0] = wide_select3(mask_and(lanes, misplaced), lowest, manifold->point[0]);
}

typedef struct ridge {
    wide_segment3 edge;
    wide_word index;
} ridge;

// The edge of a face whose lower end is highest along the normal.
static ridge find_ridge(const wide_face3 *face, const wide_vec3 *normal)
{
    ridge best = {{wide_zero3(), wide_zero3()}, word_splat(0)};
    wide highest = wide_splat(-FLT_MAX);
    for (uint32_t i = 0; i < face->count; i++) {
        const wide_corner3 *corner = &face->corner[i];
        const wide height = wide_min(wide_dot3(corner[0].at, *normal), wide_dot3(corner[1].at, *normal));
        const wide_mask higher =
            mask_but(wide_greater(height, highest), word_equal(corner[0].index, corner[1].index));
        highest = wide_select(higher, height, highest);
        best.edge.tail = wide_select3(higher, corner[0].at, best.edge.tail);
        best.edge.span = wide_select3(higher, wide_sub3(corner[1].at, corner[0].at), best.edge.span);
        best.index = word_select(higher, corner->index, best.index);
    }
    return best;
}

// How far a point of a frustum is from its axis. Other cores have no curve.
INLINE wide curve_radius(shape_kind3 kind, wide_vec3 from_centre, wide_vec3 axis)
{
    return kind == FRUSTUM3 ? wide_length3(wide_cross3(from_centre, axis)) : wide_zero();
}

// The surfaces curve away on either side of the lines. Where those are x apart across the normal, with radii
// of curvature that add up to r, the surfaces are nearest at x r_a / r from A's line, and there
//     separation = the lines' distance along the normal + x² / (2 r).
static wide_candidate3 end_of_stretch(const wide_clip_input3 *input, const wide_query3 *query,
                                      const wide_segment3 *of_a, const wide_segment3 *of_b, float end,
                                      const wide rounding[2])
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide_vec3 normal = query->axis.normal;
    const wide_vec3 on_a = point_along(*of_a, nearest_fraction(*of_a, point_along(*of_b, wide_splat(end))));
    const wide_vec3 on_b = point_along(*of_b, nearest_fraction(*of_b, on_a));
    const wide_vec3 offset = wide_sub3(on_b, on_a), aside = flatten(offset, normal);
    const wide radius_a = wide_add(rounding[0], curve_radius(input->kind_a, on_a, unit_z()));
    const wide radius_b =
        wide_add(rounding[1], curve_radius(input->kind_b, wide_sub3(on_b, pose->position), pose->rotation.z));
    const wide radius = wide_add(radius_a, radius_b), squared = wide_dot3(aside, aside);
    const wide share = wide_div_or_zero(radius_a, radius),
               fall = wide_div_or_zero(wide_times(0.5f, squared), radius);
    const wide separation = wide_max(wide_add(wide_dot3(offset, normal), fall), query->axis.separation);
    const wide_mask valid = mask_and(
        wide_at_most(separation, input->pair->margin),
        wide_at_most(wide_sqrt(squared), wide_add(wide_times(SHARED_NORMAL_SINE, radius), input->tolerance)));
    const wide height = wide_sub_mul(wide_times(0.5f, separation), share, fall);
    return (wide_candidate3){wide_add_scaled3(wide_add_scaled3(on_a, share, aside), height, normal),
                             wide_select(valid, separation, wide_splat(NO_POINT)), word_splat(0)};
}

INLINE wide_candidate3 select_candidate(wide_mask mask, wide_candidate3 yes, wide_candidate3 no)
{
    return (wide_candidate3){wide_select3(mask, yes.at, no.at),
                             wide_select(mask, yes.separation, no.separation),
                             word_select(mask, yes.feature, no.feature)};
}

// A line that lies along another, or along an edge, touches it at both ends of the stretch that they share.
// Lines that cross are deepest in between, and then that point stays in place of the nearer end.
static void spread_points(const wide_clip_input3 *input, const wide_query3 *query, const wide_face3 *a,
                          const wide_face3 *b, const wide rounding[2], wide_mask lanes,
                          wide_manifold3 *manifold)
{
    const wide_segment3 line = {b->corner[0].at, wide_sub3(b->corner[1].at, b->corner[0].at)};
    const ridge of_a = find_ridge(a, &query->axis.normal);
    const wide cosine = wide_dot3(wide_unit3(line.span), wide_unit3(of_a.edge.span));
    lanes = mask_and(lanes, wide_greater(wide_abs(cosine), wide_splat(PARALLEL_COSINE)));
    if (!mask_any(lanes))
        return;

    wide_candidate3 ends[2];
    wide distance[2];
    for (uint32_t i = 0; i < 2; i++) {
        ends[i] = end_of_stretch(input, query, &of_a.edge, &line, (float)i, rounding);
        ends[i].feature = pack_feature(of_a.index, b->corner[i].index, ABUT_EDGE, ABUT_VERTEX);
        distance[i] = wide_length3(wide_sub3(ends[i].at, manifold->point[0]));
    }
    const wide_candidate3 found = {manifold->point[0], manifold->separation[0], manifold->feature[0]};
    const wide_mask on_end = wide_at_most(wide_min(ends[0].separation, ends[1].separation),
                                          wide_add(found.separation, input->tolerance));
    const wide_mask tail_first =
        mask_or(mask_and(on_end, wide_at_most(ends[0].separation, ends[1].separation)),
                mask_but(wide_at_most(distance[0], distance[1]), on_end));
    const wide_candidate3 first =
        select_candidate(mask_and(lanes, on_end), select_candidate(tail_first, ends[0], ends[1]), found);
    const wide_candidate3 second = select_candidate(tail_first, ends[1], ends[0]);
    const wide spacing = wide_times(LEAST_SPACING, input->tolerance);
    lanes = mask_and(mask_and(lanes, wide_is_point(second.separation)),
                     wide_greater(wide_length3(wide_sub3(second.at, first.at)), spacing));
    manifold->point[0] = first.at;
    manifold->feature[0] = first.feature;
    manifold->point[1] = wide_select3(lanes, second.at, manifold->point[1]);
    manifold->feature[1] = word_select(lanes, second.feature, manifold->feature[1]);
    manifold->separation[1] = wide_select(lanes, second.separation, manifold->separation[1]);
}

void KERNEL(abut3_touch_along_line)(const wide_clip_input3 *input, const wide_query3 *query,
                                    const wide_face3 *a, const wide_face3 *b, const wide rounding[2],
                                    wide_manifold3 *manifold)
{
    const wide_mask lanes = mask_and(is_line(b), wide_is_point(manifold->separation[0]));
    if (!mask_any(lanes))
        return;
    const wide_segment3 line = {b->corner[0].at, wide_sub3(b->corner[1].at, b->corner[0].at)};
    move_onto(&line, &query->axis.normal, lanes, &manifold->point[0]);
    if (input->kind_a == TRIANGLE3)
        move_to_lower_end(input, query, &line, mask_and(lanes, query->needs_point), manifold);
    // On a level face the line has all its points already, and an edge near it would be a bump.
    const wide_mask on_face =
        wide_greater(wide_dot3(a->normal, query->axis.normal), wide_splat(PARALLEL_FACES));
    const wide_mask single = mask_but(mask_and(lanes, query->needs_point),
                                      mask_or(on_face, wide_is_point(manifold->separation[1])));
    if (mask_any(single))
        spread_points(input, query, a, b, rounding, single, manifold);
}
