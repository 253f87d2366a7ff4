#include "joint_plan.h"
#include "bodies/islands.h"
#include "tuning/joints.h"

enum {
    MASKED_COLOURS = 32,
    BATCH_KINDS = 2 * JOINT_CLASS_COUNT
};

// The colours that a dynamic body's joints have: a bit for each of the first, and then a count.
typedef struct body_colours {
    uint32_t mask, beyond;
} body_colours;

INLINE contact_key key_of_joint(const void *table, uint32_t index)
{
    return (contact_key){{((const joint *)table)[index].input.id, 0}, {0}};
}

// The first that both bodies lack.
static uint32_t take_colour(body_colours *a, body_colours *b)
{
    const uint32_t used = a->mask | b->mask, open = ~used;
    if (used == UINT32_MAX) {
        a->beyond = b->beyond = 1 + (a->beyond > b->beyond ? a->beyond : b->beyond);
        return MASKED_COLOURS - 1 + a->beyond;
    }
    a->mask |= open & (0 - open);
    b->mask |= open & (0 - open);
    return lowest_bit(open);
}

// Gives how many colours there are. A joint that is never solved gets NONE.
static abut_status find_colours(const joint_plan_view *view, uint32_t *colour, uint32_t *colour_count,
                                scope scratch)
{
    const joint *table = view->joints->table.all.items;
    const uint32_t *flags = view->bodies->flags.items;
    uint32_t *order = NULL, *room = NULL, count = 0;
    body_colours *used = NULL;
    TRY(TAKE(&scratch, order, view->joints->table.count));
    TRY(TAKE(&scratch, room, (uint64_t)view->joints->table.count * SORT_ROOM));
    TRY(TAKE_ZEROED(&scratch, used, view->bodies->now->count));
    for (uint32_t index = 0; index < view->joints->table.count; index++) {
        const joint *own = &table[index];
        colour[index] = NONE;
        order[count] = index;
        count += !own->fault && (is_dynamic(flags[own->row[0]]) || is_dynamic(flags[own->row[1]]));
    }
    sort_by_key(table, key_of_joint, order, count, room);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *row = table[order[i]].row;
        body_colours none = {0};
        const uint32_t own = take_colour(is_dynamic(flags[row[0]]) ? &used[row[0]] : &none,
                                         is_dynamic(flags[row[1]]) ? &used[row[1]] : &none);
        colour[order[i]] = own;
        *colour_count = own < *colour_count ? *colour_count : own + 1;
    }
    return ABUT_OK;
}

// Connected joints and their dynamic bodies, counted at the root of those.
typedef struct linkage {
    uint32_t joints, bodies;
} linkage;

static abut_status find_nets(const joint_plan_view *view, const uint32_t *colour, bool *in_net, scope scratch)
{
    const joint_list *table = &view->joints->table;
    const uint32_t *flags = view->bodies->flags.items, rows = view->bodies->now->count;
    uint32_t *root = NULL;
    linkage *sizes = NULL;
    TRY(TAKE(&scratch, root, rows));
    TRY(TAKE(&scratch, sizes, rows));
    for (uint32_t row = 0; row < rows; row++) {
        root[row] = row;
        sizes[row] = (linkage){0, 1};
    }
    for (uint32_t index = 0; index < table->count; index++) {
        if (colour[index] == NONE)
            continue;
        const uint32_t *row = table->all.items[index].row, a = root_of(root, row[!is_dynamic(flags[row[0]])]),
                       b = root_of(root, row[is_dynamic(flags[row[1]])]), low = a < b ? a : b,
                       high = a ^ b ^ low;
        sizes[low].joints += 1 + (a != b ? sizes[high].joints : 0);
        sizes[low].bodies += a != b ? sizes[high].bodies : 0;
        root[high] = low;
    }
    for (uint32_t index = 0; index < table->count; index++) {
        const uint32_t *row = table->all.items[index].row;
        const linkage own = sizes[root_of(root, row[!is_dynamic(flags[row[0]])])];
        in_net[index] = own.joints > LARGEST_LINKAGE && 2 * own.joints >= 3 * own.bodies;
    }
    return ABUT_OK;
}

static uint32_t key_of_batch(const coloured_joint *own)
{
    return own->colour * BATCH_KINDS + 2 * own->joint_class + own->in_net;
}

static abut_status colour_joints(const joint_plan_view *view, scope scratch)
{
    const joint_list *table = &view->joints->table;
    uint32_t *colour = NULL, *start = NULL, colour_count = 0, count = 0;
    bool *in_net = NULL;
    coloured_joint *listed = NULL;
    TRY(RESERVE(view->joints->env, view->plan->joints, table->count));
    TRY(TAKE(&scratch, colour, table->count));
    TRY(TAKE(&scratch, in_net, table->count));
    TRY(find_colours(view, colour, &colour_count, scratch));
    TRY(find_nets(view, colour, in_net, scratch));
    TRY(TAKE(&scratch, listed, table->count));
    TRY(TAKE_ZEROED(&scratch, start, (uint64_t)colour_count * BATCH_KINDS));
    for (uint32_t index = 0; index < table->count; index++) {
        const joint *own = &table->all.items[index];
        if (colour[index] == NONE)
            continue;
        listed[count] = (coloured_joint){
            index, {own->row[0], own->row[1]}, colour[index], own->joint_class, in_net[index]};
        start[key_of_batch(&listed[count++])]++;
    }
    sum_sizes(start, (size_t)colour_count * BATCH_KINDS);
    for (uint32_t i = 0; i < count; i++)
        view->plan->joints.items[start[key_of_batch(&listed[i])]++] = listed[i];
    view->plan->count = count;
    return ABUT_OK;
}

