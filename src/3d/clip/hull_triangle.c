// The axes between a triangle and a hull, found in the hull's frame.
#include "scan.h"
#include "triangle.h"

// The triangles of a bundle, each in the frame of its hull.
typedef struct placed_triangle {
    wide_vec3 up;
    wide_triangle_edge sides[3];
} placed_triangle;

static void place_triangle(const wide_pose3 *hull_pose, const wide_triangle_edge sides[3],
                           placed_triangle *placed)
{
    const wide_pose3 pose = invert_pose(hull_pose);
    placed->up = pose.rotation.z;
    for (uint32_t i = 0; i < 3; i++) {
        placed->sides[i].corner = wide_apply_pose3(pose, sides[i].corner);
        placed->sides[i].along = wide_rotate3(pose.rotation, sides[i].along);
        placed->sides[i].outward = wide_rotate3(pose.rotation, sides[i].outward);
        placed->sides[i].neighbour = wide_rotate3(pose.rotation, sides[i].neighbour);
        placed->sides[i].convex = sides[i].convex;
    }
}

// The normal points out of the hull.
static wide_axis3 best_hull_face(const hull3 *hull, const placed_triangle *triangle, uint32_t lane)
{
    const wide_vec3 a = spread_lane3(&triangle->sides[0].corner, lane),
                    b = spread_lane3(&triangle->sides[1].corner, lane);
    const wide_vec3 c = spread_lane3(&triangle->sides[2].corner, lane);
    scan faces = start_scan();
    for (size_t i = 0; i < hull->face_count; i += LANES) {
        const wide_quad plane = load_planes(hull, i);
        const wide_vec3 normal = wide_first3(plane);
        const wide least =
            wide_min(wide_dot3(normal, a), wide_min(wide_dot3(normal, b), wide_dot3(normal, c)));
        scan_elements(&faces, i, wide_sub(least, plane.w));
    }
    return best_plane(hull, faces);
}

// Scans all axes that are square to two edges, and those that the mesh has. Normals point out of the hull.
INLINE void scan_edges(const hull3 *hull, const placed_triangle *triangle, uint32_t lane, axis_scan *all,
                       axis_scan *search)
{
    const wide_vec3 down = wide_neg3(spread_lane3(&triangle->up, lane));
    for (uint32_t k = 0; k < 3; k++) {
        const wide_triangle_edge *side = &triangle->sides[k];
        const wide_vec3 corner = spread_lane3(&side->corner, lane), along = spread_lane3(&side->along, lane);
        const wide_vec3 outward = spread_lane3(&side->outward, lane),
                        back = wide_neg3(spread_lane3(&side->neighbour, lane));
        const wide_mask convex = mask_splat(mask_bits(side->convex) >> lane & 1);
        for (size_t i = 0; i < hull->edge_count; i += LANES) {
            const wide_axis3 axes = outline_axes(load_edges(edge_at(hull, i)), corner, along);
            const wide separation =
                separation_if(wide_at_most(wide_dot3(axes.normal, outward), wide_zero()), axes.separation);
            const wide_mask has =
                edge_has_normal(convex, wide_dot3(axes.normal, back), wide_dot3(axes.normal, down));
            scan_axes(all, k * EDGE_PASS + i, (wide_axis3){axes.normal, separation});
            scan_axes(search, k * EDGE_PASS + i, (wide_axis3){axes.normal, separation_if(has, separation)});
        }
    }
}

static void search_lane(const wide_clip_input3 *input, const placed_triangle *triangle, const wide *height,
                        uint32_t lane, wide_triangle_axes *axes)
{
    const hull3 *hull = (const hull3 *)input->pair->b[lane];
    const wide_axis3 face = best_hull_face(hull, triangle, lane);
    put_axis(&axes->corner, lane, face);
    if (lane_of(&face.separation, 0) > lane_of(&input->pair->margin, lane) + lane_of(&input->radius_b, lane))
        return;
    axis_scan all = start_axis_scan(), edges = start_axis_scan();
    scan_edges(hull, triangle, lane, &all, &edges);
    put_axis(&axes->any_edge, lane, best_axis(all, spread_lane(height, lane)));
    put_axis(&axes->edge, lane, best_axis(edges, spread_lane(height, lane)));
}

wide KERNEL(abut3_triangle_hull_axes)(const wide_clip_input3 *input, const wide_triangle_edge sides[3],
                                      uint32_t lanes, wide_triangle_axes *axes)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    placed_triangle triangle;
    place_triangle(pose, sides, &triangle);

    const float *lowest_corners[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        lowest_corners[lane] = input->pair->b[lane]->centre;
    FOR_EACH_LANE (lane, lanes) {
        const hull3 *hull = (const hull3 *)input->pair->b[lane];
        lowest_corners[lane] =
            hull_corners(hull)[farthest_vertex(hull, wide_neg3(spread_lane3(&triangle.up, lane)))].at;
    }
    const wide_vec3 lowest = wide_apply_pose3(*pose, wide_first3(wide_gather_each(lowest_corners, 0)));

    // No axis beats the plane's where the lowest corner is over the triangle, and farther in than it is deep.
    const wide needed = wide_min(lowest.z, wide_zero());
    wide_mask settled = mask_splat(true);
    for (uint32_t i = 0; i < 3; i++)
        settled = mask_and(
            settled, wide_at_most(wide_dot3(sides[i].outward, wide_sub3(lowest, sides[i].corner)), needed));
    settled = mask_or(settled, wide_greater(lowest.z, wide_add(input->pair->margin, input->radius_b)));
    FOR_EACH_LANE (lane, lanes & ~mask_bits(settled))
        search_lane(input, &triangle, &lowest.z, lane, axes);

    axes->corner.normal = wide_neg3(wide_rotate3(pose->rotation, axes->corner.normal));
    axes->edge.normal = wide_neg3(wide_rotate3(pose->rotation, axes->edge.normal));
    axes->any_edge.normal = wide_neg3(wide_rotate3(pose->rotation, axes->any_edge.normal));
    return lowest.z;
}
