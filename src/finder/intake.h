// From the tick's bodies to proxies.
#ifndef ABUT_FINDER_INTAKE_H
#define ABUT_FINDER_INTAKE_H

#include "finder.h"

// Refuses a body whose shape or surface does not exist.
abut_status abut_check_colliders(const finder_view *view, const abut_search *search);

// Makes and ends proxies, decides which are live, and lists as due all that are or that have changed.
// `reshaped` has room for every row, and takes those that were at rest and have another shape than they had.
abut_status abut_take_bodies(const finder_view *view, uint32_t *reshaped, uint32_t *reshaped_count);

// Copies the state of the listed proxies from their rows. One that has no row is at rest.
void abut_copy_rows(const finder_view *view, const uint32_t *list, uint32_t count);

#endif
