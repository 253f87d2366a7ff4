// Lays a group's contacts out in lanes, colour by colour and class by class.
#ifndef ABUT_SCHEDULE_LAYOUT_H
#define ABUT_SCHEDULE_LAYOUT_H

#include "lanes.h"

// Each appends a group. A large one is cut into slices for the workers. A small one comes with its keys
// counted, and leaves its lanes for abut_fill_lanes, so that workers can do both for many groups at once.
abut_status abut_lay_out_large_group(const schedule_view *view, worklist work, scope scratch);
abut_status abut_lay_out_small_group(const schedule_view *view, worklist work, slice_entries *entries,
                                     scope scratch);
// After the last group: assigns the contacts their lanes, and leaves room for updates.
abut_status abut_close_layout(const schedule_view *view);

#endif
