// The levels are found from the ground up, in topological order (Kahn, 1962).
#include "levels.h"
#include "heaps.h"
#include "kernels.h"

static void list_lane(const stacks_view *view, uint32_t index, uint32_t lane, levels *levels)
{
    const schedule *schedule = view->schedule;
    const batch *batch = &schedule->batches.items[index];
    const group *group = levels->group;
    const uint32_t mark = view->stacks->marks.items[lane], upper = (mark & MARK_UPPER_B) != 0,
                   shift = lowest_bit(view->env->dimension->motion_floats);
    uint32_t body[2];
    for (size_t side = 0; side < 2; side++) {
        body[side] = schedule->lane_body[side].items[lane] >> shift;
        // The sweep takes a hub whole.
        if (batch->colour == ABUT_OVERFLOW_COLOUR) {
            const uint32_t row = view->contacts->head.items[schedule->lane_slot.items[lane]].row[side];
            body[side] = is_dynamic(view->bodies->flags.items[row])
                             ? schedule->solver_index.items[row] - group->first_body
                             : body[side];
        }
    }
    levels->oblique |= mark == MARK_OBLIQUE;
    levels->stances[levels->stance_count++] = (stance){.upper = body[upper],
                                                       .lower = body[!upper],
                                                       .lane = lane,
                                                       .batch = index,
                                                       .mark = (uint8_t)mark,
                                                       .on_ground = body[!upper] >= group->body_count};
}

static void list_batch(const stacks_view *view, uint32_t index, uint32_t *lanes, levels *levels)
{
    const batch *batch = &view->schedule->batches.items[index];
    const uint32_t *marks = view->stacks->marks.items;
    uint32_t count = 0;
    for (uint32_t lane = batch->first_lane, end = lane + batch->lanes; lane < end; lane++) {
        lanes[count] = lane;
        count += marks[lane] != 0;
    }
    for (uint32_t i = 0; i < count; i++)
        list_lane(view, index, lanes[i], levels);
}

typedef struct stance_keys {
    contact_keys contacts;
    const uint32_t *lane_slot;
    const stance *stances;
} stance_keys;

INLINE contact_key key_of_stance(const void *context, uint32_t index)
{
    const stance_keys *keys = context;
    return key_of_slot(&keys->contacts, keys->lane_slot[keys->stances[index].lane]);
}

static abut_status sort_stances(const stacks_view *view, stance *stances, uint32_t count, scope scratch)
{
    uint32_t *order = NULL, *room = NULL;
    stance *unsorted = NULL;
    TRY(TAKE(&scratch, order, count));
    TRY(TAKE(&scratch, room, (uint64_t)count * SORT_ROOM));
    TRY(TAKE(&scratch, unsorted, count));
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        unsorted[i] = stances[i];
    }
    const stance_keys keys = {keys_of(view->contacts, view->bodies), view->schedule->lane_slot.items,
                              unsorted};
    sort_by_key(&keys, key_of_stance, order, count, room);
    for (uint32_t i = 0; i < count; i++)
        stances[i] = unsorted[order[i]];
    return ABUT_OK;
}

typedef struct coloured_batch {
    uint32_t index, next; // the second is another of its colour in the list, or NONE
} coloured_batch;

// A body has one contact of each colour, so they are listed by colour, and those that overflow by key.
static abut_status list_stances(const stacks_view *view, levels *levels, scope *kept)
{
    const batch *batches = view->schedule->batches.items;
    uint32_t last[COLOUR_COUNT + 1], *lanes = NULL, coloured = 0, batch_count = 0, lane_count = 0;
    for (uint32_t i = levels->last_batch; i != NONE; i = levels->previous[i], batch_count++)
        lane_count += batches[i].lanes;
    TRY(TAKE(kept, levels->stances, lane_count));
    scope scratch = *kept;
    coloured_batch *list = NULL;
    TRY(TAKE(&scratch, list, batch_count));
    TRY(TAKE(&scratch, lanes, lane_count));
    memset(last, 0xff, sizeof last);
    for (uint32_t i = levels->last_batch, listed = 0; i != NONE; i = levels->previous[i], listed++) {
        list[listed] = (coloured_batch){i, last[batches[i].colour]};
        last[batches[i].colour] = listed;
    }
    for (uint32_t colour = 0; colour <= COLOUR_COUNT; colour++) {
        coloured = levels->stance_count;
        for (uint32_t i = last[colour]; i != NONE; i = list[i].next)
            list_batch(view, list[i].index, lanes, levels);
    }
    return sort_stances(view, levels->stances + coloured, levels->stance_count - coloured, scratch);
}

static void add_support(stance *stance, standing_body *upper, uint32_t level, uint32_t axes)
{
    stance->supports = true;
    upper->supports++;
    upper->level = level > upper->level ? level : upper->level;
    upper->points = (uint8_t)at_most(upper->points + (stance->mark & (uint32_t)MARK_POINTS), axes);
    upper->slips |= (stance->mark & MARK_SLIPS) != 0;
}

// Decides the stances on a body whose own are all decided, and appends the bodies that this completes.
static uint32_t pass_up(const levels *levels, uint32_t index, uint32_t axes, uint32_t *ready, uint32_t count)
{
    standing_body *bodies = levels->bodies, *lower = &bodies[index];
    lower->carries = lower->points >= axes && !lower->slips && lower->first;
    for (uint32_t i = lower->first; i; i = levels->stances[i - 1].next) {
        stance *stance = &levels->stances[i - 1];
        standing_body *upper = &bodies[stance->upper];
        if (lower->carries) {
            add_support(stance, upper, lower->level + 1, axes);
            const uint32_t root = stack_root(bodies, index);
            bodies[stack_root(bodies, stance->upper)].stack = root;
        }
        ready[count] = stance->upper;
        count += --upper->waiting == 0;
    }
    return count;
}

abut_status abut_find_levels(const stacks_view *view, scope *scratch, levels *levels)
{
    const uint32_t body_count = levels->group->body_count, axes = view->env->dimension->axes;
    TRY(TAKE_ZEROED(scratch, levels->bodies, body_count));
    TRY(list_stances(view, levels, scratch));
    if (levels->oblique)
        TRY(abut_drop_heaps(view, levels, *scratch));
    standing_body *bodies = levels->bodies;
    for (uint32_t i = 0; i < levels->stance_count; i++) {
        stance *stance = &levels->stances[i];
        if (stance->on_ground) {
            add_support(stance, &bodies[stance->upper], 1, axes);
        } else {
            stance->next = bodies[stance->lower].first;
            bodies[stance->lower].first = i + 1;
            bodies[stance->upper].waiting++;
        }
    }

    scope own = *scratch;
    uint32_t *ready = NULL, count = 0;
    TRY(TAKE(&own, ready, body_count));
    for (uint32_t i = 0; i < body_count; i++) {
        bodies[i].stack = ready[count] = i;
        count += (bodies[i].first != 0) & (bodies[i].waiting == 0);
    }
    for (uint32_t i = 0; i < count; i++)
        count = pass_up(levels, ready[i], axes, ready, count);
    return ABUT_OK;
}
