// The axis between a hull and any solid: a first guess for all, and the search for spheres and capsules.
#include "box.h"
#include "hull_gjk.h"
#include "patch.h"
#include "scan.h"
#include "segment.h"

INLINE const hull3 *hull_in(const wide_clip_input3 *input, uint32_t lane)
{
    return (const hull3 *)input->pair->a[lane];
}

// 0 in the other lanes.
static wide hull_extents(const shape *const hulls[LANES], const wide_vec3 *direction, wide_mask lanes)
{
    float extents[LANES] = {0};
    FOR_EACH_LANE (lane, mask_bits(lanes))
        extents[lane] = hull_extent((const hull3 *)hulls[lane], spread_lane3(direction, lane));
    return wide_load(extents);
}

INLINE wide_mask is_near(const wide_clip_input3 *input, wide separation)
{
    return wide_at_most(wide_sub(separation, input->radius_b), input->pair->margin);
}

// The direction from the hull's centre to the nearest point of the other core, or to the centre of a hull,
// and the separation of their bounding spheres along it.
static wide_axis3 guess_axis(const wide_clip_input3 *input, const wide_pose3 *a_in_b)
{
    const bool b_is_hull = input->kind_b == HULL3;
    const wide_vec3 offset = offset_from_box(b_is_hull ? wide_zero3() : input->half_b, a_in_b->position);
    const wide_mask outside = wide_greater(wide_dot3(offset, offset), wide_splat(FLT_MIN));
    const wide_vec3 normal = wide_neg3(wide_unrotate3(a_in_b->rotation, wide_unit3(offset)));
    const wide reach = b_is_hull ? wide_add(input->reach_a, input->reach_b) : input->reach_a;
    return select_axis(outside, (wide_axis3){normal, wide_sub(wide_length3(offset), reach)}, no_axis());
}

// Of the hull's faces, against a core from centre - arm to centre + arm:
//     separation = n·centre - |n·arm| - offset.
static wide_axis3 best_faces(const wide_clip_input3 *input, const wide_vec3 *arms, wide_mask lanes)
{
    wide_axis3 best = no_axis();
    FOR_EACH_LANE (lane, mask_bits(lanes)) {
        const hull3 *hull = hull_in(input, lane);
        const wide_vec3 centre = spread_lane3(&input->pair->b_in_a.position, lane),
                        arm = spread_lane3(arms, lane);
        scan faces = start_scan();
        for (size_t i = 0; i < hull->face_count; i += LANES) {
            const wide_quad plane = load_planes(hull, i);
            const wide extent = wide_add(plane.w, wide_abs(wide_dot3(wide_first3(plane), arm)));
            scan_elements(&faces, i, wide_sub(wide_dot3(wide_first3(plane), centre), extent));
        }
        put_axis(&best, lane, best_plane(hull, faces));
    }
    return best;
}

INLINE uint32_t nearest_edge(const hull3 *hull, wide_segment3 core, bool is_point)
{
    scan search = start_scan();
    for (size_t i = 0; i < hull->edge_count; i += LANES) {
        const wide_edges edges = load_edges(edge_at(hull, i));
        const wide_segment3 edge = {edges.tail, edges.span};
        const wide_vec3 offset = offset_from(edge, is_point ? core.tail : nearest_to_segment(edge, core));
        scan_elements(&search, i, wide_neg(wide_dot3(offset, offset)));
    }
    return finish_scan(search).index;
}

// From the hull's nearest edge to the core of a sphere or capsule.
static wide_axis3 closest_directions(const wide_clip_input3 *input, wide_vec3 arm, wide_mask lanes)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide_segment3 cores = capsule_core(pose, input->reach_b);
    const bool is_point = input->kind_b == SPHERE3;
    wide_segment3 edges = {wide_zero3(), wide_zero3()};
    FOR_EACH_LANE (lane, mask_bits(lanes)) {
        const hull3 *hull = hull_in(input, lane);
        const wide_segment3 core = {spread_lane3(&cores.tail, lane), spread_lane3(&cores.span, lane)};
        const wide_edges edge = spread_edge(
            edge_at(hull, is_point ? nearest_edge(hull, core, true) : nearest_edge(hull, core, false)));
        const wide_mask own = mask_of_bits(1U << lane);
        edges = (wide_segment3){wide_select3(own, edge.tail, edges.tail),
                                wide_select3(own, edge.span, edges.span)};
    }
    const wide_vec3 offset =
        square_offset_from(edges, is_point ? cores.tail : nearest_to_segment(edges, cores));
    const wide_vec3 normal = wide_unit3(offset);
    const wide extent =
        wide_add(hull_extents(input->pair->a, &normal, lanes), wide_abs(wide_dot3(normal, arm)));
    return (wide_axis3){
        normal, separation_if(mask_and(lanes, wide_greater(wide_dot3(offset, offset), wide_splat(FLT_MIN))),
                              wide_sub(wide_dot3(normal, pose->position), extent))};
}

