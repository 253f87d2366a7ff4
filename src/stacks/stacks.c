#include "stacks.h"
#include "kernels.h"
#include "packs.h"

typedef struct marking {
    const stacks_view *view;
    bool recalls;
    bool *changed; // by worker
} marking;

static bool has_dynamic_pairs(const batch *batch) { return batch->colour < DYNAMIC_COLOURS; }

static void mark_dynamic_pairs(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    const marking *marking = context;
    const stacks_view *view = marking->view;
    for (uint32_t i = begin; i < end; i++) {
        const batch *batch = &view->schedule->batches.items[i];
        if (has_dynamic_pairs(batch) && view->stacks->kernels->mark(view, batch, marking->recalls))
            marking->changed[worker] = true;
    }
}

// Marks the contacts that may be with the ground, and gives whether anything may stand on it.
static bool mark_ground(const stacks_view *view, bool *changed)
{
    const schedule *schedule = view->schedule;
    uint32_t marks = 0;
    for (const batch *batch = schedule->batches.items;
         batch < schedule->batches.items + schedule->batch_count; batch++) {
        if (has_dynamic_pairs(batch))
            continue;
        *changed |= view->stacks->kernels->mark(view, batch, false);
        for (uint32_t lane = batch->first_lane; lane < batch->first_lane + batch->lanes; lane++)
            marks |= view->stacks->marks.items[lane];
    }
    return marks != 0;
}

// False without gravity.
static bool find_up(const float gravity[3], uint32_t axes, float up[3])
{
    const float down[3] = {gravity[0], gravity[1], axes == 3 ? gravity[2] : 0}, square = dot(down, down);
    if (!(square >= FLT_MIN))
        return false;
    for (size_t i = 0; i < 3; i++)
        up[i] = -down[i] / sqrtf(square);
    return true;
}

abut_status abut_find_stacks(const stacks_view *view, bool same_schedule, scope scratch)
{
    stacks *stacks = view->stacks;
    const uint32_t planned = stacks->pack_count;
    float up[3];
    bool recalls = stacks->marked && same_schedule, changed[ABUT_MAX_WORKERS] = {false};
    stacks->marked = false;
    stacks->pack_count = 0;
    if (view->params->tick.soft_stacks || view->schedule->solved_count < 2 ||
        !find_up(view->params->tick.gravity, view->env->dimension->axes, up))
        return ABUT_OK;
    recalls &= same_bytes(up, stacks->up, sizeof up);
    memcpy(stacks->up, up, sizeof up);
    TRY(RESERVE(view->env, stacks->marks, view->schedule->lane_limit));
    if (!mark_ground(view, changed))
        return ABUT_OK;
    abut_share(view->tasks, mark_dynamic_pairs, &(marking){view, recalls, changed},
               view->schedule->batch_count, 1);
    for (uint32_t i = 0; i < view->tasks->workers; i++)
        recalls &= !changed[i];
    if (recalls) {
        stacks->pack_count = planned;
    } else {
        levels levels;
        TRY(abut_find_levels(view, &scratch, &levels));
        TRY(abut_make_packs(view, &levels, scratch));
    }
    stacks->marked = true;
    return ABUT_OK;
}

void abut_release_stacks(stacks *stacks)
{
    const environment *env = stacks->env;
    RELEASE(env, stacks->marks);
    RELEASE(env, stacks->groups);
    RELEASE(env, stacks->packs);
    RELEASE(env, stacks->tiers);
    RELEASE(env, stacks->supports);
    RELEASE(env, stacks->states);
    RELEASE(env, stacks->supported);
    RELEASE(env, stacks->body);
    RELEASE(env, stacks->stack_of);
    RELEASE(env, stacks->lower);
    RELEASE(env, stacks->contact_at[0]);
    RELEASE(env, stacks->contact_at[1]);
    RELEASE(env, stacks->own_share);
}
