// How a pair takes a contact, on any worker.
#ifndef ABUT_CONTACTS_CLAIM_H
#define ABUT_CONTACTS_CLAIM_H

#include "update.h"

// The pairs from `first` to `end` include all that hold a contact and have yet to update it.
typedef struct postponed {
    uint32_t first, end;
} postponed;

static inline void postpone(postponed *later, postponed more)
{
    if (more.end == 0)
        return;
    later->first = later->end ? at_most(later->first, more.first) : more.first;
    later->end = more.end < later->end ? later->end : more.end;
}

// The pair of this tick that has the contact, or NONE.
static inline uint32_t holder_of(const lookup_view *view, uint32_t slot)
{
    const uint32_t pair = view->contacts->head.items[slot].pair;
    return pair < view->pairs->count && view->pairs->slot.items[pair] == slot ? pair : NONE;
}

// Whether the update would cost the contact its manifold or its colour, which no later one could give back.
INLINE bool would_lose_history(const lookup_view *view, sorted_pair pair, uint32_t slot)
{
    const uint32_t state = state_of(view->contacts, slot),
                   given = surface_of(view->pairs, pair.index)->state | leaf_flag(view->pairs, pair.index);
    if ((state & (CONTACT_STALE | CONTACT_POINTS | CONTACT_COLOUR)) == CONTACT_STALE)
        return false;
    // A contact that is filtered has nothing to lose.
    return !(state & CONTACT_FILTERED) &&
           ((state ^ given) & (CONTACT_FILTERED | CONTACT_LEAF) ||
            view->contacts->info.items[slot].shape_digest != digest_shapes(view, pair));
}

// A better duplicate may still come, so an update that cannot be undone waits until all the pairs are in.
INLINE abut_status give_contact(const lookup_view *view, sorted_pair pair, uint32_t slot, postponed *later)
{
    view->pairs->slot.items[pair.index] = slot;
    if (!would_lose_history(view, pair, slot))
        return update_contact(view, slot, pair);
    writable_heads(view->contacts)[slot].pair = pair.index;
    postpone(later, (postponed){pair.index, pair.index + 1});
    return ABUT_OK;
}

#endif
