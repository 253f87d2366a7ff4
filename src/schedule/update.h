// Updates the schedule in place where a few contacts have changed, which spares laying all the others out
// again. It gives the colours that a new schedule would, and gives up at anything out of the ordinary.
#ifndef ABUT_SCHEDULE_UPDATE_H
#define ABUT_SCHEDULE_UPDATE_H

#include "work.h"

// `moved` is for SCHEDULE_MOVED. Unless `updated`, the schedule must be made anew.
abut_status abut_update_schedule(const schedule_view *view, bool moved, scope scratch, bool *updated);

#endif
