// The vertices of a bundle's hulls, one hull a lane. Searches that need several support points pay once for
// this copy, and then have no branch on a lane.
#ifndef ABUT_3D_HULL_LANES_H
#define ABUT_3D_HULL_LANES_H

#include "3d/shapes/hull.h"
#include "axis.h"

// A hull with fewer than `count` vertices repeats some of its own after its last.
typedef struct wide_vertices {
    uint32_t count; // a multiple of 4
    const hull_corner *corners[LANES];
    wide_vec3 at[ABUT3_MAX_VERTICES];
} wide_vertices;

// Only the hulls in `lanes` are sure to be copied whole.
INLINE void gather_vertices(const shape *const hulls[LANES], uint32_t lanes, wide_vertices *vertices)
{
    const float *block[LANES];
    uint32_t most = 0;
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const hull3 *hull = (const hull3 *)hulls[lane];
        const uint32_t count = hull->vertex_count * (lanes >> lane & 1);
        most = count > most ? count : most;
        block[lane] = hull_vertices(hull)->x;
        vertices->corners[lane] = hull_corners(hull);
    }
    vertices->count = (most + 3) / 4 * 4;
    for (uint32_t i = 0; i < most; i += 4) {
        const size_t column = i % HULL_BLOCK;
        if (i > 0 && column == 0)
            for (uint32_t lane = 0; lane < LANES; lane++)
                block[lane] += (i < ((const hull3 *)hulls[lane])->vertex_count) * (size_t)(3 * HULL_BLOCK);
        const wide_quad x = wide_gather_each(block, column), y = wide_gather_each(block, column + HULL_BLOCK),
                        z = wide_gather_each(block, column + (size_t)2 * HULL_BLOCK);
        vertices->at[i] = (wide_vec3){x.x, y.x, z.x};
        vertices->at[i + 1] = (wide_vec3){x.y, y.y, z.y};
        vertices->at[i + 2] = (wide_vec3){x.z, y.z, z.z};
        vertices->at[i + 3] = (wide_vec3){x.w, y.w, z.w};
    }
}

// The first of the vertices that lie farthest along a direction.
INLINE wide_word support_index(const wide_vertices *vertices, wide_vec3 direction)
{
    wide farthest = wide_splat(-FLT_MAX);
    wide_word best = word_splat(0), index = best;
    for (const wide_vec3 *at = vertices->at, *end = at + vertices->count; at < end; at += 4) {
        UNROLL
        for (uint32_t i = 0; i < 4; i++) {
            const wide along = wide_dot3(at[i], direction);
            best = word_select(wide_greater(along, farthest), index, best);
            farthest = wide_max(along, farthest);
            index = word_add(index, word_splat(1));
        }
    }
    return best;
}

INLINE wide_vec3 vertex_at(const wide_vertices *vertices, wide_word index)
{
    uint32_t own[LANES];
    const float *from[LANES];
    word_store(own, index);
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++)
        from[lane] = vertices->corners[lane][own[lane]].at;
    return wide_first3(wide_gather_each(from, 0));
}

#endif
