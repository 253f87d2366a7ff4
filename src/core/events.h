// What a finished tick has to tell: touches, events and each body's contacts.
#ifndef ABUT_CORE_EVENTS_H
#define ABUT_CORE_EVENTS_H

#include "abut/reports.h"
#include "dimension.h"
#include "memory.h"

typedef struct events {
    ARRAY(abut_event) removed; // the ends of contacts that are gone; an abandoned tick's wait for the next
    uint32_t removed_count;
    ARRAY(uint32_t) order; // ends, begins, hits
    uint32_t first_begin, first_hit, ready;
    ARRAY(uint32_t) first_of_row; // into `of_rows`, with one more for the end
    ARRAY(uint32_t) of_rows;      // slots
} events;

// events.c
abut_status abut_reserve_removals(abut_solver *solver, uint32_t more);
void abut_report_removal(abut_solver *solver, uint32_t slot);
abut_status abut_make_events(abut_solver *solver);

// body_contacts.c
abut_status abut_reserve_body_contacts(abut_solver *solver);
void abut_list_body_contacts(abut_solver *solver);

// view.c
bool abut_contact_is_asleep(const abut_solver *solver, uint32_t slot);
void abut_view_contact(const abut_solver *solver, uint32_t slot, manifold_view *view);
void abut_flip_view(manifold_view *view);
// The velocity of a body's point, given the body's motion record.
void abut_point_velocity(const dimension *dimension, const float *motion, const float anchor[3],
                         float velocity[3]);
// Along the normal at one point, before the solve.
float abut_point_speed(const abut_solver *solver, const uint32_t row[2], const manifold_view *view,
                       uint32_t point);
// The world position of a point given by its offset, for bodies whose centres of mass are at `centre`.
void abut_point_position(const manifold_view *view, const double centre_a[3], const double centre_b[3],
                         const float offset[3], double position[3]);
void abut_centre_of(const abut_solver *solver, uint32_t row, double centre[3]);

#endif
