#include "packs.h"
#include "kernels.h"
#include "schedule/work.h"
#include "tuning/stacks.h"

enum {
    // Stacks are packed until they have this many bodies: enough to fill the lanes of most levels.
    PACK_BODIES = 512
};

// What is known of a stack while it is packed.
typedef struct stack_size {
    uint32_t bodies, levels;
    uint32_t first_level; // of its pack, counted through the group's packs
} stack_size;

typedef struct packer {
    const stacks_view *view;
    const levels *levels;
    uint32_t lanes;
    uint32_t *place; // by solver body: its lane of the tiers; before that, the stack that it names, or NONE
    plan_sizes used;
} packer;

// The stacked bodies of one group, by id.
typedef struct members {
    uint32_t *body, *stack; // its stacks are counted from 0
    uint32_t count, stack_count;
    stack_size *sizes;
} members;

INLINE contact_key key_of_body(const void *context, uint32_t body)
{
    const packer *packer = context;
    const uint32_t row = packer->view->schedule->body_row.items[packer->levels->group->first_body + body];
    return (contact_key){{packer->view->bodies->last->id.items[row], 0}, {0, 0}};
}

static abut_status list_members(const packer *packer, scope *scratch, members *members)
{
    const group *group = packer->levels->group;
    standing_body *bodies = packer->levels->bodies;
    uint32_t *room = NULL, count = 0;
    *members = (struct members){0};
    TRY(TAKE(scratch, members->body, group->body_count));
    for (uint32_t body = 0; body < group->body_count; body++) {
        packer->place[body] = NONE;
        members->body[count] = body;
        count += is_stacked(&bodies[body]);
    }
    members->count = count;
    TRY(TAKE(scratch, members->stack, count));
    TRY(TAKE(scratch, members->sizes, count));
    TRY(TAKE(scratch, room, (uint64_t)count * SORT_ROOM));
    sort_by_key(packer, key_of_body, members->body, count, room);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t level = bodies[members->body[i]].level;
        uint32_t *stack = &packer->place[stack_root(bodies, members->body[i])];
        if (*stack == NONE)
            members->sizes[ *stack = members->stack_count++] = (stack_size){0};
        stack_size *size = &members->sizes[members->stack[i] = *stack];
        size->bodies++;
        size->levels = level > size->levels ? level : size->levels;
    }
    return ABUT_OK;
}

// Appends the group's packs, with the number of their levels in place of that of their tiers. Gives the sum.
static uint32_t add_packs(packer *packer, const members *members)
{
    pack *packs = packer->view->stacks->packs.items;
    uint32_t filled = PACK_BODIES, first_level = 0, level_count = 0;
    for (uint32_t i = 0; i < members->stack_count; i++) {
        stack_size *size = &members->sizes[i];
        if (filled >= PACK_BODIES) {
            packs[packer->used.packs++] = (pack){.first_stack = packer->used.stacks + i};
            first_level = level_count;
            filled = 0;
        }
        pack *pack = &packs[packer->used.packs - 1];
        pack->stack_count++;
        pack->tier_count = size->levels > pack->tier_count ? size->levels : pack->tier_count;
        size->first_level = first_level;
        level_count = first_level + pack->tier_count;
        filled += size->bodies;
    }
    return level_count;
}

static uint32_t level_of(const packer *packer, const members *members, uint32_t index)
{
    return members->sizes[members->stack[index]].first_level +
           packer->levels->bodies[members->body[index]].level - 1;
}

// Gives each level its tiers, and turns its size into its first lane.
static void add_tiers(packer *packer, uint32_t first_pack, uint32_t *sizes)
{
    for (uint32_t i = first_pack; i < packer->used.packs; i++) {
        pack *pack = &packer->view->stacks->packs.items[i];
        pack->first_tier = packer->used.tiers;
        for (const uint32_t *end = sizes + pack->tier_count; sizes < end; sizes++) {
            const uint32_t size = *sizes;
            *sizes = packer->used.tiers * packer->lanes;
            packer->used.tiers += (size + packer->lanes - 1) >> lowest_bit(packer->lanes);
        }
        pack->tier_count = packer->used.tiers - pack->first_tier;
    }
}

