// The clippers of each kind of pair, and what they all use.
#ifndef ABUT_2D_PAIRS_H
#define ABUT_2D_PAIRS_H

#include "2d/shapes/shape2.h"
#include "clip.h"
#include "tuning/geometry2.h"

void KERNEL(abut2_clip_circles)(const wide_pair2 *pair, wide_manifold2 *manifold);
// A polygon here is any shape with faces: a capsule or a segment has two.
void KERNEL(abut2_clip_polygon_circle)(const wide_pair2 *pair, wide_manifold2 *manifold);
void KERNEL(abut2_clip_polygons)(const wide_pair2 *pair, wide_manifold2 *manifold);
void KERNEL(abut2_clip_boxes)(const wide_pair2 *pair, wide_manifold2 *manifold);
void KERNEL(abut2_clip_chain_circle)(const wide_pair2 *pair, wide_manifold2 *manifold);
void KERNEL(abut2_clip_chain_polygon)(const wide_pair2 *pair, wide_manifold2 *manifold);

// The quad at `offset` bytes into each lane's shape.
INLINE wide_quad gather_quad(const shape *const shapes[LANES], size_t offset)
{
    const float *from[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        from[i] = (const float *)shapes[i];
    return wide_gather_each(from, offset / sizeof(float));
}

typedef struct wide_summary {
    wide radius, thickness;
    wide_word count;
} wide_summary;

INLINE wide_summary gather_summary(const shape *const shapes[LANES])
{
    const wide_quad quad = gather_quad(shapes, offsetof(shape2, summary));
    return (wide_summary){quad.x, quad.y, word_of_bits(quad.z)};
}

// The point midway between two skins, from a point of one core that is `height` along `normal` from the
// other.
INLINE wide_vec2 midway(wide_vec2 point, wide_vec2 normal, wide height, wide own_radius, wide other_radius)
{
    return wide_sub_scaled2(point, wide_times(0.5f, wide_add(wide_sub(height, other_radius), own_radius)),
                            normal);
}

#endif
