// The passes of a layout that visit every contact. Workers share them.
#ifndef ABUT_SCHEDULE_LANES_H
#define ABUT_SCHEDULE_LANES_H

#include "work.h"

enum {
    KEY_COUNT = (COLOUR_COUNT + 1) * CLASS_COUNT
};

// The entries of one slice, on their way into lanes.
typedef struct slice_entries {
    _Alignas(CACHE_LINE) const entry *entries;
    uint32_t count;
    uint32_t first_body;  // of its group, in body_row
    uint32_t first_other; // in its group: the solver bodies that are set aside for its non-dynamic sides
    uint32_t by_key[KEY_COUNT]; // how many it has; once it has batches, their first lanes
} slice_entries;

// Fills in by_key.
void abut_count_keys(const schedule_view *view, slice_entries *slices, uint32_t count);
// Puts the entries that have a colour into their batches.
void abut_fill_lanes(const schedule_view *view, slice_entries *slices, uint32_t count);
// Gives each contact's assignment its lane, and counts the jumps.
void abut_assign_lanes(const schedule_view *view);

#endif
