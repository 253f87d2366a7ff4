// The validators of the colours, the lanes and the islands. They exist only in builds with assertions.
#ifndef ABUT_SCHEDULE_VALIDATE_H
#define ABUT_SCHEDULE_VALIDATE_H

#include "schedule.h"

void abut_validate_schedule(const schedule_view *view);

#endif
