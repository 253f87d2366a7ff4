// Appending to a schedule: its phases, batches and solver bodies.
#ifndef ABUT_SCHEDULE_BATCHES_H
#define ABUT_SCHEDULE_BATCHES_H

#include "work.h"

// The lanes from `used` on are padding.
typedef struct batch_order {
    uint32_t width, key, lanes, used;
} batch_order;

abut_status abut_add_phase(const schedule_view *view, phase_kind kind);
abut_status abut_reserve_lanes(const schedule_view *view, uint64_t lanes);
// Appends a batch to the latest phase, at the end of the schedule's lanes.
abut_status abut_add_batch(const schedule_view *view, group *group, batch_order order);
// The same for any phase, where there is room already.
void abut_append_batch(const schedule_view *view, group *group, phase *phase, batch_order order,
                       uint32_t padding);

// Gives its index in the group. There is room for it.
uint32_t abut_add_solver_body(schedule *schedule, group *group, uint32_t row);
// The solver body of one side of a contact: the body's own, or a new one if it is not dynamic.
uint32_t abut_solver_body(const schedule_view *view, group *group, uint32_t row);

#endif
