// A composite as the table holds it: this header, and then its cooked bytes or its children and their tree.
#ifndef ABUT_SHAPES_COMPOSITE_H
#define ABUT_SHAPES_COMPOSITE_H

#include "cooked.h"
#include "shape.h"
#include "tuning/physics.h"

#include <math.h>

typedef struct compound_child {
    boxed_shape boxed; // in the compound's frame
    uint32_t first_leaf, entry, surface;
    placement where;
} compound_child;

typedef struct composite {
    shape base; // its centre is that of `bounds`, its reach covers the leaves' radii, and its radius is 0
    tree tree;  // a compound's has one child under each box
    const compound_child *children;
    uint32_t child_count; // 0 for a cooked shape
    uint32_t leaf_count;
    item_box bounds;
    float rounding; // the most by which single precision can misplace a leaf within it
    uint32_t most_surface;
    uint32_t nesting;              // the compounds on the longest way down to a leaf, itself included
    float least_scale, most_scale; // of its leaves
    cooked_shape cooked;
    shape_mass mass;
    size_t bytes; // of its allocation
} composite;

enum {
    COMPOSITE_HEADER_BYTES = (sizeof(composite) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE
};

static inline uint32_t link_count(uint32_t link) { return link & ((1U << TREE_RUN_BITS) - 1); }

static inline bool is_composite(const shape *any) { return any->kind == COMPOSITE_KIND; }

static inline const composite *as_composite(const shape *base)
{
    ASSERT(is_composite(base));
    return (const composite *)base;
}

static inline bool is_cooked(const shape *any)
{
    return is_composite(any) && as_composite(any)->child_count == 0;
}
static inline uint32_t leaf_count_of(const shape *any)
{
    return is_composite(any) ? as_composite(any)->leaf_count : 1;
}

static inline const compound_child *child_with(const composite *whole, uint32_t leaf)
{
    if (whole->leaf_count == whole->child_count)
        return &whole->children[leaf];
    const compound_child *first = whole->children;
    for (uint32_t count = whole->child_count; count > 1; count -= count / 2)
        first += first[count / 2].first_leaf <= leaf ? count / 2 : 0;
    return first;
}

INLINE void box_composite(const composite *whole, boxed_shape *boxed)
{
    *boxed = (boxed_shape){.shape = &whole->base, .own = no_transform()};
    for (uint32_t i = 0; i < 3; i++) {
        boxed->middle[i] = whole->base.centre[i];
        boxed->half[i] = (whole->bounds.upper[i] - whole->bounds.lower[i]) / 2;
    }
}

// A bound on the error in working out, in single precision, where a point within this size has moved to.
INLINE float rounding_at(float size) { return ROUNDINGS_A_MOVE * FLT_EPSILON * size; }

// At least the distance from the body's origin to any point of the shape.
INLINE float size_of_shape(const shape *any)
{
    return fabsf(any->centre[0]) + fabsf(any->centre[1]) + fabsf(any->centre[2]) + any->reach + any->radius;
}

INLINE float rounding_of(const shape *any)
{
    return is_composite(any) ? as_composite(any)->rounding : rounding_at(size_of_shape(any));
}

// The box around any turned shape, from its body's origin. A large compound's is that of its tree's top.
void abut_shape_bounds(const shape_geometry *geometry, uint32_t axes, const shape *any,
                       const float rotation[4], float lower[3], float upper[3]);

#endif
