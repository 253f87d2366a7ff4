// Begin, end and hit events.
#ifndef ABUT_REPORT_EVENTS_H
#define ABUT_REPORT_EVENTS_H

#include "base/arena.h"
#include "view.h"

typedef struct events {
    // End events of contacts that are gone. Those of an abandoned tick are reported by the next.
    ARRAY(abut_event) removed;
    uint32_t removed_count;
    ARRAY(uint32_t) order; // ends, begins, hits
    uint32_t first_begin, first_hit, ready;
} events;

// Before these contacts end: keeps an end event for each that the caller knows to be touching.
abut_status abut_note_removals(events *events, const report_view *view, slot_list ending);
// Makes the tick's events. `contacts` are the view's, whose toggles it clears. With `touches_due` some may
// have begun or stopped touching.
abut_status abut_make_events(events *events, const report_view *view, contacts *contacts, bool touches_due,
                             scope scratch);
// Copies `count` events, from `first` on, to structs of `size` bytes.
void abut_write_events(const events *events, const report_view *view, uint32_t first, uint8_t *out,
                       uint32_t size, uint32_t count);

// At the start of a tick. With `removals`, those that wait to be reported go too.
static inline void drop_events(events *events, bool removals)
{
    events->ready = 0;
    events->removed_count = removals ? 0 : events->removed_count;
}

void abut_release_events(events *events, const environment *env);

#endif
