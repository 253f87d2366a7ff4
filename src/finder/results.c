// Queries take a const solver, so the trees must hold the bodies' new poses once the tick is over.
#include "atomics.h"
#include "cpu.h"
#include "find.h"
#include "proxies.h"
#include "tuning/finder.h"

typedef struct result_job {
    const finder_view *view;
    atomic_bool *widening; // a lock on the trees, whose boxes come out the same in any order
} result_job;

// A stray's loose box becomes empty, so that it moves in the next search.
static void hold_strays(const result_job *job, proxy_block *block)
{
    const finder_view *view = job->view;
    finder *finder = view->finder;
    uint32_t strays[PROXY_BLOCK];
    loose_box boxes[PROXY_BLOCK];
    pad_block(block);
    const uint32_t count = view->kernels->find_strays(view, block, strays, boxes);
    block->count = 0;
    if (count == 0)
        return;
    for (uint32_t turn = 0; atomic_exchange_explicit(job->widening, true, memory_order_acquire); turn++)
        abut_cpu_wait(turn);
    for (uint32_t i = 0; i < count; i++) {
        abut_widen_proxy(&finder->trees[tree_of(finder->tags.items[strays[i]].state)],
                         finder->slots.items[strays[i]], &boxes[i]);
        finder->loose.items[strays[i]] = (loose_box){{TREE_NOWHERE}, {-TREE_NOWHERE}};
    }
    atomic_store_explicit(job->widening, false, memory_order_release);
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

INLINE void take_results_in(const result_job *job, size_t begin, size_t end, size_t axes)
{
    const finder_view *view = job->view;
    const finder own = *view->finder;
    const bodies *bodies = view->bodies;
    const double *position = bodies->next->position.items + begin * axes;
    const float *rotation = bodies->next->field[FIELD_ROTATION].items + begin * (2 * axes - 2),
                margin = box_margin(view->params);
    proxy_block block;
    block.count = 0;
    for (size_t row = begin; row < end; row++, position += axes, rotation += 2 * axes - 2) {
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
            hold_strays(job, &block);
    }
    hold_strays(job, &block);
}

static void take_some_results(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const result_job *job = context;
    if (is_flat(job->view))
        take_results_in(job, begin, end, 2);
    else
        take_results_in(job, begin, end, 3);
}

void abut_take_results(const finder_view *view)
{
    if (view->bodies->now->count == 0)
        return;
    atomic_bool widening = false;
    abut_share(view->tasks, take_some_results, &(result_job){view, &widening}, view->bodies->now->count,
               RESULTS_A_TASK);
}
