// Brings the contacts up to date with the tick's pairs, and keeps or ends those that are absent.
#include "state.h"

// Keeps or ends each of these contacts, which may be the kept list itself.
static abut_status settle_absent(abut_solver *solver, const uint32_t *absent, uint32_t count)
{
    pairs *pairs = &solver->pairs;
    const uint32_t *flags = solver->bodies.flags.items;
    TRY(abut_reserve_removals(solver, count));
    pairs->kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = absent[i];
        contact_head *head = &solver->contacts.head.items[slot];
        if (flags[head->row[0]] & flags[head->row[1]] & BODY_PARKED) {
            head->state |= CONTACT_KEPT;
            head->pair = pairs->count + pairs->kept_count++;
            pairs->slot.items[head->pair] = slot;
        } else {
            abut_end_contact(solver, slot);
        }
    }
    return ABUT_OK;
}

static bool is_absent(const abut_solver *solver, uint32_t slot)
{
    const contact_head *head = &solver->contacts.head.items[slot];
    return head->state & CONTACT_LIVE &&
           !(head->pair < solver->pairs.count && solver->pairs.slot.items[head->pair] == slot);
}

static abut_status look_up_list(abut_solver *solver)
{
    pairs *pairs = &solver->pairs;
    contacts *contacts = &solver->contacts;
    TRY(abut_reserve_contacts(solver, pairs->count + 1, 0));
    TRY(RESERVE(solver, pairs->last_slot, pairs->last_count + LAST_LIST_PADDING));
    TRY(RESERVE(solver, pairs->slot, pairs->count + 1));
    if (pairs->last_count)
        memcpy(pairs->last_slot.items, pairs->slot.items, pairs->last_count * sizeof(uint32_t));
    memset(pairs->last_slot.items + pairs->last_count, 0, sizeof(uint32_t[LAST_LIST_PADDING]));
    uint32_t claimed = 0, found = 0;
    const uint32_t last_count = pairs->last_count;
    const abut_status status = abut_claim_contacts(solver, &claimed);
    // From here on `slot` is no longer the last list, should this fail and be tried again.
    pairs->last_count = pairs->kept_count = 0;
    TRY(status);

    const uint32_t absent = contacts->live - claimed;
    TRY(RESERVE_BLANK(solver, solver->scratch, absent + 1));
    TRY(RESERVE(solver, pairs->slot, pairs->count + absent + 1));
    // Most absent contacts are what is left of the last list. If that is not all, every slot is looked at.
    uint32_t *list = solver->scratch.items;
    for (size_t i = 0; i < last_count && found < absent; i++)
        if (pairs->last_slot.items[i] && contacts->head.items[pairs->last_slot.items[i]].pair == i &&
            is_absent(solver, pairs->last_slot.items[i]))
            list[found++] = pairs->last_slot.items[i];
    found = found < absent ? 0 : found;
    for (uint32_t slot = 1; found < absent; slot++) {
        list[found] = slot;
        found += is_absent(solver, slot);
    }
    return settle_absent(solver, list, absent);
}

abut_status abut_look_up_pairs(abut_solver *solver)
{
    pairs *pairs = &solver->pairs;
    TRY(abut_tidy_contacts(solver));
    if (pairs->links_changed || pairs->link_count != pairs->last_link_count) {
        solver->bodies.stirred = true;
        solver->schedule.valid &= !solver->tick.sleep;
    }
    pairs->links_changed = false;
    pairs->last_link_count = pairs->link_count;

    pairs->changed |= pairs->count != pairs->last_count;
    if (!pairs->changed)
        return solver->bodies.stirred && pairs->kept_count
                   ? settle_absent(solver, pairs->slot.items + pairs->count, pairs->kept_count)
                   : ABUT_OK;
    TRY(look_up_list(solver));
    solver->bodies.stirred = true;
    pairs->last_count = pairs->count;
    // The caller's manifolds are not compared with the last tick's.
    pairs->changed = pairs->given_count > 0;
    return ABUT_OK;
}
