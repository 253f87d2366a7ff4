#include "lookup.h"
#include "match_pairs.h"
#include "state.h"
#include "table.h"

abut_status abut_list_orphans(const contacts *contacts, const uint32_t *new_row, scope *scratch,
                              slot_list *ending)
{
    TRY(TAKE(scratch, ending->slot, contacts->live));
    ending->count = 0;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const contact_head *head = &contacts->head.items[slot];
        if (head->state & CONTACT_LIVE && (new_row[head->row[0]] == NONE || new_row[head->row[1]] == NONE))
            ending->slot[ending->count++] = slot;
    }
    return ABUT_OK;
}

void abut_move_contact_rows(contacts *contacts, pairs *pairs, const uint32_t *new_row, slot_list ending)
{
    contact_head *heads = writable_heads(contacts);
    for (uint32_t i = 0; i < ending.count; i++) {
        // The look-up follows the last list, and must not meet the slot's next holder there.
        if (heads[ending.slot[i]].pair < pairs->last_count)
            pairs->slot.items[heads[ending.slot[i]].pair] = 0;
        abut_end_contact(contacts, ending.slot[i]);
    }
    for (uint32_t slot = 1; slot < contacts->count; slot++)
        for (uint32_t side = 0; side < 2 && heads[slot].state & CONTACT_LIVE; side++)
            heads[slot].row[side] = new_row[heads[slot].row[side]];
}

static abut_status sort_absent(const lookup_view *view, const uint32_t *slots, uint32_t count, scope *scratch,
                               absent_contacts *absent)
{
    const uint32_t *flags = view->bodies->flags.items;
    *absent = (absent_contacts){0};
    TRY(TAKE(scratch, absent->kept.slot, count));
    TRY(TAKE(scratch, absent->ending.slot, count));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *row = view->contacts->head.items[slots[i]].row;
        slot_list *list = flags[row[0]] & flags[row[1]] & BODY_STATIONARY ? &absent->kept : &absent->ending;
        list->slot[list->count++] = slots[i];
    }
    return ABUT_OK;
}

static bool is_absent(const lookup_view *view, uint32_t slot)
{
    const contact_head *head = &view->contacts->head.items[slot];
    return head->state & CONTACT_LIVE &&
           !(head->pair < view->pairs->count && view->pairs->slot.items[head->pair] == slot);
}

abut_status abut_look_up_pairs(const lookup_view *view, scope *scratch, absent_contacts *absent)
{
    ASSERT(scratch->used == 0);
    pairs *pairs = view->pairs;
    contacts *contacts = view->contacts;
    pairs->changed = true;
    TRY(abut_reserve_contacts(contacts, pairs->count + 1, 0, scratch->arena));
    TRY(RESERVE(view->env, pairs->last_slot, pairs->last_count + LAST_LIST_PADDING));
    TRY(RESERVE(view->env, pairs->slot, pairs->count + 1));
    if (pairs->last_count)
        memcpy(pairs->last_slot.items, pairs->slot.items, pairs->last_count * sizeof(uint32_t));
    memset(pairs->last_slot.items + pairs->last_count, 0, sizeof(uint32_t[LAST_LIST_PADDING]));
    uint32_t claimed = 0, found = 0;
    const uint32_t last_count = pairs->last_count;
    const abut_status status = abut_match_pairs(view, scratch->arena, &claimed);
    // From here on `slot` is no longer the last list, should this fail and be tried again.
    pairs->last_count = pairs->kept_count = 0;
    TRY(status);

    const uint32_t missing = contacts->live - claimed;
    uint32_t *list = NULL;
    TRY(TAKE(scratch, list, missing + 1));
    TRY(RESERVE(view->env, pairs->slot, pairs->count + missing + 1));
    // Most absent contacts are what is left of the last list. If that is not all, every slot is looked at.

    for (size_t i = 0; i < last_count && found < missing; i++)
        if (pairs->last_slot.items[i] && contacts->head.items[pairs->last_slot.items[i]].pair == i &&
            is_absent(view, pairs->last_slot.items[i]))
            list[found++] = pairs->last_slot.items[i];
    found = found < missing ? 0 : found;
    for (uint32_t slot = 1; found < missing; slot++) {
        list[found] = slot;
        found += is_absent(view, slot);
    }
    return sort_absent(view, list, missing, scratch, absent);
}

abut_status abut_review_kept(const lookup_view *view, scope *scratch, absent_contacts *absent)
{
    return sort_absent(view, view->pairs->slot.items + view->pairs->count, view->pairs->kept_count, scratch,
                       absent);
}

void abut_settle_absent(const lookup_view *view, const absent_contacts *absent)
{
    pairs *pairs = view->pairs;
    for (uint32_t i = 0; i < absent->ending.count; i++)
        abut_end_contact(view->contacts, absent->ending.slot[i]);
    for (uint32_t i = 0; i < absent->kept.count; i++) {
        contact_head *head = &writable_heads(view->contacts)[absent->kept.slot[i]];
        head->state |= CONTACT_KEPT;
        head->pair = pairs->count + i;
        pairs->slot.items[head->pair] = absent->kept.slot[i];
    }
    pairs->kept_count = absent->kept.count;
    pairs->last_count = pairs->count;
    pairs->last_submitted = pairs->submitted;
    // The caller's manifolds are not compared with the last tick's.
    pairs->changed = pairs->given_count > 0;
}
