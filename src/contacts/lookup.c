#include "lookup.h"
#include "culled.h"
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

// Copies the last list's contacts from `first` on, with no gaps.
static abut_status pack_last_list(pairs *pairs, uint32_t first)
{
    TRY(RESERVE(pairs->env, pairs->last_slot, pairs->last_count + LAST_LIST_PADDING));
    TRY(RESERVE(pairs->env, pairs->last_rank, pairs->last_count + 1));
    const uint32_t *slots = pairs->slot.items;
    uint32_t *packed = pairs->last_slot.items, *rank = pairs->last_rank.items, count = 0;
    memset(rank, 0, first * sizeof *rank);
    const size_t end = pairs->last_count;
    UNROLL
    for (size_t i = first; i < end; i++) {
        const uint32_t slot = slots[i];
        rank[i] = count;
        packed[count] = slot;
        count += slot != 0;
    }
    rank[pairs->last_count] = count;
    memset(packed + count, 0, sizeof(uint32_t[LAST_LIST_PADDING]));
    return ABUT_OK;
}

// Few slots lack a claim, so only those are looked at. Slots beyond the claims are of new contacts.
static void list_absent(const lookup_view *view, slot_list absent)
{
    const uint8_t *claimed = (const uint8_t *)view->pairs->claimed.items, *next = claimed + 1;
    for (uint32_t found = 0; found < absent.count; next++) {
        next = memchr(next, 0, view->pairs->claimed.bytes - (size_t)(next - claimed));
        ASSERT(next);
        absent.slot[found] = (uint32_t)(next - claimed);
        found += is_absent(view, absent.slot[found]);
    }
}

// Takes the contacts that are spared out of the list.
static abut_status spare_contacts(const lookup_view *view, slot_list *absent)
{
    TRY(abut_find_spared(view->pairs, view->contacts, *absent));
    TRY(abut_claim_spared(view));
    uint32_t left = 0;
    for (uint32_t i = 0; i < absent->count; i++) {
        absent->slot[left] = absent->slot[i];
        left += is_absent(view, absent->slot[i]);
    }
    absent->count = left;
    return ABUT_OK;
}

abut_status abut_look_up_pairs(const lookup_view *view, scope *scratch, absent_contacts *absent)
{
    arena *not_closing = scratch->used == 0 ? scratch->arena : NULL;
    pairs *pairs = view->pairs;
    contacts *contacts = view->contacts;
    if (repeats_last_list(pairs))
        return abut_review_kept(view, scratch, absent);
    pairs->changed = true;
    TRY(abut_reserve_contacts(contacts, pairs->count + 1, 0, not_closing));
    TRY(RESERVE(view->env, pairs->slot, pairs->count + 1));
    TRY(pack_last_list(pairs, 0));
    uint32_t claimed = 0;
    const abut_status status = abut_match_pairs(view, not_closing, &claimed);
    // From here on `slot` is no longer the last list, should this fail and be tried again.
    pairs->last_count = pairs->kept_count = pairs->spared_count = 0;
    TRY(status);

    slot_list missing = {NULL, contacts->live - claimed};
    TRY(TAKE(scratch, missing.slot, missing.count + 1));
    TRY(RESERVE(view->env, pairs->slot, pairs->count + missing.count + 1));
    list_absent(view, missing);
    if (pairs->culled_count)
        TRY(spare_contacts(view, &missing));
    return sort_absent(view, missing.slot, missing.count, scratch, absent);
}

abut_status abut_look_up_late_leaves(const lookup_view *view, bool *done)
{
    pairs *pairs = view->pairs;
    *done =
        pairs->kept_count == 0 && pairs->last_count >= pairs->first_searched && !abut_may_have_faults(view);
    if (!*done)
        return ABUT_OK;
    TRY(RESERVE(view->env, pairs->slot, pairs->count + 1));
    TRY(pack_last_list(pairs, pairs->first_searched));
    const abut_status status = abut_match_searched(view);
    pairs->last_count = status == ABUT_OK ? pairs->count : 0;
    return status;
}

abut_status abut_reserve_revivals(const lookup_view *view)
{
    uint32_t with = 0;
    for (uint32_t i = 0; i < view->pairs->surface_count && view->pairs->culled_count; i++)
        with |= view->pairs->surfaces.items[i].state & CONTACT_HAS_EXTRAS ? WITH_EXTRAS : 0U;
    return abut_reserve_contacts(view->contacts, view->contacts->live + view->pairs->culled_count + 1, with,
                                 NULL);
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
    // The caller's manifolds are not compared with the last tick's, and they decide on faults and duplicates.
    // A contact is spared for one tick, and a conflict is told of in each.
    pairs->changed = pairs->has_given_faults || (pairs->given_count > 0 && pairs->has_duplicates) ||
                     pairs->spared_count > 0 || pairs->conflict_count > 0;
}
