// From the tick's bodies to proxies.
#ifndef ABUT_FINDER_INTAKE_H
#define ABUT_FINDER_INTAKE_H

#include "finder.h"

typedef struct row_list {
    uint32_t *row, count;
} row_list;

// given.c: refuses a body whose shape or surface does not exist.
abut_status abut_check_colliders(const finder_view *view, const abut_search *search);
// Follows the bodies that the caller gave. `reshaped` has room for all, and takes those that were at rest and
// have another shape than they had.
abut_status abut_take_rows(const finder_view *view, row_list *reshaped, uint32_t *with_proxies);
// Copies the state of the listed proxies from their rows. One that has no row is at rest.
void abut_copy_rows(const finder_view *view, const uint32_t *list, uint32_t count);

// intake.c: makes and ends proxies, decides which are live, and lists as due all that are or that have
// changed.
abut_status abut_take_bodies(const finder_view *view, row_list *reshaped, scope scratch);

#endif
