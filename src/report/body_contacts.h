// Each body's touching contacts, and what it stands on.
#ifndef ABUT_REPORT_BODY_CONTACTS_H
#define ABUT_REPORT_BODY_CONTACTS_H

#include "view.h"

// The tick only links each body's contacts, in no order. The work of a query is done when it is made. An
// "end" is twice a slot, plus the side that the body is on; 0 ends a list.
typedef struct body_contacts {
    ARRAY(uint32_t) first; // by row
    ARRAY(uint32_t) next;  // by end
} body_contacts;

// Takes the memory for the lists, so that making them cannot fail.
abut_status abut_reserve_body_contacts(body_contacts *lists, const report_view *view);
void abut_list_body_contacts(body_contacts *lists, const report_view *view);
void abut_release_body_contacts(body_contacts *lists, const environment *env);

// The caller's array of structs.
typedef struct body_contact_array {
    uint8_t *bytes;
    uint32_t size, capacity;
} body_contact_array;

// Writes as many as fit, in the order of their keys, and gives how many the body has.
uint32_t abut_write_body_contacts(const body_contacts *lists, const report_view *view, uint32_t row,
                                  const body_contact_array *out);
// The most level of a body's solid contacts that are level enough. False if there is none.
bool abut_find_ground_contact(const body_contacts *lists, const report_view *view, uint32_t row,
                              const float up[3], float min_slope_cosine, abut_body_contact *ground);

#endif
