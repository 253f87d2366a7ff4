// Counts what happened between each two bodies, for events that are of body pairs.
#ifndef ABUT_REPORT_BODY_PAIRS_H
#define ABUT_REPORT_BODY_PAIRS_H

#include "base/arena.h"
#include "view.h"

typedef struct body_pair {
    uint64_t id[2]; // the lower first; both 0 in an empty bucket
    uint32_t sensor;
    uint32_t events[ABUT_HIT + 1]; // of its contacts, by kind
    uint32_t touching;             // its contacts that do so now
    float fastest;                 // of its hits
} body_pair;

// An open hash table.
typedef struct body_pairs {
    body_pair *buckets;
    uint32_t mask;
    uint32_t *slots; // room to list the contacts
} body_pairs;

// Makes room for the pairs of so many events.
abut_status abut_open_body_pairs(body_pairs *table, const contacts *contacts, uint32_t events,
                                 scope *scratch);
// First, for each event of a contact.
void abut_count_event(body_pairs *table, const abut_event *event);
// Then once, if any of those is a begin or an end.
void abut_count_touches(body_pairs *table, const report_view *view);
// Then for each of them again, in order: whether it stands for its body pair.
bool abut_stands_for_pair(body_pairs *table, const abut_event *event);

#endif
