// Picks the clipper for a bundle's kinds of shape.
#include "pairs.h"

// Segments have no inside, so two of them never push each other.
static void never_meet(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const wide none = wide_splat(NO_POINT);
    *manifold = (wide_manifold2){.normal = pair->tie, .separation = {none, none}, .gap = none};
}

void KERNEL(abut2_clip)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const shape2_kind a = (shape2_kind)pair->a[0]->kind, b = (shape2_kind)pair->b[0]->kind;
    if (a == SHAPE2_BOX && b == SHAPE2_BOX)
        KERNEL(abut2_clip_boxes)(pair, manifold);
    else if (b >= SHAPE2_SEGMENT)
        never_meet(pair, manifold);
    else if (a == SHAPE2_CHAIN && b == SHAPE2_CIRCLE)
        KERNEL(abut2_clip_chain_circle)(pair, manifold);
    else if (a == SHAPE2_CHAIN)
        KERNEL(abut2_clip_chain_polygon)(pair, manifold);
    else if (a == SHAPE2_CIRCLE)
        KERNEL(abut2_clip_circles)(pair, manifold);
    else if (b == SHAPE2_CIRCLE)
        KERNEL(abut2_clip_polygon_circle)(pair, manifold);
    else
        KERNEL(abut2_clip_polygons)(pair, manifold);
}
