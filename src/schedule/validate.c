#include "validate.h"
#include "work.h"

#include <stdlib.h>

static bool is_solved(const schedule_view *view, uint32_t slot)
{
    const contact_head *head = &view->contacts->head.items[slot];
    const uint32_t *flags = view->bodies->flags.items;
    return takes_lane(head->state) && (is_awake(flags[head->row[0]]) || is_awake(flags[head->row[1]]));
}

// A validator's memory is not the caller's, so that it changes neither their counts nor where they fail.
static uint32_t *zeroed_words(size_t count)
{
    uint32_t *words = calloc(count + 1, sizeof *words);
    ASSERT(words);
    return words;
}

// No dynamic body has two contacts of one colour, and the schedule's counts and masks are true.
static void validate_colours(const schedule_view *view)
{
    const schedule *schedule = view->schedule;
    const uint32_t *flags = view->bodies->flags.items;
    uint32_t *used = zeroed_words(view->bodies->now->count), size[COLOUR_COUNT + 1] = {0}, solved = 0,
             solid = 0;
    for (uint32_t slot = 1; slot < view->contacts->count; slot++) {
        const contact_head *head = &view->contacts->head.items[slot];
        const uint32_t colour = colour_of(head->state), a = flags[head->row[0]], b = flags[head->row[1]];
        solid += takes_lane(head->state);
        ASSERT(is_solid(head->state) || colour == ABUT_NO_COLOUR);
        if (!is_solved(view, slot))
            continue;
        ASSERT(colour <= ABUT_OVERFLOW_COLOUR && !((a | b) & BODY_ASLEEP));
        solved++;
        size[colour]++;
        for (uint32_t side = 0; side < 2 && colour < COLOUR_COUNT; side++) {
            ASSERT((colour < DYNAMIC_COLOURS) == (is_dynamic(a) && is_dynamic(b)));
            ASSERT(!is_dynamic(side ? b : a) || !(used[head->row[side]] >> colour & 1));
            used[head->row[side]] |= 1U << colour;
        }
    }
    ASSERT(solved == schedule->solved_count && solid == schedule->manifold_count);
    ASSERT(size[COLOUR_COUNT] == schedule->overflow_count &&
           same_bytes(size, schedule->colour_size, sizeof schedule->colour_size));
    // Eviction leaves colours in the masks, but only a schedule with no overflow is ever updated from them.
    for (uint32_t row = 0; schedule->overflow_count == 0 && row < view->bodies->now->count; row++)
        ASSERT(!is_awake(flags[row]) || used[row] == schedule->colours.items[row]);
    free(used);
}

// `seen` is by solver body: the mark of the latest set of lanes, solved at once, that had it.
static void validate_lane(const schedule_view *view, const batch *batch, uint32_t lane, uint32_t mark,
                          uint32_t *seen)
{
    const schedule *schedule = view->schedule;
    const group *group = &schedule->groups.items[batch->group];
    const uint32_t slot = schedule->lane_slot.items[lane];
    const contact_head *head = &view->contacts->head.items[slot];
    ASSERT(slot == 0 || (is_solved(view, slot) && lane_of(schedule, slot) == lane &&
                         colour_of(head->state) == batch->colour));
    ASSERT(batch->contact_class == CLASS_RARE || !(head->state & CONTACT_HAS_EXTRAS));
    ASSERT(batch->contact_class > CLASS_PATCH || !(head->state & (CONTACT_UNSETTLED | CONTACT_COUPLED)));
    ASSERT((batch->contact_class != CLASS_POINT && batch->contact_class != CLASS_POINT_IMPACT) ||
           !(head->state & CONTACT_MULTI));
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t own = schedule->lane_body[side].items[lane] / view->env->dimension->motion_floats,
                       body = group->first_body + own;
        ASSERT(own < group->total_bodies &&
               schedule->body_row.items[body] == (slot ? head->row[side] : NONE));
        ASSERT(slot == 0 || seen[body] != mark);
        seen[body] = mark;
    }
}