// Square to an edge of the hull and to a capsule's core.
static wide_axis3 best_crossings(const wide_clip_input3 *input, wide_mask lanes)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    wide_axis3 best = no_axis();
    FOR_EACH_LANE (lane, mask_bits(lanes)) {
        const hull3 *hull = hull_in(input, lane);
        const wide_vec3 centre = spread_lane3(&pose->position, lane),
                        along = spread_lane3(&pose->rotation.z, lane);
        axis_scan axes = start_axis_scan();
        for (size_t i = 0; i < hull->edge_count; i += LANES)
            scan_axes(&axes, i, outline_axes(load_edges(edge_at(hull, i)), centre, along));
        put_axis(&best, lane, best_axis(axes, wide_splat(-NO_POINT)));
    }
    return best;
}

static wide_axis3 against_round(const wide_clip_input3 *input, wide_mask lanes)
{
    const wide_vec3 arm = wide_scale3(input->reach_b, input->pair->b_in_a.rotation.z);
    wide_axis3 best = best_faces(input, &arm, lanes);
    lanes = mask_and(lanes, is_near(input, best.separation));
    prefer_axis(&best, closest_directions(input, arm, lanes), input->bias);
    // Cores that touch or overlap have no closest points to give the direction.
    if (input->kind_b == CAPSULE3)
        prefer_axis(&best,
                    best_crossings(input, mask_and(lanes, wide_less(best.separation, input->tolerance))),
                    input->bias);
    return best;
}

void KERNEL(abut3_hull_axis)(const wide_clip_input3 *input, wide_query3 *query)
{
    const wide_pose3 a_in_b = invert_pose(&input->pair->b_in_a);
    query->axis = guess_axis(input, &a_in_b);
    const wide_mask near = is_near(input, query->axis.separation);
    if (!mask_any(near))
        return;
    wide_gjk_result found;
    KERNEL(abut3_hull_gjk)
    (input, input->pair->warm ? &input->pair->last_normal : &query->axis.normal, mask_bits(near), &found);
    query->axis = select_axis(found.solved, found.axis, query->axis);
    query->by_gjk = found.solved;
    query->vertices = found.vertices;
    query->simplex = found.simplex;

    const wide_mask unsolved = mask_but(near, found.solved);
    if (!mask_any(unsolved))
        return;
    if (is_round(input->kind_b)) {
        query->axis = select_axis(unsolved, against_round(input, unsolved), query->axis);
        return;
    }
    FOR_EACH_LANE (lane, mask_bits(unsolved))
        put_axis(&query->axis, lane,
                 input->kind_b == HULL3 ? KERNEL(abut3_hull_pair_axis)(input, &a_in_b, lane)
                                        : KERNEL(abut3_hull_box_axis)(input, &a_in_b, lane));
}

// The least n·(corner - plane) of the other face: no less than the separation along this face's normal.
INLINE wide height_over(const wide_face3 *face, const wide_face3 *other)
{
    wide least = wide_dot3(face->normal, other->corner[0].at);
    for (uint32_t i = 1; i < other->count; i++)
        least = wide_min(least, wide_dot3(face->normal, other->corner[i].at));
    return wide_sub(least, face->offset);
}

void KERNEL(abut3_prefer_faces)(const wide_clip_input3 *input, const wide_face3 *a, const wide_face3 *b,
                                wide_query3 *query)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide enough = wide_sub(wide_add(query->axis.separation, input->radius_b), input->bias);
    const wide_mask lanes = mask_and(query->by_gjk, query->near);
    const wide_mask of_a = mask_and(lanes, wide_at_least(height_over(a, b), enough));
    const wide_mask of_b = mask_and(mask_but(lanes, mask_splat(is_round(input->kind_b))),
                                    wide_at_least(height_over(b, a), enough));
    const wide_vec3 normal = wide_select3(of_a, a->normal, wide_neg3(b->normal));
    // Turning the axis by a small angle loses at most that angle times the size of the pair.
    const wide loss = wide_mul(wide_length3(wide_sub3(normal, query->axis.normal)),
                               wide_times(2, wide_add(input->reach_a, input->reach_b)));
    wide_mask preferred = mask_or(of_a, of_b);
    const wide_mask unsure = mask_and(preferred, wide_greater(loss, input->bias));
    if (mask_any(unsure)) {
        const wide_vec3 back = wide_neg3(wide_unrotate3(pose->rotation, normal));
        const wide extent_b = input->kind_b == HULL3 ? hull_extents(input->pair->b, &back, unsure)
                                                     : wide_dot3(wide_abs3(back), input->half_b);
        const wide separation = wide_sub(wide_dot3(normal, pose->position),
                                         wide_add(hull_extents(input->pair->a, &normal, unsure), extent_b));
        preferred = mask_but(preferred, mask_and(unsure, wide_less(separation, enough)));
    }
    query->axis.normal = wide_select3(preferred, normal, query->axis.normal);
}
