// Hulls differ too much in size to share a bundle, so their searches take one pair at a time and spread its
// vertices, faces or edges over the lanes. Values of the pair as a whole are the same in every lane.
#ifndef ABUT_3D_SCAN_H
#define ABUT_3D_SCAN_H

#include "3d/shapes/hull.h"
#include "axis.h"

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

// Where element `index` starts in an array of blocks of this size.
INLINE const uint8_t *element_in(const void *blocks, size_t block_bytes, size_t index)
{
    return (const uint8_t *)blocks + index / HULL_BLOCK * (block_bytes - sizeof(float[HULL_BLOCK])) +
           index * sizeof(float);
}

INLINE const float *row_of(const uint8_t *element, size_t field) { return (const void *)(element + field); }

// The first gives a vector field of LANES elements, and the second that of one element in all lanes.
INLINE wide_vec3 load_vectors(const uint8_t *element, size_t field)
{
    const float *x = row_of(element, field);
    return (wide_vec3){wide_load(x), wide_load(x + HULL_BLOCK), wide_load(x + 2 * HULL_BLOCK)};
}

INLINE wide_vec3 spread_vector(const uint8_t *element, size_t field)
{
    const float *x = row_of(element, field);
    return (wide_vec3){wide_splat(x[0]), wide_splat(x[HULL_BLOCK]), wide_splat(x[2 * HULL_BLOCK])};
}

INLINE wide_vec3 load_vertices(const hull3 *hull, size_t first)
{
    return load_vectors(element_in(hull_vertices(hull), sizeof(vector_block), first), 0);
}

INLINE wide_quad load_planes(const hull3 *hull, size_t first)
{
    const uint8_t *face = element_in(hull_faces(hull), sizeof(face_block), first);
    return wide_join3(load_vectors(face, 0), wide_load(row_of(face, offsetof(face_block, offset))));
}

INLINE const uint8_t *edge_at(const hull3 *hull, size_t index)
{
    return element_in(hull_edges(hull), sizeof(edge_block), index);
}

typedef struct wide_edges {
    wide_vec3 tail, span, left, right;
} wide_edges;

INLINE wide_edges load_edges(const uint8_t *first)
{
    return (wide_edges){
        load_vectors(first, offsetof(edge_block, tail)), load_vectors(first, offsetof(edge_block, span)),
        load_vectors(first, offsetof(edge_block, left)), load_vectors(first, offsetof(edge_block, right))};
}

