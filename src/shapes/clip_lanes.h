// What the clippers of both dimensions share.
#ifndef ABUT_SHAPES_CLIP_LANES_H
#define ABUT_SHAPES_CLIP_LANES_H

#include "abut/contacts.h"
#include "base/lanes.h"
#include "features.h"
#include "shape.h"

INLINE wide_mask wide_is_point(wide separation) { return wide_less(separation, wide_splat(NO_POINT)); }

// Indices are below 256, and types are ABUT_VERTEX, ABUT_FACE or ABUT_EDGE.
INLINE wide_word pack_feature(wide_word index_a, wide_word index_b, uint32_t type_a, uint32_t type_b)
{
    return word_or(word_or(index_a, word_shift_up(index_b, 8)), word_splat(type_a << 16 | type_b << 24));
}

// The same feature with A and B swapped. ABUT_NO_FEATURE stays as it is.
INLINE wide_word flip_feature(wide_word feature)
{
    const wide_word of_a = word_splat(0x00ff00ffU);
    return word_or(word_shift_up(word_and(feature, of_a), 8), word_and(word_shift_down(feature, 8), of_a));
}

INLINE wide_quad gather_shapes(const shape *const shapes[LANES], size_t offset)
{
    const float *from[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        from[i] = (const float *)shapes[i];
    return wide_gather_each(from, offset);
}

#endif
