// The contacts of sleeping bodies. No tick changes one, so it does not matter whether a tick sees it.
#ifndef ABUT_CONTACTS_ASLEEP_H
#define ABUT_CONTACTS_ASLEEP_H

#include "base/id_map.h"
#include "lookup.h"

// Stored impulses are those of one substep, so they follow its length. A sleeper's do so only as it wakes.
void abut_rescale_impulses(contacts *contacts, const bodies *bodies, float substep);
void abut_rescale_woken(contacts *contacts, const bodies *bodies);

// The substeps, of the length that a sleeping contact's impulses are for, in a tick of this many.
static inline float substeps_asleep(const contacts *contacts, uint32_t slot, uint32_t substeps)
{
    const float own = contacts->has_own_substeps ? contacts->sleep.items[slot].substep : 0;
    return own != 0 ? (float)substeps * (contacts->substep / own) : (float)substeps;
}

// Remembers the material and shapes that a contact falls asleep with, and tells whether they have changed.
void abut_note_sleeping_contact(contacts *contacts, uint32_t slot);
bool abut_changed_in_sleep(const contacts *contacts, uint32_t slot);
// A contact of this tick's pairs is stale only for having moved fast, which those of sleepers no longer do.
void abut_freshen_sleeping_contacts(contacts *contacts, const bodies *bodies);

// A pair that is left out names no shapes, so a contact must remember them to end when one is destroyed. This
// notes those of the submitted pairs that have a body with one of these flags.
void abut_note_shapes(const lookup_view *view, uint32_t body_flags);
abut_status abut_reserve_lost_shapes(contacts *contacts, uint32_t count);
// There is room for it.
static inline void add_lost_shape(contacts *contacts, shape_name lost)
{
    contacts->lost_shapes.items[contacts->lost_count++] = lost;
}

// Makes a set of the lost shapes.
abut_status abut_index_lost_shapes(const contacts *contacts, id_map *lost);
bool abut_has_lost_shape(const id_map *lost, const contact_sleep *sleep);
// Moves the kept contacts that have lost a shape to those that end.
void abut_end_shapeless(const contacts *contacts, const id_map *lost, absent_contacts *absent);
// Once those have ended.
void abut_drop_lost_shapes(const lookup_view *view);

#endif
