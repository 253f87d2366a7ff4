// Contacts that found no colour.
#ifndef ABUT_SCHEDULE_OVERFLOW_H
#define ABUT_SCHEDULE_OVERFLOW_H

#include "work.h"

// Appends the phases of the `count` entries that are overflow.
abut_status abut_lay_out_overflow(const schedule_view *view, group *group, const entry *entries,
                                  uint32_t entry_count, uint32_t count, scope scratch);

#endif
