// Keeps the last tick's schedule, updates it, or makes a new one.
#ifndef ABUT_SCHEDULE_MAKE_H
#define ABUT_SCHEDULE_MAKE_H

#include "schedule.h"

// With `whole` the schedule has one group, as the public stages need. After a failure it is invalid.
abut_status abut_make_schedule(const schedule_view *view, schedule_validity validity, bool whole,
                               scope scratch);

#endif
