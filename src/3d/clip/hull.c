// The axis between a hull and a sphere, a capsule or a box.
#include "scan.h"
#include "segment.h"

// To the nearest point of a sphere's or capsule's core, from the hull's nearest edge.
static wide_vec3 offset_from_edges(const hull3 *hull, wide_segment3 core, bool is_point)
{
    scan search = start_scan();
    for (uint32_t i = 0; i < hull->edge_count; i += LANES) {
        const edge_block *block = hull_edges(hull) + i / HULL_BLOCK;
        const wide_segment3 edge = {load_vectors(&block->tail, i), load_vectors(&block->span, i)};
        const wide_vec3 on_core = is_point ? core.tail : nearest_to_segment(edge, core);
        const wide_vec3 offset = offset_from(edge, on_core);
        scan_elements(&search, i, wide_neg(wide_dot3(offset, offset)), on_core);
    }
    const uint32_t index = best_index(&search);
    const edge_block *block = hull_edges(hull) + index / HULL_BLOCK;
    return square_offset_from(
        (wide_segment3){spread_vector(&block->tail, index), spread_vector(&block->span, index)},
        spread_lane3(&search.vector, index % LANES));
}

static wide_axis3 against_round(const wide_meeting3 *meeting, uint32_t lane)
{
    const hull3 *hull = (const hull3 *)meeting->pair->a[lane];
    const wide_pose3 pose = spread_pose(&meeting->pair->b_in_a, lane);
    const wide reach = spread_lane(&meeting->reach_b, lane);
    const wide_vec3 arm = wide_scale3(reach, pose.rotation.z);
    scan faces = start_scan();
    for (uint32_t i = 0; i < hull->face_count; i += LANES) {
        const wide_quad plane = load_planes(hull, i);
        const wide_vec3 normal = wide_first3(plane);
        const wide extent = wide_add(plane.w, wide_abs(wide_dot3(normal, arm)));
        scan_elements(&faces, i, wide_sub(wide_dot3(normal, pose.position), extent), normal);
    }
    wide_axis3 best = best_axis(&faces);
    if (lane_of(&best.separation, 0) - lane_of(&meeting->radius_b, lane) >
        lane_of(&meeting->pair->margin, lane))
        return best;

    const wide tolerance = spread_lane(&meeting->tolerance, lane), bias = spread_lane(&meeting->bias, lane);
    const wide_vec3 offset = offset_from_edges(hull, capsule_core(&pose, reach), meeting->kind_b == SPHERE3);
    const wide_vec3 normal = wide_unit3(offset);
    const wide extent = wide_add(hull_extent(hull, normal), wide_abs(wide_dot3(normal, arm)));
    const wide separation = separation_if(wide_greater(wide_dot3(offset, offset), wide_splat(FLT_MIN)),
                                          wide_sub(wide_dot3(normal, pose.position), extent));
    prefer_axis(&best, (wide_axis3){normal, separation}, bias);

    // Cores that touch or overlap have no closest points to give the direction.
    if (meeting->kind_b == CAPSULE3 && mask_any(wide_less(best.separation, tolerance))) {
        scan edges = start_scan();
        for (uint32_t i = 0; i < hull->edge_count; i += LANES) {
            const wide_axis3 axes =
                outline_axes(load_edges(hull_edges(hull), i), pose.position, pose.rotation.z);
            scan_elements(&edges, i, axes.separation, axes.normal);
        }
        prefer_scanned(&best, &edges, bias);
    }
    return best;
}

// A box in the hull's frame.
typedef struct placed_box {
    wide_vec3 centre, axis[3], arm[3];
    wide half[3];
} placed_box;

static wide_axis3 best_hull_face(const hull3 *hull, const placed_box *box)
{
    scan faces = start_scan();
    for (uint32_t i = 0; i < hull->face_count; i += LANES) {
        const wide_quad plane = load_planes(hull, i);
        const wide_vec3 normal = wide_first3(plane);
        wide extent = plane.w;
        UNROLL
        for (uint32_t k = 0; k < 3; k++)
            extent = wide_add(extent, wide_abs(wide_dot3(normal, box->arm[k])));
        scan_elements(&faces, i, wide_sub(wide_dot3(normal, box->centre), extent), normal);
    }
    return best_axis(&faces);
}

static wide_axis3 best_box_face(const hull3 *hull, const placed_box *box)
{
    wide_axis3 best = no_axis();
    for (uint32_t k = 0; k < 6; k++) {
        const wide_vec3 normal = k % 2 ? wide_neg3(box->axis[k / 2]) : box->axis[k / 2];
        const wide extent = wide_add(hull_extent(hull, normal), box->half[k / 2]);
        improve_axis(&best, (wide_axis3){normal, wide_sub(wide_dot3(normal, box->centre), extent)});
    }
    return best;
}

static void try_box_edges(const hull3 *hull, const placed_box *box, wide_axis3 *best, wide bias)
{
    scan edges = start_scan();
    for (uint32_t k = 0; k < 3; k++) {
        const wide_vec3 first = box->arm[(k + 1) % 3], second = box->arm[(k + 2) % 3];
        for (uint32_t i = 0; i < hull->edge_count; i += LANES) {
            const wide_axis3 axes = outline_axes(load_edges(hull_edges(hull), i), box->centre, box->axis[k]);
            const wide extent =
                wide_add(wide_abs(wide_dot3(axes.normal, first)), wide_abs(wide_dot3(axes.normal, second)));
            scan_elements(&edges, k * EDGE_PASS + i, wide_sub(axes.separation, extent), axes.normal);
        }
    }
    prefer_scanned(best, &edges, bias);
}

static wide_axis3 against_box(const wide_meeting3 *meeting, uint32_t lane)
{
    const hull3 *hull = (const hull3 *)meeting->pair->a[lane];
    const wide_pose3 pose = spread_pose(&meeting->pair->b_in_a, lane);
    const wide_vec3 half = spread_lane3(&meeting->half_b, lane);
    const placed_box box = {pose.position,
                            {pose.rotation.x, pose.rotation.y, pose.rotation.z},
                            {wide_scale3(half.x, pose.rotation.x), wide_scale3(half.y, pose.rotation.y),
                             wide_scale3(half.z, pose.rotation.z)},
                            {half.x, half.y, half.z}};
    const wide bias = spread_lane(&meeting->bias, lane);
    wide_axis3 best = best_hull_face(hull, &box);
    prefer_axis(&best, best_box_face(hull, &box), bias);
    if (lane_of(&best.separation, 0) <= lane_of(&meeting->pair->margin, lane))
        try_box_edges(hull, &box, &best, bias);
    return best;
}

wide_axis3 KERNEL(abut3_hull_axis)(const wide_meeting3 *meeting)
{
    const wide_pose3 *pose = &meeting->pair->b_in_a, a_in_b = invert_pose(pose);
    wide_axis3 axes = {wide_unit3(pose->position),
                       wide_sub(wide_length3(pose->position), wide_add(meeting->reach_a, meeting->reach_b))};
    const wide_mask near = wide_at_most(wide_sub(axes.separation, meeting->radius_b), meeting->pair->margin);
    FOR_EACH_LANE (lane, mask_bits(near))
        put_axis(&axes, lane,
                 meeting->kind_b == HULL3  ? KERNEL(abut3_hull_pair_axis)(meeting, &a_in_b, lane)
                 : meeting->kind_b == BOX3 ? against_box(meeting, lane)
                                           : against_round(meeting, lane));
    return axes;
}
