// The kernels that find the schedule's work; work.h says what each does.
#ifndef ABUT_SCHEDULE_CLASSIFY_H
#define ABUT_SCHEDULE_CLASSIFY_H

#include "base/lanes.h"
#include "work.h"

classify_kernel KERNEL(abut_classify);
changes_kernel KERNEL(abut_list_changes);

#endif
