// Sorts the entries into groups or slices, by the bins of their bodies. Workers share it.
#ifndef ABUT_SCHEDULE_BINS_H
#define ABUT_SCHEDULE_BINS_H

#include "work.h"

// A body's coloured contacts, in halves: one between dynamic bodies is counted from both sides, and a body
// seldom has two with the ground.
static inline uint32_t half_contacts_of(const schedule_view *view, uint32_t row)
{
    const uint32_t colours =
        is_dynamic(view->bodies->flags.items[row]) ? view->schedule->colours.items[row] : 0;
    return count_bits(colours) + (colours > DYNAMIC_MASK);
}

typedef struct entry_bins {
    const uint32_t *of_row; // for every awake body
    uint32_t count;
    bool overflow_first; // overflow goes into the first bin, whatever its bodies
    uint32_t *end;       // receives where each bin ends
} entry_bins;

// An entry goes into the bin of its first dynamic body, and keeps its order there.
abut_status abut_bin_entries(const schedule_view *view, const worklist *work, entry_bins bins, entry *sorted,
                             scope scratch);

#endif
