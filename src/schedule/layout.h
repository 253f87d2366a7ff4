// Lays a group's contacts out in lanes, colour by colour and class by class.
#ifndef ABUT_SCHEDULE_LAYOUT_H
#define ABUT_SCHEDULE_LAYOUT_H

#include "work.h"

// Appends a group of these rows and entries.
abut_status abut_lay_out_group(const schedule_view *view, worklist work, bool large, scope scratch);
// After the last group: assigns the contacts their lanes, and leaves room for updates.
abut_status abut_close_layout(const schedule_view *view);

#endif
