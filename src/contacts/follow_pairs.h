// The part of the look-up that workers share: it gives each pair the contact that it had in the last tick.
#ifndef ABUT_CONTACTS_FOLLOW_PAIRS_H
#define ABUT_CONTACTS_FOLLOW_PAIRS_H

#include "claim.h"
#include "culled.h"
#include "tuning/speed.h"

enum {
    LAST_LIST_PADDING = PAIRS_AHEAD + 1,
    PAIR_BLOCK_WORDS = PAIR_BLOCK / WORD_BITS
};

// The pairs from `first` to `end`, which followed `last_first` others in the last list. With a first of 0
// they are submitted ones, and otherwise those of leaves.
typedef struct list_span {
    uint32_t first, end, last_first;
} list_span;

static inline uint32_t blocks_in(list_span span)
{
    return (span.end - span.first + PAIR_BLOCK - 1) / PAIR_BLOCK;
}

typedef struct followed {
    uint32_t claimed, faults;
    postponed later;
    bool has_conflicts; // for the thread that settles duplicates
} followed;

// Fills in pairs.slot and pairs.claimed, and adds to `found`. A pair whose contact is new, or has been
// claimed by a duplicate, gets a bit in `unsettled` instead, counted from the span's first. The contacts have
// room for extras if any surface calls for them.
void abut_follow_pairs(const lookup_view *view, list_span span, uint32_t *unsettled, followed *found);

bool abut_may_have_faults(const lookup_view *view);
// False if the pair is set aside, culled or composite.
bool abut_needs_contact(const lookup_view *view, uint32_t pair);

#endif
