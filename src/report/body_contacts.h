// Each body's touching contacts, and what it stands on.
#ifndef ABUT_REPORT_BODY_CONTACTS_H
#define ABUT_REPORT_BODY_CONTACTS_H

#include "base/arena.h"
#include "view.h"

typedef struct body_contacts {
    ARRAY(uint32_t) first; // by row, into `slots`; with one more for the end
    ARRAY(uint32_t) slots; // each body's in the order of their keys
} body_contacts;

// Takes the memory for the lists, so that making them cannot fail. `room` is in `scratch`.
abut_status abut_reserve_body_contacts(body_contacts *lists, const report_view *view, scope *scratch,
                                       uint32_t **room);
void abut_list_body_contacts(body_contacts *lists, const report_view *view, uint32_t *room);
void abut_release_body_contacts(body_contacts *lists, const environment *env);

uint32_t abut_count_body_contacts(const body_contacts *lists, const report_view *view, uint32_t row);
abut_body_contact abut_body_contact_at(const body_contacts *lists, const report_view *view, uint32_t row,
                                       uint32_t index);
// The most level of a body's solid contacts that are level enough. False if there is none.
bool abut_find_ground_contact(const body_contacts *lists, const report_view *view, uint32_t row,
                              const float up[3], float min_slope_cosine, abut_body_contact *ground);

#endif