// Gives how many contacts it holds.
static uint32_t validate_batch(const schedule_view *view, const batch *batch, phase_kind kind, uint32_t *mark,
                               uint32_t *seen)
{
    uint32_t contacts = 0;
    ASSERT(batch->bundle_count * batch->width <= batch->lanes &&
           batch->first_lane + batch->lanes <= view->schedule->lane_count);
    ASSERT((kind == PHASE_COLOUR) == (batch->colour < COLOUR_COUNT));
    for (uint32_t i = 0; i < batch->lanes; i++) {
        const bool real = view->schedule->lane_slot.items[batch->first_lane + i] != 0;
        ASSERT(kind == PHASE_COLOUR ? real == (i < batch->used)
                                    : !real || i < batch->bundle_count * batch->width);
        // A colour is solved all at once, and overflow a bundle at a time.
        *mark += kind != PHASE_COLOUR && i % batch->width == 0;
        validate_lane(view, batch, batch->first_lane + i, *mark, seen);
        contacts += real;
    }
    return contacts;
}

// Every solved contact is in one lane that a phase will run, with its own bodies; and lanes that run at once
// share none.
static void validate_lanes(const schedule_view *view)
{
    const schedule *schedule = view->schedule;
    uint32_t *seen = zeroed_words(schedule->total_bodies), mark = 0, contacts = 0, own_bodies = 0;
    for (const group *group = schedule->groups.items; group < schedule->groups.items + schedule->group_count;
         group++) {
        for (uint32_t body = group->first_body; body < group->first_body + group->body_count;
             body++, own_bodies++)
            ASSERT(schedule->solver_index.items[schedule->body_row.items[body]] == body);
        for (uint32_t index = 0; index < group->phase_count; index++) {
            mark++;
            for (uint32_t i = 0; i < group->slice_count; i++) {
                const phase *phase =
                    &schedule->phases
                         .items[schedule->slices.items[group->first_slice + i].first_phase + index];
                for (uint32_t at = phase->first_batch; at != NONE; at = schedule->batches.items[at].next)
                    contacts += validate_batch(view, &schedule->batches.items[at], phase->kind, &mark, seen);
            }
        }
    }
    for (uint32_t row = 0; row < view->bodies->now->count; row++)
        own_bodies -= is_integrated(view->bodies->flags.items[row]);
    ASSERT(contacts == schedule->solved_count && own_bodies == 0);
    free(seen);
}

static void validate_join(const bodies *bodies, const uint32_t row[2])
{
    if (is_awake(bodies->flags.items[row[0]]) && is_awake(bodies->flags.items[row[1]]))
        ASSERT(bodies->island.items[row[0]] == bodies->island.items[row[1]]);
}

// Each awake body points straight at its root, which bodies that are joined share.
static void validate_islands(const schedule_view *view)
{
    const bodies *bodies = view->bodies;
    const uint32_t *flags = bodies->flags.items, *island = bodies->island.items;
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        ASSERT(!(flags[row] & BODY_WAKING));
        ASSERT(!(flags[row] & BODY_ASLEEP) ||
               (bodies->has_sleepers && is_dynamic(flags[row]) && island[row] < bodies->now->count));
        ASSERT(!is_awake(flags[row]) ||
               (island[row] <= row && is_awake(flags[island[row]]) && island[island[row]] == island[row]));
    }
    for (uint32_t slot = 1; slot < view->contacts->count; slot++)
        if (is_solved(view, slot))
            validate_join(bodies, view->contacts->head.items[slot].row);
    for (size_t i = 0; i < view->pairs->link_count; i++)
        validate_join(bodies, view->pairs->links.items + 2 * i);
}

void abut_validate_schedule(const schedule_view *view)
{
    validate_colours(view);
    validate_lanes(view);
    if (view->schedule->has_islands)
        validate_islands(view);
}
