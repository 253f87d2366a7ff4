// Brings the contacts up to date with the tick's bodies and pairs. Contacts that must end are only listed,
// since the tick has their events to make, and bodies to wake, before it ends them.
#ifndef ABUT_CONTACTS_LOOKUP_H
#define ABUT_CONTACTS_LOOKUP_H

#include "base/arena.h"
#include "contacts.h"
#include "shapes/table.h"

typedef struct lookup_view {
    const environment *env;
    const bodies *bodies;
    const shape_table *shapes;
    pairs *pairs;
    contacts *contacts;
    bool dynamic_set_changed; // since the pairs were last looked up
} lookup_view;

// When rows move: lists the contacts that have lost a body. `new_row` is NONE for those bodies.
abut_status abut_list_orphans(const contacts *contacts, const uint32_t *new_row, scope *scratch,
                              slot_list *ending);
// Ends those, and gives the others their new rows.
void abut_move_contact_rows(contacts *contacts, pairs *pairs, const uint32_t *new_row, slot_list ending);

// The contacts whose pairs were left out of the tick.
typedef struct absent_contacts {
    slot_list kept; // both bodies are stationary
    slot_list ending;
} absent_contacts;

static inline bool repeats_last_list(const pairs *pairs)
{
    return !pairs->changed && pairs->count == pairs->last_count;
}

// The caller's manifolds are news in every tick, even if the look-up finds that their contacts are not.
static inline bool needs_look_up(const pairs *pairs)
{
    return !repeats_last_list(pairs) || pairs->given_count > 0;
}

// Gives each pair its contact.
abut_status abut_look_up_pairs(const lookup_view *view, scope *scratch, absent_contacts *absent);
// A shorter way, once leaves have been added to a list that was looked up in this tick. It clears `done`
// where the whole look-up is needed.
abut_status abut_look_up_late_leaves(const lookup_view *view, bool *done);
// Makes room for a contact of each culled pair.
abut_status abut_reserve_revivals(const lookup_view *view);
// For a list that needs no look-up: sorts the contacts that were kept, whose bodies may have moved since.
abut_status abut_review_kept(const lookup_view *view, scope *scratch, absent_contacts *absent);
// Completes either, by keeping and ending the absent contacts.
void abut_settle_absent(const lookup_view *view, const absent_contacts *absent);

#endif
