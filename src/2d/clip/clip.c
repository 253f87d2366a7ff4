// Picks the clipper for a bundle's kinds of shape.
#include "pairs.h"

// Segments have no inside, so two of them never push each other.
static void never_meet(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const wide none = wide_splat(NO_POINT);
    *manifold = (wide_manifold2){.normal = pair->tie, .separation = {none, none}, .gap = none};
}

typedef void clipper2(const wide_pair2 *pair, wide_manifold2 *manifold);

#define ROW(a, b) [PAIR_KIND(SHAPE2_##a, SHAPE2_##b)]

static clipper2 *const clippers[SHAPE_PAIR_KINDS] = {
    ROW(CIRCLE, CIRCLE) = KERNEL(abut2_clip_circles),

    ROW(CAPSULE, CIRCLE) = KERNEL(abut2_clip_polygon_circle),
    ROW(CAPSULE, CAPSULE) = KERNEL(abut2_clip_polygons),

    ROW(BOX, CIRCLE) = KERNEL(abut2_clip_polygon_circle),
    ROW(BOX, CAPSULE) = KERNEL(abut2_clip_polygons),
    ROW(BOX, BOX) = KERNEL(abut2_clip_boxes),

    ROW(POLYGON, CIRCLE) = KERNEL(abut2_clip_polygon_circle),
    ROW(POLYGON, CAPSULE) = KERNEL(abut2_clip_polygons),
    ROW(POLYGON, BOX) = KERNEL(abut2_clip_polygons),
    ROW(POLYGON, POLYGON) = KERNEL(abut2_clip_polygons),

    ROW(SEGMENT, CIRCLE) = KERNEL(abut2_clip_polygon_circle),
    ROW(SEGMENT, CAPSULE) = KERNEL(abut2_clip_polygons),
    ROW(SEGMENT, BOX) = KERNEL(abut2_clip_polygons),
    ROW(SEGMENT, POLYGON) = KERNEL(abut2_clip_polygons),
    ROW(SEGMENT, SEGMENT) = never_meet,

    ROW(CHAIN, CIRCLE) = KERNEL(abut2_clip_chain_circle),
    ROW(CHAIN, CAPSULE) = KERNEL(abut2_clip_chain_polygon),
    ROW(CHAIN, BOX) = KERNEL(abut2_clip_chain_polygon),
    ROW(CHAIN, POLYGON) = KERNEL(abut2_clip_chain_polygon),
    ROW(CHAIN, SEGMENT) = never_meet,
    ROW(CHAIN, CHAIN) = never_meet,
};
_Static_assert(SHAPE2_KINDS == 6, "a new kind needs a row with itself and with each earlier kind");

void KERNEL(abut2_clip)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const uint32_t a = pair->a[0]->kind, b = pair->b[0]->kind;
    ASSERT(b <= a && a < SHAPE2_KINDS);
    clippers[pair_kind(a, b)](pair, manifold);
}