// Lists the joints that are awake by group, and otherwise as they are. Leaves in `end` where each group's
// end.
static abut_status sort_by_group(const joint_plan_view *view, uint32_t *sorted, uint32_t *end, scope scratch)
{
    const schedule *schedule = view->schedule;
    const joint_plan *plan = view->plan;
    const uint32_t *flags = view->bodies->flags.items;
    uint32_t *group_of = NULL, *own_group = NULL;
    TRY(TAKE(&scratch, group_of, view->bodies->now->count));
    TRY(TAKE(&scratch, own_group, plan->count));
    for (uint32_t index = 0; index < schedule->group_count; index++) {
        const group *own = &schedule->groups.items[index];
        for (uint32_t body = own->first_body; body < own->first_body + own->body_count; body++)
            group_of[schedule->body_row.items[body]] = index;
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        const uint32_t *rows = plan->joints.items[i].row, row = rows[!is_dynamic(flags[rows[0]])];
        ASSERT(!is_dynamic(flags[rows[1]]) || is_awake(flags[rows[1]]) == is_awake(flags[row]));
        own_group[i] = is_awake(flags[row]) ? group_of[row] : NONE;
        if (own_group[i] != NONE)
            end[own_group[i]]++;
    }
    sum_sizes(end, schedule->group_count);
    for (uint32_t i = 0; i < plan->count; i++)
        if (own_group[i] != NONE)
            sorted[end[own_group[i]]++] = i;
    return ABUT_OK;
}

static abut_status add_batch(const joint_plan_view *view, uint32_t group_index, const uint32_t *listed,
                             uint32_t count)
{
    const environment *env = view->joints->env;
    const schedule *schedule = view->schedule;
    joint_plan *plan = view->plan;
    group_joints *own = &plan->groups.items[group_index];
    const coloured_joint *first = &plan->joints.items[listed[0]];
    const uint32_t width = schedule->kernels->lanes, lanes = (count + width - 1) / width * width,
                   first_lane = own->first_lane + own->lane_count,
                   first_body = schedule->groups.items[group_index].first_body;
    TRY(RESERVE(env, plan->batches, own->first_batch + own->batch_count + 1));
    TRY(RESERVE(env, plan->lane_joint, (uint64_t)first_lane + lanes));
    TRY(RESERVE(env, plan->lane_body[0], (uint64_t)first_lane + lanes));
    TRY(RESERVE(env, plan->lane_body[1], (uint64_t)first_lane + lanes));
    plan->batches.items[own->first_batch + own->batch_count++] =
        (joint_batch){own->floats, first_lane, count, first->colour, first->joint_class, first->in_net};
    own->iterates |= !first->in_net;
    own->floats += whole_bundles((size_t)lanes * view->bundle_floats(first->joint_class));
    own->lane_count += lanes;
    for (uint32_t i = 0; i < lanes; i++) {
        const coloured_joint *entry = &plan->joints.items[listed[at_most(i, count - 1)]];
        plan->lane_joint.items[first_lane + i] = entry->index;
        for (size_t side = 0; side < 2; side++)
            plan->lane_body[side].items[first_lane + i] =
                i < count && is_dynamic(view->bodies->flags.items[entry->row[side]])
                    ? schedule->solver_index.items[entry->row[side]] - first_body
                    : NONE;
    }
    return ABUT_OK;
}

static abut_status fill_lanes(const joint_plan_view *view, scope scratch)
{
    joint_plan *plan = view->plan;
    const uint32_t group_count = view->schedule->group_count;
    uint32_t *sorted = NULL, *end = NULL, at = 0;
    TRY(TAKE(&scratch, sorted, plan->count));
    TRY(TAKE_ZEROED(&scratch, end, group_count));
    TRY(sort_by_group(view, sorted, end, scratch));
    TRY(RESERVE(view->joints->env, plan->groups, group_count));
    group_joints before = {0};
    for (uint32_t index = 0; index < group_count; before = plan->groups.items[index++]) {
        plan->groups.items[index] = (group_joints){.first_batch = before.first_batch + before.batch_count,
                                                   .first_lane = before.first_lane + before.lane_count};
        for (uint32_t first = at; first < end[index]; first = at) {
            while (at < end[index] && key_of_batch(&plan->joints.items[sorted[at]]) ==
                                          key_of_batch(&plan->joints.items[sorted[first]]))
                at++;
            TRY(add_batch(view, index, sorted + first, at - first));
        }
    }
    plan->solved_count = at;
    return ABUT_OK;
}

abut_status abut_plan_joints(const joint_plan_view *view, scope scratch)
{
    joint_plan *plan = view->plan;
    if (plan->has_colours && plan->has_lanes)
        return ABUT_OK;
    plan->solved_count = 0;
    plan->has_lanes = false;
    if (view->joints->table.count == 0)
        return ABUT_OK;
    if (!plan->has_colours)
        TRY(colour_joints(view, scratch));
    plan->has_colours = true;
    TRY(fill_lanes(view, scratch));
    plan->has_lanes = true;
    return ABUT_OK;
}

void abut_release_joint_plan(joint_plan *plan, const environment *env)
{
    RELEASE(env, plan->joints);
    RELEASE(env, plan->groups);
    RELEASE(env, plan->batches);
    RELEASE(env, plan->lane_joint);
    RELEASE(env, plan->lane_body[0]);
    RELEASE(env, plan->lane_body[1]);
    *plan = (joint_plan){0};
}
