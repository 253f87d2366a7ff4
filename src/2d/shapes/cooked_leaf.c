#include "cooked_leaf.h"

#include "chain.h"

// The segment is made where it was cooked and then placed, so no scale can rob it of its direction.
static void place_segment(const placement *place, shape2 *made)
{
    const point2 given = point_of(place->rotation), turn = point_scale(1 / point_length(given), given);
    const point2 centre =
        point_add(point_scale(place->scale, point_rotate(turn, point_of(made->base.centre))),
                  point_of(place->position));
    point_store(made->base.centre, centre);
    // The vertices make up for the rounding of the centre.
    const point2 rest = point_sub(centre, point_of(made->base.centre));
    made->base.reach = (float)((double)place->scale * made->base.reach + point_length(rest));
    for (uint32_t end = 0; end < 2; end++) {
        corner2 *corner = &made->chain.corners[end];
        seam2 *seam = &made->chain.seams[end];
        point_store(corner->vertex,
                    point_add(point_scale(place->scale, point_rotate(turn, point_of(corner->vertex))), rest));
        point_store(corner->normal, point_rotate(turn, point_of(corner->normal)));
        point_store(seam->limit, point_rotate(turn, point_of(seam->limit)));
        seam->overhang *= place->scale;
    }
}

static point2 cooked_point(const cooked_shape *cooked, uint32_t index)
{
    return point_of(cooked->points + 2 * (size_t)(index % cooked->point_count));
}

size_t abut2_cooked_leaf(const cooked_shape *cooked, uint32_t leaf, const placement *place, shape2 *made)
{
    ASSERT(cooked->kind == COOKED_CHAIN && leaf < cooked->item_count);
    const bool loop = cooked->item_count == cooked->point_count;
    const chain_span span = {
        {cooked_point(cooked, leaf), cooked_point(cooked, leaf + 1)},
        {cooked_point(cooked, leaf + cooked->point_count - 1), cooked_point(cooked, leaf + 2)},
        {loop || leaf > 0, loop || leaf + 1 < cooked->item_count}};
    abut2_fill_segment(&span, SEAM_OVERLAP * cooked->length_unit / place->scale, made);
    place_segment(place, made);
    return offsetof(shape2, chain) + sizeof made->chain;
}