INLINE wide_edges spread_edge(const uint8_t *edge)
{
    return (wide_edges){
        spread_vector(edge, offsetof(edge_block, tail)), spread_vector(edge, offsetof(edge_block, span)),
        spread_vector(edge, offsetof(edge_block, left)), spread_vector(edge, offsetof(edge_block, right))};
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

INLINE wide_vec3 greatest_lanes(wide_vec3 a)
{
    return (wide_vec3){wide_splat(greatest_lane(a.x)), wide_splat(greatest_lane(a.y)),
                       wide_splat(greatest_lane(a.z))};
}

// The search for the element with the highest score. Ties go to the lowest index, whatever the lane width.
typedef struct scan {
    wide score;
    wide_word first; // the index of lane 0 when each lane found its best
} scan;

INLINE scan start_scan(void) { return (scan){wide_splat(-FLT_MAX), word_splat(0)}; }

// Gives the lanes that found a better element.
INLINE wide_mask scan_elements(scan *search, size_t first, wide score)
{
    const wide_mask better = wide_greater(score, search->score);
    search->first = word_select(better, word_splat((uint32_t)first), search->first);
    search->score = wide_max(score, search->score);
    return better;
}

typedef struct scan_result {
    uint32_t index;
    float score;
} scan_result;

INLINE scan_result finish_scan(scan search)
{
    uint32_t first[LANES];
    word_store(first, search.first);
    scan_result best = {UINT32_MAX, greatest_lane(search.score)};
    FOR_EACH_LANE (lane, mask_bits(wide_equal(search.score, wide_splat(best.score))))
        best.index = first[lane] + lane < best.index ? first[lane] + lane : best.index;
    return best;
}

// A cheaper search, where the last bits of a score do not matter. They are replaced by a tag, which is
// `first` plus the lane, so that a maximum carries both.
INLINE wide tag_scores(wide scores, uint32_t tag_bits, size_t first)
{
    return wide_of_bits(word_or(word_and(word_of_bits(scores), word_splat(~tag_bits)),
                                word_or(word_lanes(), word_splat((uint32_t)first))));
}

// In each lane, the greatest of that lane's own scan.
INLINE wide greatest_of_each(const wide scans[LANES])
{
#if LANES == 1
    return scans[0];
#else
    wide greatest = wide_splat(-FLT_MAX);
    UNROLL
    for (size_t i = 0; i < LANES; i += 4) {
        const wide_quad part = wide_gather_run((const float *)scans + i, LANES);
        greatest = wide_max(greatest, wide_max(wide_max(part.x, part.y), wide_max(part.z, part.w)));
    }
    return greatest;
#endif
}

// The best of a scan of separations along the hull's face normals.
INLINE wide_axis3 best_plane(const hull3 *hull, scan faces)
{
    const scan_result best = finish_scan(faces);
    return (wide_axis3){wide_splat3(hull_planes(hull)[best.index].normal), wide_splat(best.score)};
}

// A scan of axes that are stored nowhere.
typedef struct axis_scan {
    scan search;
    wide_vec3 normal;
} axis_scan;

INLINE axis_scan start_axis_scan(void) { return (axis_scan){start_scan(), unit_z()}; }

INLINE void scan_axes(axis_scan *axes, size_t first, wide_axis3 axis)
{
    axes->normal =
        wide_select3(scan_elements(&axes->search, first, axis.separation), axis.normal, axes->normal);
}

// The best axis, if its separation is over `least`.
INLINE wide_axis3 best_axis(axis_scan axes, wide least)
{
    if (!mask_any(wide_greater(axes.search.score, least)))
        return no_axis();
    const scan_result best = finish_scan(axes.search);
    const wide_vec3 normals = axes.normal;
    return (wide_axis3){spread_lane3(&normals, best.index & (LANES - 1)), wide_splat(best.score)};
}

INLINE uint32_t farthest_vertex(const hull3 *hull, wide_vec3 direction)
{
    scan search = start_scan();
    for (size_t i = 0; i < hull->vertex_count; i += LANES)
        scan_elements(&search, i, wide_dot3(load_vertices(hull, i), direction));
    return finish_scan(search).index;
}

INLINE wide_vec3 farthest_point(const hull3 *hull, wide_vec3 direction)
{
    return wide_splat3(hull_corners(hull)[farthest_vertex(hull, direction)].at);
}

// How far the hull reaches along a direction.
INLINE float hull_extent(const hull3 *hull, wide_vec3 direction)
{
    wide extent = wide_dot3(load_vertices(hull, 0), direction);
    for (size_t i = LANES; i < hull->vertex_count; i += LANES)
        extent = wide_max(extent, wide_dot3(load_vertices(hull, i), direction));
    return greatest_lane(extent);
}

// `left` and `right` are the line's parts along the edge's normals, and `squared` is for their mixture.
INLINE wide_mask is_on_outline(wide left, wide right, wide squared)
{
    return mask_and(wide_is_negative(wide_mul(left, right)), wide_greater(squared, wide_splat(FLT_MIN)));
}

INLINE wide_vec3 mix_normals(wide_edges edges, wide left, wide right)
{
    return wide_add_scaled3(wide_scale3(wide_abs(right), edges.left), wide_abs(left), edges.right);
}

// For each edge on the hull's outline as seen along a line, the outward axis square to both, and the line's
// separation. The normal is mixed from those of the edge's faces, so it is sound for parallel lines too:
//     n = unit(|right·along| left + |left·along| right),   separation = n·(point - tail).
INLINE wide_axis3 outline_axes(wide_edges edges, wide_vec3 point, wide_vec3 along)
{
    const wide left = wide_dot3(edges.left, along), right = wide_dot3(edges.right, along);
    const wide_vec3 mixed = mix_normals(edges, left, right);
    const wide squared = wide_dot3(mixed, mixed);
    const wide_mask on_outline = is_on_outline(left, right, squared);
    const wide_vec3 normal = wide_scale3(wide_div(wide_splat(1), wide_sqrt(squared)), mixed);
    return (wide_axis3){normal, separation_if(on_outline, wide_dot3(normal, wide_sub3(point, edges.tail)))};
}

// Each gives the axis of the pair in one lane, in every lane.
wide_axis3 KERNEL(abut3_hull_box_axis)(const wide_clip_input3 *input, const wide_pose3 *a_in_b,
                                       uint32_t lane);
wide_axis3 KERNEL(abut3_hull_pair_axis)(const wide_clip_input3 *input, const wide_pose3 *a_in_b,
                                        uint32_t lane);

#endif
