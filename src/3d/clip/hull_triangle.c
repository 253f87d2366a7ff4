// The axes between a triangle and a hull. The hulls' lowest vertices are found across the lanes. They settle
// most pairs, and tell which of the triangle's edges can matter in the others. Those take one pair at a time,
// in the hull's frame.
#include "base/vector.h"
#include "hull_lanes.h"
#include "scan.h"
#include "triangle.h"

// A tag holds the index of a hull's face or edge, and above that the side of the triangle.
enum {
    INDEX_BITS = UINT8_MAX,
    SIDE_SHIFT = 8,
    SIDE_BITS = 3 << SIDE_SHIFT
};

_Static_assert(HULL_BLOCK *HULL_BLOCKS(MAX_HULL_EDGES) <= INDEX_BITS,
               "a tag must hold the index of any edge");

// A side of a bundle's triangles, in the frames of their hulls. Of the normals that point out of the hull and
// are square to the side, the triangle has those with n·inward >= 0, and the mesh those with n·limit <= 0
// too.
typedef struct placed_side {
    wide_vec3 corner, along, inward, limit;
} placed_side;

// The mesh's normals end at the neighbour's, a little past it for the tolerance, or before they point back.
INLINE wide_vec3 limit_of(const wide_triangle_edge *side, wide_vec3 inward, wide_vec3 up)
{
    const wide cosine = flat_dot(side->outward, side->neighbour), sine = wide_neg(side->neighbour.z);
    const wide_mask ends = mask_and(wide_is_positive(sine), wide_greater(cosine, wide_splat(LEAST_NORMAL_Z)));
    const wide in =
        wide_select(ends, wide_sub(cosine, wide_times(ANGLE_TOLERANCE, sine)), wide_splat(LEAST_NORMAL_Z));
    const wide rise = wide_select(ends, wide_add(sine, wide_times(ANGLE_TOLERANCE, cosine)),
                                  wide_sqrt(wide_splat(1 - LEAST_NORMAL_Z * LEAST_NORMAL_Z)));
    return wide_select3(side->convex, wide_add_scaled3(wide_scale3(in, inward), rise, up), wide_zero3());
}

INLINE void place_sides(const wide_pose3 *pose, const wide_triangle_edge sides[3], placed_side placed[3])
{
    const wide_mat3 axes = wide_transpose3(pose->rotation);
    for (size_t i = 0; i < 3; i++) {
        const wide_vec3 along = sides[i].along;
        placed[i].corner = wide_rotate3(axes, wide_sub3(sides[i].corner, pose->position));
        placed[i].along = wide_add_scaled3(wide_scale3(along.x, axes.x), along.y, axes.y);
        placed[i].inward = wide_sub_scaled3(wide_scale3(along.x, axes.y), along.y, axes.x);
        placed[i].limit = limit_of(&sides[i], placed[i].inward, axes.z);
    }
}

INLINE void start_scans(wide scans[LANES])
{
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        scans[lane] = wide_splat(-FLT_MAX);
}

// The least n·corner - offset.
INLINE wide separation_from(wide_quad plane, wide_vec3 a, wide_vec3 b, wide_vec3 c)
{
    const wide_vec3 normal = wide_first3(plane);
    return wide_sub(wide_min(wide_dot3(normal, a), wide_min(wide_dot3(normal, b), wide_dot3(normal, c))),
                    plane.w);
}

INLINE wide_axis3 best_hull_faces(const wide_pair3 *pair, const placed_side placed[3], wide_mask lanes)
{
    wide scans[LANES];
    start_scans(scans);
    FOR_EACH_LANE (lane, mask_bits(lanes)) {
        const hull3 *hull = (const hull3 *)pair->b[lane];
        const wide_vec3 a = spread_lane3(&placed[0].corner, lane), b = spread_lane3(&placed[1].corner, lane),
                        c = spread_lane3(&placed[2].corner, lane);
        wide best = scans[lane];
        for (size_t i = 0; i < hull->face_count; i += LANES)
            best = wide_max(best, tag_scores(separation_from(load_planes(hull, i), a, b, c), INDEX_BITS, i));
        scans[lane] = best;
    }
    uint32_t tags[LANES];
    const float *planes[LANES];
    word_store(tags, word_of_bits(greatest_of_each(scans)));
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const hull3 *hull = (const hull3 *)pair->b[lane];
        planes[lane] = hull_planes(hull)[at_most(tags[lane] & INDEX_BITS, hull->face_count - 1U)].normal;
    }
    const wide_quad plane = wide_gather_each(planes, 0);
    return (wide_axis3){
        wide_neg3(wide_rotate3(pair->b_in_a.rotation, wide_first3(plane))),
        separation_if(lanes, separation_from(plane, placed[0].corner, placed[1].corner, placed[2].corner))};
}

// The best axes of outline_axes: of all that the triangle has, and of those that the mesh has.
typedef struct edge_scans {
    wide any[LANES], exposed[LANES];
} edge_scans;

