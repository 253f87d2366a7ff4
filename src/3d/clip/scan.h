// Hulls differ too much in size to share a bundle, so their searches take one pair at a time and spread its
// vertices, faces or edges over the lanes. Values of the pair as a whole are the same in every lane.
#ifndef ABUT_3D_SCAN_H
#define ABUT_3D_SCAN_H

#include "3d/shapes/hull.h"
#include "axis.h"

// A scan that goes over the edges several times numbers each pass from a multiple of this.
enum {
    EDGE_PASS = HULL_BLOCK * HULL_BLOCKS(MAX_HULL_EDGES)
};

INLINE float lane_of(const wide *a, uint32_t lane)
{
    float value;
    memcpy(&value, (const uint8_t *)a + lane * sizeof value, sizeof value);
    return value;
}

INLINE wide spread_lane(const wide *a, uint32_t lane) { return wide_splat(lane_of(a, lane)); }

INLINE wide_vec3 spread_lane3(const wide_vec3 *a, uint32_t lane)
{
    return (wide_vec3){spread_lane(&a->x, lane), spread_lane(&a->y, lane), spread_lane(&a->z, lane)};
}

INLINE wide_pose3 spread_pose(const wide_pose3 *pose, uint32_t lane)
{
    return (wide_pose3){spread_lane3(&pose->position, lane),
                        {spread_lane3(&pose->rotation.x, lane), spread_lane3(&pose->rotation.y, lane),
                         spread_lane3(&pose->rotation.z, lane)}};
}

// Copies the axis of one pair into its lane of a bundle.
INLINE void put_axis(wide_axis3 *bundle, uint32_t lane, wide_axis3 axis)
{
    *bundle = select_axis(mask_of_bits(1U << lane), axis, *bundle);
}

// `block` is the one that holds element `index`. The first gives LANES elements, the second one in all lanes.
INLINE wide_vec3 load_vectors(const vector_block *block, uint32_t index)
{
    const uint32_t slot = index % HULL_BLOCK;
    return (wide_vec3){wide_load(block->x + slot), wide_load(block->y + slot), wide_load(block->z + slot)};
}

INLINE wide_vec3 spread_vector(const vector_block *block, uint32_t index)
{
    const uint32_t slot = index % HULL_BLOCK;
    return (wide_vec3){wide_splat(block->x[slot]), wide_splat(block->y[slot]), wide_splat(block->z[slot])};
}

INLINE wide_quad load_planes(const hull3 *hull, uint32_t first)
{
    const face_block *block = hull_faces(hull) + first / HULL_BLOCK;
    return wide_join3(load_vectors(&block->normal, first), wide_load(block->offset + first % HULL_BLOCK));
}

typedef struct wide_edges {
    wide_vec3 tail, left, right;
} wide_edges;

INLINE wide_edges load_edges(const edge_block *blocks, uint32_t first)
{
    const edge_block *block = blocks + first / HULL_BLOCK;
    return (wide_edges){load_vectors(&block->tail, first), load_vectors(&block->left, first),
                        load_vectors(&block->right, first)};
}

// The greatest of all lanes. The sign of a zero would depend on their number, so it is made positive.
INLINE float greatest_lane(wide a)
{
#if LANES > 1
    a = wide_max(wide_zip_low(a, a), wide_zip_high(a, a));
    a = wide_max(wide_low_halves(a, a), wide_high_halves(a, a));
#endif
    float greatest = lane_of(&a, 0);
    UNROLL
    for (uint32_t lane = 4; lane < LANES; lane += 4)
        greatest = lane_of(&a, lane) > greatest ? lane_of(&a, lane) : greatest;
    return greatest + 0.0f;
}

// The search for the element with the highest score. Ties go to the lowest index, whatever the lane width.
typedef struct scan {
    wide score, rank; // the rank is minus the index
    wide_vec3 vector; // carried along with the best
} scan;

INLINE scan start_scan(void) { return (scan){wide_splat(-FLT_MAX), wide_zero(), unit_z()}; }

INLINE void scan_elements(scan *search, uint32_t first, wide score, wide_vec3 vector)
{
    static const float lane_index[HULL_BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const wide_mask better = wide_greater(score, search->score);
    const wide rank = wide_sub(wide_splat((float)-(int32_t)first), wide_load(lane_index));
    search->rank = wide_select(better, rank, search->rank);
    search->vector = wide_select3(better, vector, search->vector);
    search->score = wide_max(score, search->score);
}

INLINE uint32_t best_index(const scan *search)
{
    const wide_mask best = wide_equal(search->score, wide_splat(greatest_lane(search->score)));
    return (uint32_t)(int32_t)-greatest_lane(wide_select(best, search->rank, wide_splat(-FLT_MAX)));
}

// The best score as a separation, with its vector as the normal.
INLINE wide_axis3 best_axis(const scan *search)
{
    const uint32_t lane = best_index(search) % LANES;
    return (wide_axis3){spread_lane3(&search->vector, lane), spread_lane(&search->score, lane)};
}

// prefer_axis with the best of a scan, which is only looked for if it matters.
INLINE void prefer_scanned(wide_axis3 *best, const scan *search, wide bias)
{
    if (mask_any(wide_greater(search->score, best->separation)))
        prefer_axis(best, best_axis(search), bias);
}

INLINE uint32_t farthest_vertex(const hull3 *hull, wide_vec3 direction)
{
    scan search = start_scan();
    for (uint32_t i = 0; i < hull->vertex_count; i += LANES) {
        const wide_vec3 at = load_vectors(hull_vertices(hull) + i / HULL_BLOCK, i);
        scan_elements(&search, i, wide_dot3(at, direction), at);
    }
    return best_index(&search);
}

INLINE wide_vec3 farthest_point(const hull3 *hull, wide_vec3 direction)
{
    return wide_splat3(hull_corners(hull)[farthest_vertex(hull, direction)].at);
}

// How far the hull reaches along a direction.
INLINE wide hull_extent(const hull3 *hull, wide_vec3 direction)
{
    wide extent = wide_splat(-FLT_MAX);
    for (uint32_t i = 0; i < hull->vertex_count; i += LANES)
        extent =
            wide_max(extent, wide_dot3(load_vectors(hull_vertices(hull) + i / HULL_BLOCK, i), direction));
    return wide_splat(greatest_lane(extent));
}

// For each edge on the hull's outline as seen along a line, the outward axis square to both, and the line's
// separation. The normal is mixed from those of the edge's faces, so it is sound for parallel lines too.
INLINE wide_axis3 outline_axes(wide_edges edges, wide_vec3 point, wide_vec3 along)
{
    const wide left = wide_dot3(edges.left, along), right = wide_dot3(edges.right, along);
    const wide_vec3 mixed =
        wide_add_scaled3(wide_scale3(wide_abs(right), edges.left), wide_abs(left), edges.right);
    const wide squared = wide_dot3(mixed, mixed);
    const wide_mask on_outline =
        mask_and(wide_is_negative(wide_mul(left, right)), wide_greater(squared, wide_splat(FLT_MIN)));
    const wide_vec3 normal = wide_scale3(wide_div(wide_splat(1), wide_sqrt(squared)), mixed);
    return (wide_axis3){normal, separation_if(on_outline, wide_dot3(normal, wide_sub3(point, edges.tail)))};
}

// The axis between the hulls in one lane, in every lane.
wide_axis3 KERNEL(abut3_hull_pair_axis)(const wide_meeting3 *meeting, const wide_pose3 *a_in_b,
                                        uint32_t lane);

#endif
