// The face that a hull turns towards the other shape.
#include "core/vector.h"
#include "patch.h"
#include "scan.h"

static float dot_element(const vector_block *block, uint32_t index, const float vector[3])
{
    const uint32_t slot = index % HULL_BLOCK;
    return block->x[slot] * vector[0] + block->y[slot] * vector[1] + block->z[slot] * vector[2];
}

// Between two unit vectors. It tells small angles apart, which their cosines do not.
static float squared_chord(const vector_block *block, uint32_t index, const float vector[3])
{
    const uint32_t slot = index % HULL_BLOCK;
    const float chord[3] = {block->x[slot] - vector[0], block->y[slot] - vector[1],
                            block->z[slot] - vector[2]};
    return dot(chord, chord);
}

// The most level edge at the farthest vertex is the one that the hull comes to rest on, so the face must hold
// it. The face with the nearest normal need not.
static uint32_t face_towards(const hull3 *hull, uint32_t vertex, const float direction[3])
{
    const hull_run fan = hull_fans(hull)[vertex];
    const uint8_t *links = hull_links(hull);
    uint32_t level_edge = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < fan.count; i++) {
        const uint32_t edge = links[fan.first + i], slot = edge % HULL_BLOCK;
        const vector_block *spans = &hull_edges(hull)[edge / HULL_BLOCK].span;
        const float span[3] = {spans->x[slot], spans->y[slot], spans->z[slot]};
        const float rise = dot_element(spans, edge, direction);
        const float slope = rise * rise / dot_element(spans, edge, span);
        level_edge = slope < least ? edge : level_edge;
        least = slope < least ? slope : least;
    }
    const edge_block *block = hull_edges(hull) + level_edge / HULL_BLOCK;
    const bool right = squared_chord(&block->right, level_edge, direction) <
                       squared_chord(&block->left, level_edge, direction);
    return links[2 * level_edge + right];
}

void KERNEL(abut3_find_hull_face)(const shape *const hulls[LANES], const wide_vec3 *direction, uint32_t lanes,
                                  wide_face3 *face)
{
    uint32_t vertex[LANES], index[LANES] = {0};
    FOR_EACH_LANE (lane, lanes)
        vertex[lane] = farthest_vertex((const hull3 *)hulls[lane], spread_lane3(direction, lane));
    hull_run loops[LANES] = {{0}};
    float planes[LANES][4] = {{0}};
    face->count = 0;
    FOR_EACH_LANE (lane, lanes) {
        const hull3 *hull = (const hull3 *)hulls[lane];
        const float own[3] = {lane_of(&direction->x, lane), lane_of(&direction->y, lane),
                              lane_of(&direction->z, lane)};
        index[lane] = face_towards(hull, vertex[lane], own);
        const face_block *block = hull_faces(hull) + index[lane] / HULL_BLOCK;
        const uint32_t slot = index[lane] % HULL_BLOCK;
        const float plane[4] = {block->normal.x[slot], block->normal.y[slot], block->normal.z[slot],
                                block->offset[slot]};
        memcpy(planes[lane], plane, sizeof plane);
        loops[lane] = hull_loops(hull)[index[lane]];
        face->count = loops[lane].count > face->count ? loops[lane].count : face->count;
    }
    const wide_quad plane = wide_gather_run(&planes[0][0], 4);
    face->normal = wide_first3(plane);
    face->offset = plane.w;
    face->index = word_load(index);

    const float *from[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        from[lane] = planes[lane];
    for (uint32_t i = 0; i < face->count; i++) {
        FOR_EACH_LANE (lane, lanes) {
            const hull3 *hull = (const hull3 *)hulls[lane];
            from[lane] =
                hull_corners(hull)[hull_links(hull)[loops[lane].first + (i < loops[lane].count ? i : 0)]].at;
        }
        const wide_quad corner = wide_gather_each(from, 0);
        face->corner[i] = (wide_corner3){wide_first3(corner), word_of_bits(corner.w)};
    }
}
