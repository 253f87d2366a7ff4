#include "stacks.h"
#include "kernels.h"
#include "packs.h"

enum {
    // Groups' plans in use, by their supports, for each that has been replaced and still takes room.
    PLANS_AN_UNUSED_ONE = 2
};

// What the marking finds out about a group.
typedef struct group_marks {
    uint32_t last_batch;
    bool recalls;  // its lanes are as they were last marked
    bool grounded; // something may stand on the ground
    bool changed;
} group_marks;

typedef struct marking {
    const stacks_view *view;
    group_marks *groups;
    uint32_t *previous; // by batch: the one before it in its group, or NONE
    bool *changed;      // by batch
} marking;

static bool has_dynamic_pairs(const batch *batch) { return batch->colour < DYNAMIC_COLOURS; }

static void mark_ground(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const marking *marking = context;
    const stacks_view *view = marking->view;
    for (uint32_t i = begin; i < end; i++)
        if (!has_dynamic_pairs(&view->schedule->batches.items[i]))
            marking->changed[i] = view->stacks->kernels->mark(view, &view->schedule->batches.items[i], false);
}

static void mark_dynamic_pairs(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const marking *marking = context;
    const stacks_view *view = marking->view;
    for (uint32_t i = begin; i < end; i++) {
        const batch *batch = &view->schedule->batches.items[i];
        const group_marks *group = &marking->groups[batch->group];
        if (has_dynamic_pairs(batch))
            marking->changed[i] = group->grounded && view->stacks->kernels->mark(view, batch, group->recalls);
    }
}

static bool has_marks(const stacks *stacks, const batch *batch)
{
    for (uint32_t lane = batch->first_lane; lane < batch->first_lane + batch->lanes; lane++)
        if (stacks->marks.items[lane] & MARK_POINTS)
            return true;
    return false;
}

// The other contacts of a group are marked only if something in it may stand on the ground.
static void mark_groups(const marking *marking, bool recalls)
{
    const stacks_view *view = marking->view;
    const schedule *schedule = view->schedule;
    for (uint32_t i = 0; i < schedule->group_count; i++) {
        const bool same =
            recalls && view->stacks->groups.items[i].revision == schedule->groups.items[i].revision;
        marking->groups[i] =
            (group_marks){NONE, .recalls = same, .changed = !same || view->stacks->groups.items[i].oblique};
    }
    abut_share(view->tasks, mark_ground, marking, schedule->batch_count, 1);
    for (uint32_t i = 0; i < schedule->batch_count; i++) {
        const batch *batch = &schedule->batches.items[i];
        group_marks *group = &marking->groups[batch->group];
        group->grounded = group->grounded || (!has_dynamic_pairs(batch) && has_marks(view->stacks, batch));
        marking->previous[i] = group->last_batch;
        group->last_batch = i;
    }
    abut_share(view->tasks, mark_dynamic_pairs, marking, schedule->batch_count, 1);
    for (uint32_t i = 0; i < schedule->batch_count; i++)
        marking->groups[schedule->batches.items[i].group].changed |= marking->changed[i];
}

static abut_status plan_group(const marking *marking, uint32_t index, scope scratch)
{
    const stacks_view *view = marking->view;
    const group_marks *own = &marking->groups[index];
    const group *group = &view->schedule->groups.items[index];
    view->stacks->groups.items[index] = (group_packs){.revision = own->grounded ? group->revision : 0};
    if (!own->grounded)
        return ABUT_OK;
    levels levels = {group, own->last_batch, .previous = marking->previous};
    TRY(abut_find_levels(view, &scratch, &levels));
    view->stacks->groups.items[index].oblique = levels.oblique;
    return abut_make_packs(view, &levels, scratch);
}

// Once the unused plans take too much of the room, all are made anew.
static abut_status plan_groups(const marking *marking, scope scratch)
{
    stacks *stacks = marking->view->stacks;
    const uint32_t count = marking->view->schedule->group_count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept += marking->groups[i].changed ? 0 : stacks->groups.items[i].support_count;
    const bool afresh = stacks->used.supports - kept > kept / PLANS_AN_UNUSED_ONE;
    if (afresh)
        stacks->used = (plan_sizes){0};
    for (uint32_t i = 0; i < count; i++)
        if (afresh || marking->groups[i].changed)
            TRY(plan_group(marking, i, scratch));
    return ABUT_OK;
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

abut_status abut_find_stacks(const stacks_view *view, scope scratch)
{
    stacks *stacks = view->stacks;
    const schedule *schedule = view->schedule;
    const bool was_marked = stacks->marked;
    float up[3];
    stacks->marked = false;
    if (view->params->tick.soft_stacks || schedule->solved_count < 2 ||
        !find_up(view->params->tick.gravity, view->env->dimension->axes, up))
        return ABUT_OK;
    const bool recalls = was_marked && same_bytes(up, stacks->up, sizeof up);
    memcpy(stacks->up, up, sizeof up);
    marking marking = {.view = view};
    TRY(RESERVE(view->env, stacks->marks, schedule->lane_limit));
    TRY(RESERVE(view->env, stacks->groups, schedule->group_count));
    TRY(TAKE(&scratch, marking.groups, schedule->group_count));
    TRY(TAKE(&scratch, marking.previous, schedule->batch_count));
    TRY(TAKE(&scratch, marking.changed, schedule->batch_count));
    mark_groups(&marking, recalls);
    TRY(plan_groups(&marking, scratch));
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
