// Finds the clusters of bodies through which an impact is passed on; see solve/relay.h.
#ifndef ABUT_SCHEDULE_RELAYS_H
#define ABUT_SCHEDULE_RELAYS_H

#include "work.h"

// Fills the schedule's `relays`, and `has_relays`. `bouncing` is 1 for each row that is hit, and becomes 1
// for the rest of its cluster.
abut_status abut_find_relays(const schedule_view *view, const worklist *work, uint32_t *bouncing,
                             scope scratch);

#endif