static void place_members(const packer *packer, const members *members, uint32_t *next_lane)
{
    stacks *stacks = packer->view->stacks;
    const dimension *dimension = packer->view->env->dimension;
    for (uint32_t i = 0; i < members->count; i++) {
        const uint32_t body = members->body[i], at = next_lane[level_of(packer, members, i)]++,
                       lane = at & (packer->lanes - 1);
        standing_body *own = &packer->levels->bodies[body];
        tier *tier = &stacks->tiers.items[at >> lowest_bit(packer->lanes)];
        for (uint32_t filled = at; filled < at + (lane ? 1 : packer->lanes); filled++) {
            stacks->body.items[filled] = body * dimension->motion_floats;
            stacks->stack_of.items[filled] = packer->used.stacks + members->stack[i];
        }
        if (lane == 0)
            *tier = (struct tier){0};
        tier->lanes |= (uint16_t)(1U << lane);
        const stack_size *size = &members->sizes[members->stack[i]];
        tier->narrow |=
            (uint16_t)((uint32_t)(size->bodies <= PREDICTED_BODIES + PREDICTED_WIDTH * size->levels) << lane);
        tier->support_count = own->supports > tier->support_count ? own->supports : tier->support_count;
        own->supports = 0;
        packer->place[body] = at;
    }
}

// Gives the tiers their supports, and the packs their room.
static void measure_packs(packer *packer, group_packs *group)
{
    stacks *stacks = packer->view->stacks;
    for (uint32_t i = group->first; i < group->first + group->count; i++) {
        pack *pack = &stacks->packs.items[i];
        pack->first_float = group->floats;
        for (tier *tier = stacks->tiers.items + pack->first_tier, *end = tier + pack->tier_count; tier < end;
             tier++) {
            tier->first_support = packer->used.supports;
            packer->used.supports += tier->support_count;
            group->floats +=
                packer->lanes * (stacks->kernels->tier_floats +
                                 (uint64_t)tier->support_count * stacks->kernels->support_floats);
        }
    }
}

static abut_status pack_group(packer *packer, group_packs *group, scope scratch)
{
    const stacks_view *view = packer->view;
    stacks *stacks = view->stacks;
    members members;
    uint32_t *sizes = NULL;
    TRY(list_members(packer, &scratch, &members));
    TRY(RESERVE(view->env, stacks->packs, packer->used.packs + members.count / PACK_BODIES + 1));
    group->first = packer->used.packs;
    const uint32_t level_count = add_packs(packer, &members);
    group->count = packer->used.packs - group->first;
    TRY(TAKE_ZEROED(&scratch, sizes, level_count));
    for (uint32_t i = 0; i < members.count; i++)
        sizes[level_of(packer, &members, i)]++;
    add_tiers(packer, group->first, sizes);
    TRY(RESERVE(view->env, stacks->tiers, packer->used.tiers));
    TRY(RESERVE(view->env, stacks->body, (uint64_t)packer->used.tiers * packer->lanes));
    TRY(RESERVE(view->env, stacks->stack_of, (uint64_t)packer->used.tiers * packer->lanes));
    place_members(packer, &members, sizes);
    measure_packs(packer, group);
    packer->used.stacks += members.stack_count;
    return ABUT_OK;
}

static void place_support(const packer *packer, const stance *stance)
{
    stacks *stacks = packer->view->stacks;
    const schedule *schedule = packer->view->schedule;
    const batch *batch = &schedule->batches.items[stance->batch];
    const uint32_t place = packer->place[stance->upper], tier = place >> lowest_bit(packer->lanes),
                   lane = place & (packer->lanes - 1),
                   index = stacks->tiers.items[tier].first_support +
                           packer->levels->bodies[stance->upper].supports++;
    const size_t at = (size_t)index * packer->lanes + lane, offset = stance->lane - batch->first_lane,
                 inside = offset & (batch->width - 1);
    for (size_t i = PIECE_FRONT; i <= PIECE_BACK; i++)
        stacks->contact_at[i].items[at] =
            (size_t)batch->first_float[i] + inside +
            (offset - inside) * schedule->kernels->lane_floats[batch->contact_class][i];
    stacks->lower.items[at] = stance->lower * packer->view->env->dimension->motion_floats;
    support *support = &stacks->supports.items[index];
    const bool patch = batch->contact_class != CLASS_POINT && batch->contact_class != CLASS_POINT_IMPACT;
    support->lanes |= (uint16_t)(1U << lane);
    support->upper_b |= (uint16_t)((uint32_t)((stance->mark & MARK_UPPER_B) != 0) << lane);
    support->dynamic |= (uint16_t)((uint32_t)!stance->on_ground << lane);
    support->patch |= (uint16_t)((uint32_t)patch << lane);
    support->scalar |= (uint16_t)((uint32_t)(batch->width != packer->lanes) << lane);
    stacks->supported.items[stance->lane] =
        2 * stacks->stack_of.items[place] + 2 + ((stance->mark & MARK_UPPER_B) != 0);
    if (stance->mark & MARK_MOVING)
        stacks->tiers.items[tier].moving |= (uint16_t)(1U << lane);
}

