// The contacts that last from tick to tick, by slot. Side A has the lower id. Slot 0 is an empty contact,
// for padding lanes to read.
#ifndef ABUT_CORE_CONTACTS_H
#define ABUT_CORE_CONTACTS_H

#include "pairs.h"
#include "vector.h"

enum {
    CONTACT_LIVE = 1 << 0,
    CONTACT_FLIPPED = 1 << 1, // the caller's A is this B
    CONTACT_KEPT = 1 << 2,    // left out of this tick's list
    CONTACT_GIVEN = 1 << 3,   // its manifold comes from the caller
    CONTACT_STALE = 1 << 4,   // must be clipped again

    CONTACT_FILTERED = 1 << 5, // not even clipped
    CONTACT_OFF = 1 << 6,
    CONTACT_SENSOR = 1 << 7,
    CONTACT_BOUNCY = 1 << 8,
    CONTACT_SPECIAL = 1 << 9,   // has contact_extras, and takes the rare kernel
    CONTACT_RESTATED = 1 << 10, // its material or shapes were written since its sleep was last checked
    CONTACT_MIXED = CONTACT_FILTERED | CONTACT_OFF | CONTACT_SENSOR | CONTACT_BOUNCY | CONTACT_SPECIAL,

    CONTACT_POINTS = 1 << 11, // has a manifold
    CONTACT_MULTI = 1 << 12,  // of several points
    CONTACT_IMPACT = 1 << 13, // closes fast, in a way that needs the rare kernel
    CONTACT_STRIKE = 1 << 14, // closes so fast that it may drive a body through another
    CONTACT_RECYCLED = 1 << 15,
    CONTACT_MATCHED_SHIFT = 16, // a bit a point
    CONTACT_MATCHED = 15 << CONTACT_MATCHED_SHIFT,
    CONTACT_ON_TILE = 1 << 23, // its manifold is with solid scenery, which may have flush neighbours
    CONTACT_GEOMETRY = CONTACT_ON_TILE | CONTACT_POINTS | CONTACT_MULTI | CONTACT_IMPACT | CONTACT_STRIKE |
                       CONTACT_RECYCLED | CONTACT_MATCHED,

    CONTACT_BRACED = 1 << 20, // one of its bodies may bounce, so it takes part in the bounce pass
    CONTACT_TOUCHING = 1 << 21,
    CONTACT_TOGGLED = 1 << 22, // TOUCHING changed in this tick
    CONTACT_COLOUR_SHIFT = 24, // its colour + 1, or 0
    CONTACT_COLOUR = 63 << CONTACT_COLOUR_SHIFT,

    // The flags that the schedule is made from.
    CONTACT_SCHEDULED = CONTACT_OFF | CONTACT_SENSOR | CONTACT_BOUNCY | CONTACT_SPECIAL | CONTACT_POINTS |
                        CONTACT_MULTI | CONTACT_IMPACT | CONTACT_COLOUR
};

static inline bool is_solid(uint32_t state)
{
    return (state & (CONTACT_POINTS | CONTACT_OFF | CONTACT_SENSOR)) == CONTACT_POINTS;
}

enum {
    MAX_SLOTS = 4 * ABUT_MAX_PAIRS
};

// A contact's seat says how the schedule last saw it: its kind, over 1 + its lane, or 0 if it has none.
#define SEAT_KIND (UINT32_C(1) << 30)
#define SEAT_LANE (SEAT_KIND - 1)

// 1 + the class that a solid contact's own state calls for.
static inline uint32_t seat_kind(uint32_t state)
{
    const uint32_t own_class = (state & (CONTACT_IMPACT | CONTACT_SPECIAL)) ? CLASS_RARE
                               : state & CONTACT_MULTI                      ? CLASS_PATCH
                                                                            : CLASS_POINT;
    return is_solid(state) ? (own_class + 1) * SEAT_KIND : 0;
}

// One gather's worth.
typedef struct contact_head {
    uint32_t row[2];
    uint32_t state;
    uint32_t pair; // its report's index
} contact_head;

