// What the reports are read from, and a contact as they see it.
#ifndef ABUT_REPORT_VIEW_H
#define ABUT_REPORT_VIEW_H

#include "composites/merge.h"
#include "contacts/manifold_view.h"
#include "schedule/schedule.h"
#include "solve/impulses.h"

typedef struct report_view {
    const environment *env;
    const tick_params *params;
    const bodies *bodies;
    const pairs *pairs;
    const contacts *contacts;
    const merges *merges;
    const schedule *schedule;
    const tick_impulses *impulses; // null unless the tick has been solved, and asked for them
    const struct joints *joints;
} report_view;

// One for each pair, then one for each contact that was kept.
static inline uint32_t report_count(const tick_params *params, const pairs *pairs)
{
    return pairs->count + (is_paused(params) ? 0 : pairs->kept_count);
}

void abut_view_contact(const report_view *view, uint32_t slot, manifold_view *manifold);
// A patch, with the tick's impulses if the view has them.
void abut_view_patch(const report_view *view, uint32_t patch, manifold_view *manifold);
// How far, or how fast, two motion records open one point.
float abut_point_opening(const report_view *view, const float *motion_a, const float *motion_b,
                         const manifold_view *manifold, uint32_t point);
// Along the normal at one point, before the solve.
float abut_point_speed(const report_view *view, const uint32_t row[2], const manifold_view *manifold,
                       uint32_t point);
// The whole normal impulses of a finished tick's reports. A sleeper's is the one that it fell asleep with.
void abut_read_loads(const report_view *view, const uint32_t *reports, uint32_t count, float *loads);

#endif
