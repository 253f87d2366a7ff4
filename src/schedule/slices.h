// Cuts a large group into slices of equal work that share few bodies, since a body that two workers touch
// passes from cache to cache in every phase. No result depends on the cuts.
#ifndef ABUT_SCHEDULE_SLICES_H
#define ABUT_SCHEDULE_SLICES_H

#include "work.h"

// Where each slice's rows and entries end, once the lists are in the order of the slices.
typedef struct cuts {
    uint32_t count;
    uint32_t block_end[ABUT_MAX_WORKERS], entry_end[ABUT_MAX_WORKERS];
} cuts;

// Leaves a group that is too small as it is. The reordered entries are in `scratch`.
abut_status abut_cut_slices(const schedule_view *view, worklist *work, cuts *cuts, scope *scratch);

#endif