typedef struct contact_link {
    uint32_t part[2];
    uint32_t hash, next; // its bucket's chain, or the free list
    uint32_t shape_digest;
    uint32_t sleep_digest; // of its material and shapes as it fell asleep
    material material;
} contact_link;

typedef struct contact_extras {
    float belt_a[3], mass_scale_a;
    float belt_b[3], mass_scale_b;
    float surface_velocity[3], unused;
} contact_extras;

typedef struct contact_key {
    uint64_t id[2];
    uint32_t part[2];
} contact_key;

typedef struct contacts {
    uint32_t count; // slots ever used
    uint32_t live, capacity;
    uint32_t first_free;
    ARRAY(contact_head) head;
    ARRAY(contact_link) link;
    ARRAY(float) record;
    ARRAY(float) friction; // the link's again, where prepare finds it without fetching the links
    ARRAY(uint32_t) seat;
    ARRAY(contact_extras) extras; // these two exist once something has needed them
    ARRAY(uint64_t) word;
    ARRAY(uint32_t) buckets;
    uint32_t bucket_mask;
    float substep;    // the length that the stored impulses are for
    uint32_t changes; // the state flags that some contact changed since the last schedule
    bool has_sensors;
    bool touches_due; // some contact may have begun or stopped touching
} contacts;

static inline void set_state(contacts *contacts, uint32_t slot, uint32_t state)
{
    contacts->changes |= contacts->head.items[slot].state ^ state;
    contacts->head.items[slot].state = state;
}

static inline void set_material(contacts *contacts, uint32_t slot, material material)
{
    contacts->link.items[slot].material = material;
    contacts->friction.items[slot] = material.friction;
}

static inline uint32_t seated_lane(const contacts *contacts, uint32_t slot)
{
    return (contacts->seat.items[slot] & SEAT_LANE) - 1;
}

static inline void seat_in_lane(contacts *contacts, uint32_t slot, uint32_t lane)
{
    contacts->seat.items[slot] = (contacts->seat.items[slot] & ~SEAT_LANE) | (lane + 1);
}

// Names a contact, with the side of the lower id first.
typedef struct contact_query {
    uint32_t row[2], part[2];
} contact_query;

static inline bool is_contact(const contacts *contacts, uint32_t slot, const contact_query *query)
{
    return same_bytes(contacts->head.items[slot].row, query->row, sizeof query->row) &&
           same_bytes(contacts->link.items[slot].part, query->part, sizeof query->part);
}

static inline contact_extras plain_extras(void)
{
    return (contact_extras){.mass_scale_a = 1, .mass_scale_b = 1};
}

// Which of the optional arrays to have, besides those that exist.
enum {
    WITH_EXTRAS = 1 << 0,
    WITH_WORDS = 1 << 1
};

// table.c: in a look-up, more slots cost the scratch array its contents.
abut_status abut_reserve_contacts(abut_solver *solver, uint32_t slots, uint32_t with);
// Remakes all that follows from the heads and links: the buckets, the free list and the frictions.
void abut_rebuild_table(contacts *contacts);
// Finds each contact, or makes an empty one.
abut_status abut_find_contacts(abut_solver *solver, const contact_query *queries, uint32_t count,
                               uint32_t *slots);
// Wakes what it held. An end event needs room already.
void abut_end_contact(abut_solver *solver, uint32_t slot);
void abut_clear_manifold(abut_solver *solver, uint32_t slot);
// Takes its bracing away, and its colour and warm start unless it is solid.
void abut_strip_contact(abut_solver *solver, uint32_t slot);
float abut_least_separation(const abut_solver *solver, uint32_t slot);

// claim.c: fills in pairs.slot, and gives the number of contacts that it names. pairs.last_slot has the last
// list and then its padding of zeros; it is left with those that were not claimed.
enum {
    LAST_LIST_PADDING = 25
};
abut_status abut_claim_contacts(abut_solver *solver, uint32_t *claimed);

// lookup.c: gives each pair its contact, and ends or keeps the contacts that are absent.
abut_status abut_look_up_pairs(abut_solver *solver);

#endif
