// Keeps the last tick's schedule, updates it, or makes a new one.
#ifndef ABUT_SCHEDULE_MAKE_H
#define ABUT_SCHEDULE_MAKE_H

#include "schedule.h"

// After a failure the schedule is invalid.
abut_status abut_make_schedule(const schedule_view *view, schedule_validity validity, scope scratch);

#endif
