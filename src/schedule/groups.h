// Packs islands into groups small enough to stay in cache from prepare to store, and to be one task each.
#ifndef ABUT_SCHEDULE_GROUPS_H
#define ABUT_SCHEDULE_GROUPS_H

#include "work.h"

// Whether the entries are too many to be in cache together.
bool abut_outgrows_cache(const schedule *schedule, uint32_t entry_count);
// The islands have been found.
abut_status abut_lay_out_groups(const schedule_view *view, const worklist *work, scope scratch);

#endif
