// The axis between a hull and a box. In the box's frame its faces and edges lie along the axes.
#include "box.h"
#include "scan.h"

// `pose` is the hull's, in the box's frame. Here and below, normals are in that frame too.
//     separation = -(n·position + offset) - sum over i of |n_i| half_i
INLINE wide_axis3 best_hull_face(const hull3 *hull, const wide_pose3 *pose, wide_vec3 half)
{
    scan faces = start_scan();
    for (size_t i = 0; i < hull->face_count; i += LANES) {
        const wide_quad plane = load_planes(hull, i);
        const wide_vec3 normal = wide_rotate3(pose->rotation, wide_first3(plane));
        const wide extent = wide_add(wide_dot3(wide_abs3(normal), half), wide_dot3(normal, pose->position));
        scan_elements(&faces, i, wide_neg(wide_add(extent, plane.w)));
    }
    const wide_axis3 best = best_plane(hull, faces);
    return (wide_axis3){wide_rotate3(pose->rotation, best.normal), best.separation};
}

INLINE wide_axis3 best_box_face(const hull3 *hull, const wide_pose3 *pose, wide_vec3 half)
{
    wide_vec3 low = wide_spread3(wide_splat(FLT_MAX)), high = wide_neg3(low);
    for (size_t i = 0; i < hull->vertex_count; i += LANES) {
        const wide_vec3 at = wide_rotate3(pose->rotation, load_vertices(hull, i));
        low = (wide_vec3){wide_min(low.x, at.x), wide_min(low.y, at.y), wide_min(low.z, at.z)};
        high = (wide_vec3){wide_max(high.x, at.x), wide_max(high.y, at.y), wide_max(high.z, at.z)};
    }
    const wide_vec3 above = wide_sub3(pose->position, greatest_lanes(wide_neg3(low)));
    const wide_vec3 below = wide_neg3(wide_add3(pose->position, greatest_lanes(high)));
    const wide_vec3 apart = {wide_max(above.x, below.x), wide_max(above.y, below.y),
                             wide_max(above.z, below.z)};
    return best_box_axis(wide_sub3(apart, half), wide_sub3(below, above));
}

// outline_axes for the box's edges along x.
INLINE wide_axis3 outline_across_x(wide_edges edges, wide_vec3 half)
{
    const wide of_left = wide_abs(edges.right.x), of_right = wide_abs(edges.left.x);
    const wide y = wide_add_mul(wide_mul(of_left, edges.left.y), of_right, edges.right.y);
    const wide z = wide_add_mul(wide_mul(of_left, edges.left.z), of_right, edges.right.z);
    const wide squared = wide_add_mul(wide_mul(y, y), z, z),
               scale = wide_div(wide_splat(1), wide_sqrt(squared));
    const wide depth = wide_add(wide_add_mul(wide_mul(y, edges.tail.y), z, edges.tail.z),
                                wide_add_mul(wide_mul(wide_abs(y), half.y), wide_abs(z), half.z));
    return (wide_axis3){
        {wide_zero(), wide_mul(scale, y), wide_mul(scale, z)},
        separation_if(is_on_outline(edges.left.x, edges.right.x, squared), wide_neg(wide_mul(scale, depth)))};
}

INLINE wide_axis3 best_edge_pair(const hull3 *hull, const wide_pose3 *pose, wide_vec3 half, wide least)
{
    axis_scan axes = start_axis_scan();
    for (size_t i = 0; i < hull->edge_count; i += LANES) {
        const wide_edges own = load_edges(edge_at(hull, i));
        wide_edges edges = {.tail = wide_apply_pose3(*pose, own.tail),
                            .left = wide_rotate3(pose->rotation, own.left),
                            .right = wide_rotate3(pose->rotation, own.right)};
        UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            scan_axes(&axes, i, outline_across_x(edges, half));
            edges = (wide_edges){
                .tail = cycle(edges.tail), .left = cycle(edges.left), .right = cycle(edges.right)};
            half = cycle(half);
            axes.normal = cycle(axes.normal);
        }
    }
    return best_axis(axes, least);
}

wide_axis3 KERNEL(abut3_hull_box_axis)(const wide_clip_input3 *input, const wide_pose3 *a_in_b, uint32_t lane)
{
    const hull3 *hull = (const hull3 *)input->pair->a[lane];
    const wide_pose3 pose = spread_pose(a_in_b, lane);
    const wide_vec3 half = spread_lane3(&input->half_b, lane);
    const wide bias = spread_lane(&input->bias, lane);
    wide_axis3 best = best_hull_face(hull, &pose, half);
    prefer_axis(&best, best_box_face(hull, &pose, half), bias);
    if (mask_any(wide_at_most(best.separation, spread_lane(&input->pair->margin, lane))))
        prefer_axis(&best, best_edge_pair(hull, &pose, half, best.separation), bias);
    return (wide_axis3){wide_unrotate3(pose.rotation, best.normal), best.separation};
}
