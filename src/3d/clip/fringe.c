// A hull's face may have neighbours that are almost level with it. A turn of less than one tick's then brings
// their corners down. If the manifold lacked them they would sink in and be pushed out again, and the hull
// would rock on that energy for ever. These corners are the face's fringe.
#include "base/vector.h"
#include "patch.h"
#include "scan.h"

_Static_assert(ABUT3_MAX_VERTICES <= 64, "a set of vertices is one word");

// The vertices that lie beyond `level` along a direction, other than those of a face.
INLINE uint64_t vertices_beyond(const hull3 *hull, uint32_t face, wide_vec3 direction, wide level)
{
    uint64_t found = 0;
    for (size_t i = 0; i < hull->vertex_count; i += LANES)
        found |= (uint64_t)mask_bits(wide_greater(wide_dot3(load_vertices(hull, i), direction), level)) << i;
    const hull_run loop = hull_loops(hull)[face];
    for (uint32_t i = 0; i < loop.count; i++)
        found &= ~(UINT64_C(1) << hull_links(hull)[loop.first + i]);
    return hull->vertex_count < 64 ? found & ((UINT64_C(1) << hull->vertex_count) - 1) : found;
}

// Lists the farthest of a set of vertices along a direction, and gives how many.
static uint32_t list_farthest(const hull3 *hull, uint64_t set, const float direction[3],
                              const float *list[MOST_FRINGE_CORNERS])
{
    float heights[MOST_FRINGE_CORNERS];
    uint32_t count = 0;
    for (const hull_corner *corner = hull_corners(hull); set; set >>= 1, corner++) {
        if (!(set & 1))
            continue;
        const float height = dot(corner->at, direction);
        uint32_t at = count;
        count += count < MOST_FRINGE_CORNERS;
        for (; at > 0 && heights[at - 1] < height; at--)
            if (at < count) {
                heights[at] = heights[at - 1];
                list[at] = list[at - 1];
            }
        if (at < count) {
            heights[at] = height;
            list[at] = corner->at;
        }
    }
    return count;
}

void KERNEL(abut3_find_fringe)(const wide_clip_input3 *input, const wide_query3 *query, uint32_t side,
                               const wide_face3 *face, wide_mask lanes, wide_fringe3 *fringe)
{
    const wide_pair3 *pair = input->pair;
    const shape *const *hulls = side ? pair->b : pair->a;
    const wide_vec3 outward = side ? wide_neg3(query->axis.normal) : query->axis.normal,
                    direction = side ? wide_unrotate3(pair->b_in_a.rotation, outward) : outward;
    wide level = wide_splat(-FLT_MAX);
    for (uint32_t i = 0; i < face->count; i++)
        level = wide_max(level, wide_dot3(face->corner[i].at, outward));
    if (side)
        level = wide_sub(level, wide_dot3(pair->b_in_a.position, outward));
    level = wide_sub(level, wide_min(wide_times(FRINGE_TURN, side ? input->reach_b : input->reach_a),
                                     wide_splat(FRINGE_SLOPS * pair->slop)));

    uint32_t index[LANES], most = 0;
    float counts[LANES] = {0};
    const float *lists[LANES][MOST_FRINGE_CORNERS];
    word_store(index, face->index);
    FOR_EACH_LANE (lane, mask_bits(lanes)) {
        const hull3 *hull = (const hull3 *)hulls[lane];
        const uint64_t set =
            vertices_beyond(hull, index[lane], spread_lane3(&direction, lane), spread_lane(&level, lane));
        if (!set)
            continue;
        const float own[3] = {lane_of(&direction.x, lane), lane_of(&direction.y, lane),
                              lane_of(&direction.z, lane)};
        const uint32_t count = list_farthest(hull, set, own, lists[lane]);
        counts[lane] = (float)count;
        most = count > most ? count : most;
    }
    fringe->count = most;
    for (uint32_t i = 0; i < most; i++) {
        const float *from[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++)
            from[lane] =
                (float)i < counts[lane] ? lists[lane][i] : hull_corners((const hull3 *)hulls[lane])->at;
        const wide_quad corner = wide_gather_each(from, 0);
        fringe->corner[i] =
            (wide_corner3){side ? wide_apply_pose3(pair->b_in_a, wide_first3(corner)) : wide_first3(corner),
                           word_of_bits(corner.w)};
        fringe->has[i] = wide_less(wide_splat((float)i), wide_load(counts));
    }
}