static void fill_empty_lanes(const packer *packer, size_t index)
{
    stacks *stacks = packer->view->stacks;
    const uint32_t lanes = stacks->supports.items[index].lanes;
    const size_t first = index * packer->lanes, model = first + lowest_bit(lanes);
    for (uint32_t empty = ~lanes & ((1U << packer->lanes) - 1); empty; empty &= empty - 1) {
        const size_t at = first + lowest_bit(empty);
        stacks->lower.items[at] = stacks->lower.items[model];
        for (size_t i = 0; i < 2; i++)
            stacks->contact_at[i].items[at] = stacks->contact_at[i].items[model];
    }
}

// The first plan has nothing to keep.
#define RESERVE_PLANS(array, count) \
    (stacks->used.supports ? RESERVE(view->env, array, count) : RESERVE_BLANK(view->env, array, count))

static abut_status clear_supports(const packer *packer)
{
    const stacks_view *view = packer->view;
    stacks *stacks = view->stacks;
    const plan_sizes before = stacks->used, after = packer->used;
    const uint64_t lanes = (uint64_t)after.supports * packer->lanes;
    TRY(RESERVE(view->env, stacks->states, after.stacks));
    TRY(RESERVE_PLANS(stacks->supports, after.supports));
    TRY(RESERVE_PLANS(stacks->lower, lanes));
    TRY(RESERVE_PLANS(stacks->contact_at[0], lanes));
    TRY(RESERVE_PLANS(stacks->contact_at[1], lanes));
    TRY(RESERVE_PLANS(stacks->supported, view->schedule->lane_limit));
    for (uint32_t i = packer->levels->last_batch; i != NONE; i = packer->levels->previous[i]) {
        const batch *batch = &view->schedule->batches.items[i];
        memset(stacks->supported.items + batch->first_lane, 0, batch->lanes * sizeof(uint32_t));
    }
    for (size_t i = before.stacks; i < after.stacks; i++)
        atomic_init(&stacks->states.items[i].unsettled, false);
    memset(stacks->supports.items + before.supports, 0, (after.supports - before.supports) * sizeof(support));
    return ABUT_OK;
}

abut_status abut_make_packs(const stacks_view *view, const levels *levels, scope scratch)
{
    stacks *stacks = view->stacks;
    group_packs *group = &stacks->groups.items[levels->group - view->schedule->groups.items];
    packer packer = {view, levels, .lanes = view->schedule->kernels->lanes, .used = stacks->used};
    TRY(TAKE(&scratch, packer.place, levels->group->body_count));
    TRY(pack_group(&packer, group, scratch));
    if (group->count == 0)
        return ABUT_OK;

    TRY(clear_supports(&packer));
    for (const stance *stance = levels->stances; stance < levels->stances + levels->stance_count; stance++)
        if (stance->supports && is_stacked(&levels->bodies[stance->upper]))
            place_support(&packer, stance);
    for (size_t i = stacks->used.supports; i < packer.used.supports; i++)
        fill_empty_lanes(&packer, i);
    for (pack *pack = stacks->packs.items + group->first; pack < stacks->packs.items + packer.used.packs;
         pack++)
        for (size_t i = 0; i < pack->tier_count; i++)
            pack->moving |= stacks->tiers.items[pack->first_tier + i].moving != 0;
    group->support_count = packer.used.supports - stacks->used.supports;
    stacks->used = packer.used;
    return ABUT_OK;
}
