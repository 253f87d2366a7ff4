#include "sleep.h"
#include "base/changes.h"
#include "bodies/results.h"
#include "bodies/sleep.h"
#include "contacts/asleep.h"
#include "contacts/state.h"

// Whether a body keeps those that it touches awake: it is awake itself, or not dynamic and on the move.
static bool prevents_sleep(uint32_t flags)
{
    return !(flags & BODY_FAULT) &&
           (is_awake(flags) || (!is_dynamic(flags) && flags & (BODY_MOVED | BODY_MOVING)));
}

static bool cannot_sleep_on(const bodies *bodies, const uint32_t row[2])
{
    const uint32_t a = bodies->flags.items[row[0]], b = bodies->flags.items[row[1]];
    if ((a | b) & BODY_FAULT)
        return false;
    return prevents_sleep(a) || prevents_sleep(b) ||
           (a & b & BODY_ASLEEP && bodies->island.items[row[0]] != bodies->island.items[row[1]]);
}

// A body that is set aside takes the blame.
static void disturb_by_loss(bodies *bodies, const uint32_t row[2])
{
    const uint32_t *flags = bodies->flags.items, aside = row[!(flags[row[0]] & BODY_FAULT)];
    if (!(flags[aside] & BODY_FAULT))
        disturb_both(bodies, row, ABUT_WOKE_LOST_CONTACT);
    for (size_t side = 0; side < 2 && flags[aside] & BODY_FAULT; side++)
        disturb(bodies, row[side], ABUT_WOKE_REMOVED, bodies->now->id.items[aside]);
}

// A contact that was solved when its island fell asleep still has its colour.
static bool has_held(uint32_t state) { return state & CONTACT_COLOUR; }

void abut_disturb_held(bodies *bodies, const contacts *contacts, slot_list ending, const id_map *lost)
{
    for (uint32_t i = 0; bodies->has_sleepers && i < ending.count; i++) {
        const uint32_t slot = ending.slot[i], *row = contacts->head.items[slot].row;
        if (!has_held(state_of(contacts, slot)))
            continue;
        if (!lost)
            disturb_both(bodies, row, ABUT_WOKE_REMOVED);
        else if (contacts->lost_count && abut_has_lost_shape(lost, &contacts->sleep.items[slot]))
            disturb_both(bodies, row, ABUT_WOKE_SHAPE);
        else
            disturb_by_loss(bodies, row);
    }
}

static void find_disturbances(const schedule_view *view)
{
    bodies *bodies = view->bodies;
    contacts *contacts = view->contacts;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const contact_head *head = &contacts->head.items[slot];
        const uint32_t state = head->state;
        if (!(state & (CONTACT_POINTS | CONTACT_COLOUR)) ||
            !((bodies->flags.items[head->row[0]] | bodies->flags.items[head->row[1]]) & BODY_ASLEEP))
            continue;
        const bool held = has_held(state), holds = is_solid(state);
        if (held && !holds)
            disturb_by_loss(bodies, head->row);
        else if (holds && (!held || cannot_sleep_on(bodies, head->row)))
            disturb_both(bodies, head->row, ABUT_WOKE_TOUCHED);
        else if (holds && abut_changed_in_sleep(contacts, slot))
            disturb_both(bodies, head->row, ABUT_WOKE_MATERIAL);
        clear_updated(contacts, slot);
    }
    for (size_t i = 0; i < view->pairs->link_count; i++)
        if (cannot_sleep_on(bodies, view->pairs->links.items + 2 * i))
            disturb_both(bodies, view->pairs->links.items + 2 * i, ABUT_WOKE_TIED);
}

abut_status abut_wake_islands(const schedule_view *view, scope scratch, uint32_t *changes)
{
    find_disturbances(view);
    TRY(abut_wake_disturbed(view->bodies, scratch, changes));
    if (*changes & CHANGED_AWAKE_SET)
        abut_rescale_woken(view->contacts, view->bodies);
    return ABUT_OK;
}

// Here and below, `stays_awake` is indexed by an island's root.
static void keep_awake(const bodies *bodies, const uint32_t row[2], bool driven, bool *stays_awake)
{
    const uint32_t *flags = bodies->flags.items;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t other = flags[row[1 - side]];
        if (!is_awake(flags[row[side]]) || !(driven || (!is_dynamic(other) && prevents_sleep(other))))
            continue;
        stays_awake[bodies->island.items[row[side]]] = true;
        if (bodies->sleep_log)
            abut_note_restless(bodies, row[side], driven ? ABUT_AWAKE_BELT : ABUT_AWAKE_CARRIED,
                               bodies->now->id.items[row[1 - side]]);
    }
}

static bool has_belt(const contacts *contacts, uint32_t slot)
{
    if (!(contacts->head.items[slot].state & CONTACT_HAS_EXTRAS))
        return false;
    const contact_extras *extras = &contacts->extras.items[slot];
    return !all_within(extras->belt_a, 3, 0) || !all_within(extras->belt_b, 3, 0) ||
           !all_within(extras->surface_velocity, 3, 0);
}

static bool may_sleep(const bodies *bodies, uint32_t row, const bool *stays_awake)
{
    return is_awake(bodies->flags.items[row]) && !stays_awake[bodies->island.items[row]];
}

static bool any_may_sleep(const bodies *bodies, const bool *stays_awake)
{
    for (uint32_t row = 0; row < bodies->now->count; row++)
        if (may_sleep(bodies, row, stays_awake))
            return true;
    return false;
}

static void put_to_sleep(const schedule_view *view, const bool *stays_awake)
{
    for (uint32_t row = 0; row < view->bodies->now->count; row++)
        if (may_sleep(view->bodies, row, stays_awake))
            abut_put_to_sleep(view->bodies, row);
    for (uint32_t lane = 0; lane < view->schedule->lane_count; lane++) {
        const uint32_t slot = view->schedule->lane_slot.items[lane];
        if (slot && is_contact_asleep(view->contacts, view->bodies, slot))
            abut_note_sleeping_contact(view->contacts, slot);
    }
    abut_freshen_sleeping_contacts(view->contacts, view->bodies);
}

abut_status abut_sleep_islands(const schedule_view *view, scope scratch, uint32_t *changes)
{
    const bodies *bodies = view->bodies;
    const schedule *schedule = view->schedule;
    if (!view->params->tick.sleep || schedule->awake_count == 0)
        return ABUT_OK;
    ASSERT(schedule->has_islands);
    bool *stays_awake = NULL;
    TRY(TAKE_ZEROED(&scratch, stays_awake, bodies->now->count));
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        const float seconds = seconds_at_rest(bodies, row);
        if (is_awake(bodies->flags.items[row]) && (seconds == 0 || seconds < view->params->tick.sleep_time))
            stays_awake[bodies->island.items[row]] = true;
    }
    if (!bodies->sleep_log && !any_may_sleep(bodies, stays_awake))
        return ABUT_OK;
    for (uint32_t lane = 0; lane < schedule->lane_count; lane++) {
        const uint32_t slot = schedule->lane_slot.items[lane];
        if (slot)
            keep_awake(bodies, view->contacts->head.items[slot].row, has_belt(view->contacts, slot),
                       stays_awake);
    }
    for (size_t i = 0; i < view->pairs->link_count; i++)
        keep_awake(bodies, view->pairs->links.items + 2 * i, false, stays_awake);
    if (any_may_sleep(bodies, stays_awake)) {
        put_to_sleep(view, stays_awake);
        *changes |= CHANGED_AWAKE_SET;
    }
    return ABUT_OK;
}
