// Gives each pair its contact, and writes the pair's shapes and surface into it.
#ifndef ABUT_CONTACTS_MATCH_PAIRS_H
#define ABUT_CONTACTS_MATCH_PAIRS_H

#include "follow_pairs.h"

// Fills in pairs.slot, and gives the number of contacts that it names. pairs.last_slot has the last list and
// then its padding of zeros. pairs.claimed is left with most of those contacts, and no others.
abut_status abut_match_pairs(const lookup_view *view, arena *not_closing, uint32_t *claimed);

// The same for the searched leaves alone, where the last list has only theirs.
abut_status abut_match_searched(const lookup_view *view);

// Gives the pairs of pairs.spared the contacts that they had, and drops from it those that had none that must
// last.
abut_status abut_claim_spared(const lookup_view *view);

// After the look-up: gives contacts to culled pairs that have no fault, but for unused duplicates. They are
// then culled no more. It cannot
// fail once abut_reserve_revivals has made room.
abut_status abut_revive_pairs(const lookup_view *view, const uint32_t *list, uint32_t count);

#endif
