// The bodies that a tick with kept bodies has moved, woken or put to sleep.
#ifndef ABUT_REPORT_MOVED_H
#define ABUT_REPORT_MOVED_H

#include "view.h"

typedef struct moved_bodies {
    ARRAY(uint32_t) rows; // ascending
    uint32_t count;
} moved_bodies;

abut_status abut_list_moved(moved_bodies *moved, const report_view *view);

#endif
