// Queries take a const solver, so the trees must hold the bodies' new poses once the tick is over.
#include "find.h"
#include "proxies.h"

// A stray's loose box becomes empty, so that it moves in the next search.
static void hold_strays(const finder_view *view, proxy_block *block)
{
    finder *finder = view->finder;
    uint32_t strays[PROXY_BLOCK];
    loose_box boxes[PROXY_BLOCK];
    pad_block(block);
    for (uint32_t i = 0, count = view->kernels->find_strays(view, block, strays, boxes); i < count; i++) {
        abut_widen_proxy(&finder->trees[tree_of(finder->tags.items[strays[i]].state)],
                         finder->slots.items[strays[i]], &boxes[i]);
        finder->loose.items[strays[i]] = (loose_box){{TREE_NOWHERE}, {-TREE_NOWHERE}};
    }
    block->count = 0;
}

// At least how far a point within `radius` of the origin has moved along any axis. It goes at most twice as
// far as a unit rotation's numbers do, and a given rotation is nearly one.
INLINE float travel_of(const proxy *was, const double *position, const float *rotation, float radius,
                       size_t axes)
{
    float shift = 0, turn = 0;
    for (size_t axis = 0; axis < axes; axis++)
        shift = greater(shift, fabsf((float)(position[axis] - was->position[axis])));
    for (size_t i = 0; i < 2 * axes - 2; i++)
        turn += fabsf(rotation[i] - was->rotation[i]);
    return shift + 2.1f * radius * turn;
}

INLINE void take_results_in(const finder_view *view, size_t axes)
{
    const finder own = *view->finder;
    const bodies *bodies = view->bodies;
    const double *position = bodies->next->position.items;
    const float *rotation = bodies->next->field[FIELD_ROTATION].items, margin = box_margin(view->params);
    proxy_block block;
    block.count = 0;
    for (size_t row = 0, end = bodies->now->count; row < end;
         row++, position += axes, rotation += 2 * axes - 2) {
        if (!is_integrated(bodies->flags.items[row]))
            continue;
        const uint32_t index = row < own.by_row.count ? own.by_row.index.items[row]
                                                      : find_id(&own.by_id, bodies->now->id.items[row]);
        if (index == NONE || !(own.tags.items[index].state & PROXY_IN_TREE))
            continue;
        // A live proxy's loose box has that margin all round.
        const proxy_tag tag = own.tags.items[index];
        const bool is_held = tag.state & PROXY_LIVE &&
                             travel_of(&own.proxies.items[index], position, rotation,
                                       own.shapes.items[tag.shape & SHAPE_INDEX].outer_radius, axes) < margin;
        set_pose(&own.proxies.items[index], position, rotation, axes);
        if (is_held)
            continue;
        (void)stage_proxy(&block, index, &own.proxies.items[index], axes);
        if (block.count == PROXY_BLOCK)
            hold_strays(view, &block);
    }
    hold_strays(view, &block);
}

void abut_take_results(const finder_view *view)
{
    if (is_flat(view))
        take_results_in(view, 2);
    else
        take_results_in(view, 3);
}