// A score is the separation times its own size, which takes no root.
INLINE void scan_edges(const hull3 *hull, const placed_side *side, uint32_t tag, uint32_t lane,
                       edge_scans *scans)
{
    const wide_vec3 corner = spread_lane3(&side->corner, lane), along = spread_lane3(&side->along, lane),
                    inward = spread_lane3(&side->inward, lane), limit = spread_lane3(&side->limit, lane);
    // cppcheck-suppress uninitvar ; start_scans has filled them
    wide any = scans->any[lane], exposed = scans->exposed[lane];
    for (size_t i = 0; i < hull->edge_count; i += LANES) {
        const wide_edges edges = load_edges(edge_at(hull, i));
        const wide left = wide_dot3(edges.left, along), right = wide_dot3(edges.right, along);
        const wide_vec3 mixed = mix_normals(edges, left, right);
        const wide squared = wide_dot3(mixed, mixed), apart = wide_dot3(mixed, wide_sub3(corner, edges.tail));
        const wide_mask valid =
            mask_but(is_on_outline(left, right, squared), wide_is_negative(wide_dot3(mixed, inward)));
        const wide score =
            tag_scores(wide_mul(wide_div(apart, squared), wide_abs(apart)), INDEX_BITS | SIDE_BITS, tag + i);
        any = wide_max(any, wide_select(valid, score, wide_splat(-FLT_MAX)));
        exposed = wide_max(exposed, wide_select(mask_and(valid, wide_is_negative(wide_dot3(mixed, limit))),
                                                score, wide_splat(-FLT_MAX)));
    }
    scans->any[lane] = any;
    scans->exposed[lane] = exposed;
}

// It reads a little past the element, which is still within the hull.
INLINE wide_vec3 gather_vectors(const float *const elements[LANES], size_t field)
{
    const size_t x = field / sizeof(float);
    return (wide_vec3){wide_gather_each(elements, x).x, wide_gather_each(elements, x + HULL_BLOCK).x,
                       wide_gather_each(elements, x + (size_t)2 * HULL_BLOCK).x};
}

// The axes that have these scores, in the triangle's frame.
static wide_axis3 axes_of_scores(const wide_pair3 *pair, const placed_side placed[3], wide scores)
{
    const wide_word tags = word_of_bits(scores);
    uint32_t index[LANES];
    const float *elements[LANES];
    word_store(index, word_and(tags, word_splat(INDEX_BITS)));
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const hull3 *hull = (const hull3 *)pair->b[lane];
        elements[lane] = row_of(edge_at(hull, at_most(index[lane], hull->edge_count - 1U)), 0);
    }
    const wide_edges edges = {.tail = gather_vectors(elements, offsetof(edge_block, tail)),
                              .left = gather_vectors(elements, offsetof(edge_block, left)),
                              .right = gather_vectors(elements, offsetof(edge_block, right))};
    const wide_mask first = word_lacks(tags, SIDE_BITS),
                    second = word_matches(tags, SIDE_BITS, 1 << SIDE_SHIFT);
    const wide_axis3 axes = outline_axes(
        edges,
        wide_select3(first, placed[0].corner, wide_select3(second, placed[1].corner, placed[2].corner)),
        wide_select3(first, placed[0].along, wide_select3(second, placed[1].along, placed[2].along)));
    return select_axis(
        wide_greater(scores, wide_splat(-FLT_MAX)),
        (wide_axis3){wide_neg3(wide_rotate3(pair->b_in_a.rotation, axes.normal)), axes.separation},
        no_axis());
}

// Leaves out the mesh's axes that do not beat the height.
INLINE void best_edge_pairs(const wide_pair3 *pair, const placed_side placed[3], const wide_mask open[3],
                            wide height, wide_triangle_axes *axes)
{
    // cppcheck-suppress unassignedVariable ; list_lanes fills it
    uint32_t list[3 * LANES], count = 0;
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        count += list_lanes(list + count, i * LANES, open[i]);
    if (count == 0)
        return;
    edge_scans scans;
    start_scans(scans.any);
    start_scans(scans.exposed);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t side = list[i] / LANES, lane = list[i] - side * LANES;
        scan_edges((const hull3 *)pair->b[lane], &placed[side], side << SIDE_SHIFT, lane, &scans);
    }
    axes->any_edge = axes_of_scores(pair, placed, greatest_of_each(scans.any));
    const wide exposed = greatest_of_each(scans.exposed);
    const wide_mask better = wide_greater(exposed, wide_mul(height, wide_abs(height)));

    if (mask_any(better))
        axes->edge = axes_of_scores(pair, placed, wide_select(better, exposed, wide_splat(-FLT_MAX)));
}

wide KERNEL(abut3_triangle_hull_axes)(const wide_clip_input3 *input, const wide_triangle_edge sides[3],
                                      wide_query3 *query, wide_triangle_axes *axes)
{
    const wide_pair3 *pair = input->pair;
    const wide_pose3 *pose = &pair->b_in_a;
    wide_vertices vertices;
    gather_vertices(pair->b, mask_bits(query->near), &vertices);
    const wide_word index = support_index(&vertices, wide_neg3(wide_transpose3(pose->rotation).z));
    const wide_vec3 lowest = wide_apply_pose3(*pose, vertex_at(&vertices, index));
    query->vertices = word_shift_up(index, 8);

    const wide_vec3 passage = find_passage(lowest, pose->position);
    wide_mask lanes = mask_and(query->near, may_meet(pair, unit_z(), wide_sub(lowest.z, input->radius_b))),
              open[3];
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        open[i] = may_beat_plane(&sides[i], lowest, passage);
    lanes = mask_and(lanes, mask_or(open[0], mask_or(open[1], open[2])));
    if (!mask_any(lanes))
        return lowest.z;

    placed_side placed[3];
    place_sides(pose, sides, placed);
    axes->corner = best_hull_faces(pair, placed, lanes);
    lanes = mask_and(lanes,
                     may_meet(pair, axes->corner.normal, wide_sub(axes->corner.separation, input->radius_b)));
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        open[i] = mask_and(open[i], lanes);
    best_edge_pairs(pair, placed, open, lowest.z, axes);
    return lowest.z;
}
