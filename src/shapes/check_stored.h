// What both dimensions check of a convex shape that comes from stored bytes, and not from a maker.
#ifndef ABUT_SHAPES_CHECK_STORED_H
#define ABUT_SHAPES_CHECK_STORED_H

#include "base/environment.h"
#include "base/vector.h"
#include "shape.h"
#include "tuning/limits.h"
#include "tuning/recording.h"

// Whether the bytes, of which there are at least those of a `shape`, are one that the kernels can take.
typedef bool stored_shape_check(const environment *env, const shape *stored, size_t bytes);

// A leaf of a compound may span twice the range of a point, along a diagonal.
static inline float longest_stored(const environment *env) { return 8 * MAX_LENGTH * env->length_unit; }

static inline bool is_unit(const float *values, uint32_t count)
{
    return fabsf(squared_length(values, count) - 1) <= STORED_SHAPE_ERROR;
}

// For a point that is measured from the shape's centre.
static inline bool is_within_reach(const shape *own, const float *point, uint32_t axes)
{
    return sqrtf(squared_length(point, axes)) <= own->reach * (1 + STORED_SHAPE_ERROR);
}

static inline bool has_sound_sizes(const environment *env, const shape *own, size_t bytes, bool solid)
{
    const float longest = longest_stored(env), least = MIN_LEAF_WIDTH * env->length_unit / 4;
    if ((size_t)own->quads * QUAD_BYTES != bytes || !all_within(own->centre, 3, longest) ||
        !in_range(own->reach, 0, longest))
        return false;
    if (!solid)
        return own->radius == 0 && own->thickness == 0;
    return in_range(own->radius, 0, longest) &&
           in_range(own->thickness, greater(least, own->radius), 2 * (own->reach + own->radius));
}

#endif
