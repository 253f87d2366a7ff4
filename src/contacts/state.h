// Every way in which another module may change a contact. A change that the schedule must hear of is noted in
// contacts.changes, unless the schedule made it itself. state_lanes.h has those that kernels make.
#ifndef ABUT_CONTACTS_STATE_H
#define ABUT_CONTACTS_STATE_H

#include "base/params.h"
#include "contacts.h"
#include "tuning/physics.h"

// For this module alone.
static inline contact_head *writable_heads(contacts *contacts)
{
    return (contact_head *)contacts->head.items;
}

// For the stage that owns a part of the record: collide has the manifold, and solve the impulses.
static inline float *record_to_fill(contacts *contacts, uint32_t slot)
{
    return contacts->record.items + (size_t)slot * contacts->env->dimension->record_floats;
}

INLINE size_t floats_of_record(size_t axes) { return axes == 2 ? LEAST_RECORD_FLOATS : MAX_RECORD_FLOATS; }

// With constant axes this becomes plain moves.
INLINE void clear_record(const contacts *contacts, float *record, size_t axes)
{
    UNROLL
    for (size_t i = 0; i < floats_of_record(axes); i += 4)
        memset(record + i, 0, sizeof(float[4]));
    for (size_t i = 0; i < 2 * (axes - 1); i++)
        record[contacts->env->dimension->separation_at + i] = NO_POINT;
}

static inline void set_state(contacts *contacts, uint32_t slot, uint32_t state)
{
    contacts->changes |= contacts->head.items[slot].state ^ state;
    writable_heads(contacts)[slot].state = state;
}

// Such a contact passes impacts on, which the schedule must know.
static inline bool is_elastic(const material *material)
{
    return material->restitution >= ELASTIC_RESTITUTION;
}

static inline void set_material(contacts *contacts, uint32_t slot, material material)
{
    contacts->has_elastic |= is_elastic(&material);
    if (contacts->has_elastic && state_of(contacts, slot) & CONTACT_POINTS &&
        is_elastic(&material) != is_elastic(&contacts->info.items[slot].material))
        contacts->changes |= CONTACT_BOUNCY;
    contacts->info.items[slot].material = material;
    contacts->friction.items[slot] = material.friction;
}

// The contact has none yet. `colour` may be ABUT_OVERFLOW_COLOUR or MERGED_COLOUR.
static inline void give_colour(contacts *contacts, uint32_t slot, uint32_t colour)
{
    ASSERT(colour <= MERGED_COLOUR && colour != ABUT_NO_COLOUR &&
           !(state_of(contacts, slot) & CONTACT_COLOUR));
    writable_heads(contacts)[slot].state |= (colour + 1) << CONTACT_COLOUR_SHIFT;
}

static inline void clear_colour(contacts *contacts, uint32_t slot)
{
    writable_heads(contacts)[slot].state &= ~(uint32_t)CONTACT_COLOUR;
}

static inline void couple_if(contacts *contacts, uint32_t slot, bool coupled)
{
    writable_heads(contacts)[slot].state |= (uint32_t)coupled * CONTACT_COUPLED;
}

// Workers may do this at once, for other contacts.
static inline void toggle_touching(contacts *contacts, uint32_t slot)
{
    writable_heads(contacts)[slot].state ^= CONTACT_TOUCHING | CONTACT_TOGGLED;
}

// Once the toggle has become an event.
static inline void clear_toggle(contacts *contacts, uint32_t slot)
{
    writable_heads(contacts)[slot].state &= ~(uint32_t)CONTACT_TOGGLED;
}

// Once its sleep has been checked against its material and shapes.
static inline void clear_updated(contacts *contacts, uint32_t slot)
{
    writable_heads(contacts)[slot].state &= ~(uint32_t)CONTACT_UPDATED;
}

// For the flags that workers changed through state_lanes.h.
static inline void note_state_changes(contacts *contacts, uint32_t flags) { contacts->changes |= flags; }

// CHANGED_SOLVED_SET, if some contact has changed in a way that the schedule must follow, since the last
// call.
uint32_t abut_take_contact_changes(contacts *contacts);

void abut_clear_manifold(contacts *contacts, uint32_t slot);

// Takes CONTACT_COUPLED away, and the colour and warm start as well unless the contact is solid.
void abut_unschedule_contact(contacts *contacts, uint32_t slot);

// Has the contacts of new, forgotten and changed bodies clipped again, and drops what they must not inherit.
void abut_follow_body_changes(contacts *contacts, const bodies *bodies);
// Has every contact clipped again.
void abut_expire_manifolds(contacts *contacts);
void abut_scale_impulses(contacts *contacts, uint32_t slot, float factor);

// For a snapshot: gives a contact that was just made its state, with no colour yet, and its digests.
static inline void restore_contact(contacts *contacts, uint32_t slot, uint32_t state, uint32_t shape_digest,
                                   uint32_t sleep_digest)
{
    set_state(contacts, slot, CONTACT_LIVE | state);
    contacts->info.items[slot].shape_digest = shape_digest;
    contacts->info.items[slot].sleep_digest = sleep_digest;
    contacts->has_sensors |= (state & CONTACT_SENSOR) != 0;
    contacts->has_leaves |= (state & CONTACT_LEAF) != 0;
}

// For these three the optional array must exist.
static inline void set_extras(contacts *contacts, uint32_t slot, contact_extras extras)
{
    contacts->extras.items[slot] = extras;
}
static inline void set_sleep(contacts *contacts, uint32_t slot, contact_sleep sleep)
{
    contacts->sleep.items[slot] = sleep;
    contacts->has_own_substeps |= sleep.substep != 0;
}
static inline void set_word(contacts *contacts, uint32_t slot, uint64_t value)
{
    contacts->word.items[slot] = value;
}

// What the caller may edit, with the sides in the contact's order. `flags` are CONTACT_OFF and
// CONTACT_SENSOR.
typedef struct contact_edit {
    material material;
    contact_extras extras;
    uint32_t flags;
} contact_edit;

// There is room for the extras, if it has any.
void abut_apply_edit(contacts *contacts, const tick_params *params, uint32_t slot, const contact_edit *edit);

#endif
