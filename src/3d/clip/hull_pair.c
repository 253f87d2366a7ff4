// The axis between two hulls: every face against the other's vertices, then the few edges that can do better.
// Two edges give an axis where their arcs on the Gauss map cross (Gregorius, "The Separating Axis Test
// between Convex Polyhedra", 2013).
#include "scan.h"

typedef struct edge_list {
    uint32_t count;
    uint8_t index[MAX_HULL_EDGES + HULL_BLOCK];
} edge_list;

// In the frame of `hull`. `pose` takes that frame to the other's.
static wide_axis3 best_face(const hull3 *hull, const hull3 *other, const wide_pose3 *pose,
                            wide_vec3 other_centre)
{
    const hull_corner *corners = hull_corners(other);
    scan faces = start_scan();
    for (size_t i = 0; i < hull->face_count; i += LANES) {
        const wide_quad plane = load_planes(hull, i);
        const wide_vec3 normal = wide_first3(plane), turned = wide_rotate3(pose->rotation, normal);
        wide least = wide_splat(FLT_MAX);
        for (size_t j = 0; j < other->vertex_count; j++)
            least = wide_min(least, wide_dot3(turned, wide_splat3(corners[j].at)));
        scan_elements(&faces, i, wide_add(wide_sub(wide_dot3(normal, other_centre), plane.w), least));
    }
    return best_plane(hull, faces);
}

// No axis separates the other hull from an edge by more than it separates one of its points. So this lists
// only the edges with a normal along which `witness` is farther out than `to_beat`.
static void list_edges(const hull3 *hull, wide_vec3 witness, wide to_beat, edge_list *list)
{
    list->count = 0;
    for (size_t i = 0; i < hull->edge_count; i += LANES) {
        const wide_edges edges = load_edges(edge_at(hull, i));
        const wide_vec3 offset = wide_sub3(witness, edges.tail);
        const wide left = wide_dot3(edges.left, offset), right = wide_dot3(edges.right, offset);
        const wide higher = wide_max(left, right), cosine = wide_dot3(edges.left, edges.right);
        const wide_mask over_edge = wide_greater(wide_min(left, right), wide_mul(cosine, higher));
        FOR_EACH_LANE (lane, mask_bits(mask_or(over_edge, wide_greater(higher, to_beat)))) {
            list->index[list->count] = (uint8_t)(i + lane);
            list->count += i + lane < hull->edge_count;
        }
    }
}

INLINE void copy_vector(vector_block *to, uint32_t slot, const float *from)
{
    to->x[slot] = from[0];
    to->y[slot] = from[HULL_BLOCK];
    to->z[slot] = from[2 * HULL_BLOCK];
}

// The listed edges from `first` on, moved by `pose`. The last is repeated to fill the lanes.
INLINE wide_edges gather_edges(const hull3 *hull, const edge_list *list, uint32_t first,
                               const wide_pose3 *pose)
{
    edge_block gathered;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t index = list->index[first + lane < list->count ? first + lane : list->count - 1];
        const uint8_t *edge = edge_at(hull, index);
        copy_vector(&gathered.tail, lane, row_of(edge, offsetof(edge_block, tail)));
        copy_vector(&gathered.left, lane, row_of(edge, offsetof(edge_block, left)));
        copy_vector(&gathered.right, lane, row_of(edge, offsetof(edge_block, right)));
    }
    const uint8_t *edges = (const uint8_t *)&gathered;
    return (wide_edges){.tail = wide_apply_pose3(*pose, load_vectors(edges, offsetof(edge_block, tail))),
                        .left = wide_rotate3(pose->rotation, load_vectors(edges, offsetof(edge_block, left))),
                        .right =
                            wide_rotate3(pose->rotation, load_vectors(edges, offsetof(edge_block, right)))};
}

// Scans the axes between some edges of B and each listed edge of A. Their normals point out of B.
INLINE void scan_edge_pairs(const hull3 *a, const edge_list *of_a, wide_edges of_b, uint32_t first,
                            axis_scan *search)
{
    for (uint32_t i = 0; i < of_a->count; i++) {
        const wide_edges edge = spread_edge(edge_at(a, of_a->index[i]));
        const wide_vec3 left = edge.left, right = edge.right;
        const wide_axis3 axes = outline_axes(of_b, edge.tail, edge.span);
        const wide_vec3 side = wide_cross3(axes.normal, edge.span);
        const wide_mask on_arc = mask_and(mask_and(wide_at_most(wide_dot3(side, left), wide_zero()),
                                                   wide_at_least(wide_dot3(side, right), wide_zero())),
                                          wide_is_negative(wide_dot3(axes.normal, wide_add3(left, right))));
        scan_axes(search, first, (wide_axis3){axes.normal, separation_if(on_arc, axes.separation)});
    }
}

wide_axis3 KERNEL(abut3_hull_pair_axis)(const wide_clip_input3 *input, const wide_pose3 *a_in_b,
                                        uint32_t lane)
{
    const hull3 *a = (const hull3 *)input->pair->a[lane], *b = (const hull3 *)input->pair->b[lane];
    const wide_pose3 pose = spread_pose(&input->pair->b_in_a, lane), inverse = spread_pose(a_in_b, lane);
    const wide margin = spread_lane(&input->pair->margin, lane), bias = spread_lane(&input->bias, lane);

    const wide_axis3 of_a = best_face(a, b, &inverse, pose.position);
    if (mask_any(wide_greater(of_a.separation, margin)))
        return of_a;
    wide_axis3 best = of_a, of_b = best_face(b, a, &pose, inverse.position);
    of_b.normal = wide_neg3(wide_rotate3(pose.rotation, of_b.normal));
    prefer_axis(&best, of_b, bias);
    if (mask_any(wide_greater(best.separation, margin)))
        return best;

    const wide to_beat = wide_add(best.separation, bias);
    const wide_vec3 on_b = farthest_point(b, wide_neg3(wide_rotate3(inverse.rotation, of_a.normal)));
    edge_list edges_a, edges_b;
    list_edges(a, wide_apply_pose3(pose, on_b), to_beat, &edges_a);
    if (edges_a.count == 0)
        return best;
    list_edges(b, wide_apply_pose3(inverse, farthest_point(a, of_b.normal)), to_beat, &edges_b);

    axis_scan search = start_axis_scan();
    for (uint32_t i = 0; i < edges_b.count; i += LANES)
        scan_edge_pairs(a, &edges_a, gather_edges(b, &edges_b, i, &pose), i, &search);
    search.normal = wide_neg3(search.normal);
    prefer_axis(&best, best_axis(search, best.separation), bias);
    return best;
}
