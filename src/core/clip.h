// What the clippers of both dimensions share.
#ifndef ABUT_CORE_CLIP_H
#define ABUT_CORE_CLIP_H

#include "dimension.h"
#include "wide.h"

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

#endif
