// The face that a hull turns towards the other shape.
#include "base/vector.h"
#include "patch.h"
#include "scan.h"

// The most level edge at the farthest vertex is the one that the hull comes to rest on, so the face must hold
// it. The face with the nearest normal need not.
static const hull_spoke *level_spoke(const hull3 *hull, uint32_t vertex, const wide_vec3 *direction,
                                     uint32_t lane)
{
    const float own[3] = {lane_of(&direction->x, lane), lane_of(&direction->y, lane),
                          lane_of(&direction->z, lane)};
    const hull_run fan = hull_fans(hull)[vertex];
    const hull_spoke *spoke = hull_spokes(hull) + fan.first, *end = spoke + fan.count, *best = spoke;
    for (float greatest = -FLT_MAX; spoke < end; spoke++) {
        const float rise = dot(spoke->direction, own);
        best = rise > greatest ? spoke : best;
        greatest = rise > greatest ? rise : greatest;
    }
    return best;
}

// Between two unit vectors. It tells small angles apart, which their cosines do not.
INLINE wide squared_chord(wide_quad plane, wide_vec3 direction)
{
    const wide_vec3 chord = wide_sub3(wide_first3(plane), direction);
    return wide_dot3(chord, chord);
}

static void choose_planes(const shape *const hulls[LANES], const wide_vec3 *direction, uint32_t lanes,
                          wide_face3 *face)
{
    static const hull_plane no_plane;
    uint32_t vertex[LANES], index[2][LANES] = {{0}};
    const float *planes[2][LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        planes[0][lane] = planes[1][lane] = no_plane.normal;
    // One loop for each step lets the lanes' searches overlap in the CPU.
    FOR_EACH_LANE (lane, lanes)
        vertex[lane] = farthest_vertex((const hull3 *)hulls[lane], spread_lane3(direction, lane));
    FOR_EACH_LANE (lane, lanes) {
        const hull3 *hull = (const hull3 *)hulls[lane];
        const hull_spoke *spoke = level_spoke(hull, vertex[lane], direction, lane);
        for (uint32_t side = 0; side < 2; side++) {
            index[side][lane] = spoke->face[side];
            planes[side][lane] = hull_planes(hull)[spoke->face[side]].normal;
        }
    }
    const wide_quad left = wide_gather_each(planes[0], 0), right = wide_gather_each(planes[1], 0);
    const wide_mask is_right = wide_less(squared_chord(right, *direction), squared_chord(left, *direction));
    face->normal = wide_select3(is_right, wide_first3(right), wide_first3(left));
    face->offset = wide_select(is_right, right.w, left.w);
    face->index = word_select(is_right, word_load(index[1]), word_load(index[0]));
}

void KERNEL(abut3_find_hull_face)(const shape *const hulls[LANES], const wide_vec3 *direction, uint32_t lanes,
                                  wide_face3 *face)
{
    choose_planes(hulls, direction, lanes, face);
    uint32_t index[LANES], counts[LANES], most = 0;
    word_store(index, face->index);
    const hull_corner *corners[LANES];
    const uint8_t *loops[LANES];
    // The other lanes take face 0, which spares a branch for each corner.
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const hull3 *hull = (const hull3 *)hulls[lane];
        const hull_run loop = hull_loops(hull)[index[lane]];
        corners[lane] = hull_corners(hull);
        loops[lane] = hull_links(hull) + loop.first;
        counts[lane] = lanes >> lane & 1 ? loop.count : 0;
        most = counts[lane] > most ? counts[lane] : most;
    }
    face->count = most;
    for (uint32_t i = 0; i < most; i++) {
        const float *from[LANES];
        UNROLL
        for (uint32_t lane = 0; lane < LANES; lane++)
            from[lane] = corners[lane][loops[lane][i < counts[lane] ? i : 0]].at;
        const wide_quad corner = wide_gather_each(from, 0);
        face->corner[i] = (wide_corner3){wide_first3(corner), word_of_bits(corner.w)};
    }
}
