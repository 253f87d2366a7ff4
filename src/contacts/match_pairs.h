// Gives each pair its contact, and writes the pair's shapes and surface into it.
#ifndef ABUT_CONTACTS_MATCH_PAIRS_H
#define ABUT_CONTACTS_MATCH_PAIRS_H

#include "lookup.h"
#include "tuning/speed.h"

enum {
    LAST_LIST_PADDING = PAIRS_AHEAD + 1
};

// Fills in pairs.slot, and gives the number of contacts that it names. pairs.last_slot has the last list and
// then its padding of zeros; it is left with the contacts that no pair claimed.
abut_status abut_match_pairs(const lookup_view *view, arena *not_closing, uint32_t *claimed);

#endif
