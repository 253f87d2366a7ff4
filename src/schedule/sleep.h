// Which islands wake before the solve, and which fall asleep after it.
#ifndef ABUT_SCHEDULE_SLEEP_H
#define ABUT_SCHEDULE_SLEEP_H

#include "base/id_map.h"
#include "schedule.h"

// For contacts that are about to end: disturbs the sleepers that they held. `lost` is the set of
// destroyed shapes, or null if the contacts end because a body of each was removed.
void abut_disturb_held(bodies *bodies, const contacts *contacts, slot_list ending, const id_map *lost);

abut_status abut_wake_islands(const schedule_view *view, scope scratch, uint32_t *changes);
abut_status abut_sleep_islands(const schedule_view *view, scope scratch, uint32_t *changes);

#endif
