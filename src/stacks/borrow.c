// The load on a body is half the sum of the normal impulses that its contacts start the tick with, in units
// of its own weight. Opposing impulses are not set off against each other: the warm start would throw a light
// body that had lost one of them. The sums are whole numbers, so their order does not matter.
#include "borrow.h"
#include "bodies/inertia.h"
#include "bodies/islands.h"
#include "tuning/stacks.h"

#define STEPS_A_WEIGHT 256.0f // of the sums

typedef struct squeezed_body {
    int64_t sum;
    float weight; // the impulse of gravity in a substep; 0 if the body is not dynamic
    // For the root of an island:
    float heaviest;
    uint32_t count;
} squeezed_body;

static void add_contact(const stacks_view *view, uint32_t slot, squeezed_body *bodies, uint32_t *island)
{
    const dimension *dimension = view->env->dimension;
    const uint32_t *row = view->contacts->head.items[slot].row, *flags = view->bodies->flags.items;
    const float *record = record_of(view->contacts, slot);
    float load = 0;
    for (uint32_t i = 0; i < dimension->max_points; i++)
        load += record[dimension->impulses_at + i];
    if (!(load > 0))
        return;
    for (size_t side = 0; side < 2; side++) {
        squeezed_body *body = &bodies[row[side]];
        if (!is_dynamic(flags[row[side]]) || !(body->weight > 0))
            continue;
        body->sum += (int64_t)(STEPS_A_WEIGHT * lesser(load / body->weight, MOST_BORROWED_LOAD));
    }
    if (is_dynamic(flags[row[0]]) && is_dynamic(flags[row[1]])) {
        const uint32_t root = root_of(island, row[0]);
        island[root_of(island, row[1])] = root;
    }
}

// A press would raise the load without end, so it is limited by what the island could weigh.
static float find_share(const squeezed_body *body, const squeezed_body *root)
{
    const float load = (float)body->sum / (2 * STEPS_A_WEIGHT);
    if (!(load > UNBORROWED_LOAD))
        return 1;
    const float most = MOST_ISLAND_WEIGHTS * (float)root->count * root->heaviest / body->weight;
    return 1 / (1 + BORROWED_FRACTION * greater(lesser(load, most) - UNBORROWED_LOAD, 0));
}

abut_status abut_borrow_inertia(const stacks_view *view, scope scratch)
{
    const schedule *schedule = view->schedule;
    stacks *stacks = view->stacks;
    const float *gravity = view->params->tick.gravity,
                down[3] = {gravity[0], gravity[1], view->env->dimension->axes == 3 ? gravity[2] : 0},
                fall = sqrtf(dot(down, down)) * view->params->h;
    const uint32_t count = view->bodies->now->count;
    stacks->borrows = false;
    if (!view->params->tick.borrow_inertia || schedule->solved_count == 0)
        return ABUT_OK;
    squeezed_body *bodies = NULL;
    uint32_t *island = NULL;
    TRY(RESERVE_BLANK(view->env, stacks->own_share, count));
    TRY(TAKE(&scratch, bodies, count));
    TRY(TAKE(&scratch, island, count));
    for (uint32_t row = 0; row < count; row++) {
        bodies[row] = (squeezed_body){
            .weight = is_awake(view->bodies->flags.items[row]) ? fall * abut_mass_of(view->bodies, row) : 0};
        island[row] = row;
    }
    for (uint32_t lane = 0; lane < schedule->lane_count; lane++)
        if (schedule->lane_slot.items[lane])
            add_contact(view, schedule->lane_slot.items[lane], bodies, island);
    for (uint32_t row = 0; row < count; row++) {
        squeezed_body *root = &bodies[root_of(island, row)];
        root->heaviest = greater(root->heaviest, bodies[row].weight);
        root->count++;
    }
    for (uint32_t row = 0; row < count; row++)
        stacks->own_share.items[row] = find_share(&bodies[row], &bodies[root_of(island, row)]);
    stacks->borrows = true;
    return ABUT_OK;
}
