// The contacts that last from tick to tick, by slot. Side A has the lower id. Slot 0 is an empty contact,
// for padding lanes to read.
#ifndef ABUT_CONTACTS_CONTACTS_H
#define ABUT_CONTACTS_CONTACTS_H

#include "base/sort.h"
#include "bodies/bodies.h"
#include "pairs.h"

enum {
    CONTACT_LIVE = 1 << 0,
    CONTACT_FLIPPED = 1 << 1, // the caller's A is this B
    CONTACT_KEPT = 1 << 2,    // left out of this tick's list
    CONTACT_GIVEN = 1 << 3,   // its manifold comes from the caller
    CONTACT_STALE = 1 << 4,   // must be clipped again, however little its bodies move

    CONTACT_FILTERED = 1 << 5, // not even clipped
    CONTACT_OFF = 1 << 6,
    CONTACT_SENSOR = 1 << 7,
    CONTACT_BOUNCY = 1 << 8,
    CONTACT_HAS_EXTRAS = 1 << 9, // has contact_extras, and takes the rare kernel
    CONTACT_UPDATED = 1 << 10,   // its material or shapes were written since its sleep was last checked
    CONTACT_SURFACE_FLAGS =
        CONTACT_FILTERED | CONTACT_OFF | CONTACT_SENSOR | CONTACT_BOUNCY | CONTACT_HAS_EXTRAS,

    CONTACT_POINTS = 1 << 11, // has a manifold
    CONTACT_MULTI = 1 << 12,  // of several points
    CONTACT_IMPACT = 1 << 13, // closes fast, and bounces or lands on several points
    CONTACT_DEEP = 1 << 30,   // overlaps deeply, so its push is undone after every substep
    // Either calls for the rare kernel, with the points solved together.
    CONTACT_UNSETTLED = CONTACT_IMPACT | CONTACT_DEEP,
    CONTACT_HARD_HIT = 1 << 14, // closes so fast that it may drive a body through another
    CONTACT_RECYCLED = 1 << 15,
    // A recycled contact is never deep, so the two together stand for a third case that calls for the rare
    // kernel: it rests on points that are close together. Its push is not undone.
    CONTACT_NARROW = CONTACT_RECYCLED | CONTACT_DEEP,
    CONTACT_MATCHED_SHIFT = 16, // a bit a point
    CONTACT_MATCHED = 15 << CONTACT_MATCHED_SHIFT,
    CONTACT_ON_TILE =
        1 << 23, // its manifold is with a solid non-dynamic shape, which may be one of several flush tiles
    // A caller's manifold is never on a tile, so likewise: its narrow phase reported no point until that
    // overlapped.
    CONTACT_UNFORESEEN = CONTACT_GIVEN | CONTACT_ON_TILE,
    CONTACT_GEOMETRY = CONTACT_ON_TILE | CONTACT_POINTS | CONTACT_MULTI | CONTACT_UNSETTLED |
                       CONTACT_HARD_HIT | CONTACT_RECYCLED | CONTACT_MATCHED,

    // It joins the restitution pass, with its points solved together: one of its bodies may bounce.
    CONTACT_COUPLED = 1 << 20,
    CONTACT_TOUCHING = 1 << 21,
    CONTACT_TOGGLED = 1 << 22, // TOUCHING changed in this tick
    CONTACT_COLOUR_SHIFT = 24, // its colour + 1, or 0
    CONTACT_COLOUR = 63 << CONTACT_COLOUR_SHIFT,

    // The flags that the schedule is made from.
    CONTACT_SCHEDULED = CONTACT_OFF | CONTACT_SENSOR | CONTACT_BOUNCY | CONTACT_HAS_EXTRAS | CONTACT_POINTS |
                        CONTACT_MULTI | CONTACT_UNSETTLED | CONTACT_COLOUR
};

// It is between leaves of a searched composite pair, so it may be merged with others of the same two bodies.
#define CONTACT_LEAF UINT32_C(0x80000000)

enum {
    // In place of a colour: another contact stands for it in the solver; see composites/merge.h.
    MERGED_COLOUR = ABUT_NO_COLOUR + 1,
    CONTACT_MERGED = (MERGED_COLOUR + 1) << CONTACT_COLOUR_SHIFT
};

static inline bool is_solid(uint32_t state)
{
    return (state & (CONTACT_POINTS | CONTACT_OFF | CONTACT_SENSOR)) == CONTACT_POINTS;
}

static inline bool is_narrow(uint32_t state) { return (state & CONTACT_NARROW) == CONTACT_NARROW; }

static inline bool is_merged(uint32_t state) { return (state & CONTACT_COLOUR) == CONTACT_MERGED; }

// Whether it takes a lane of the solver while one of its bodies is awake.
static inline bool takes_lane(uint32_t state) { return is_solid(state) && !is_merged(state); }

enum {
    MAX_SLOTS = 4 * ABUT_MAX_PAIRS
};

// One gather's worth.
typedef struct contact_head {
    uint32_t row[2];
    uint32_t state;
    uint32_t pair; // its report's index
} contact_head;

typedef struct contact_info {
    uint32_t part[2];
    uint32_t hash;
    uint32_t next; // on the list that the slot is in: its bucket's, or that of the free slots
    uint32_t shape_digest;
    uint32_t sleep_digest; // of its material and shapes as it fell asleep
    material material;
} contact_info;

typedef struct contact_extras {
    float belt_a[3], mass_scale_a;
    float belt_b[3], mass_scale_b;
    float surface_velocity[3], unused;
} contact_extras;

// A shape as a contact remembers it. A snapshot may go to a solver that has other handles, so both must
// agree.
typedef struct shape_name {
    uint32_t handle, digest;
} shape_name;

// What a contact needs only while one of its bodies is asleep; see asleep.h.
typedef struct contact_sleep {
    shape_name shape[2]; // of its pair as it was submitted, in any order; 0 if not known
    float substep;       // the length that its impulses are for, or 0 if that is contacts.substep
} contact_sleep;

// Unpacks a record, and the tick's impulses unless they are null. `view` comes zeroed.
struct manifold_view;
typedef void unpack_fn(const float *record, const float *totals, struct manifold_view *view);

typedef struct contacts {
    const environment *env;
    const struct contact_scans *scans;
    unpack_fn *unpack;

    uint32_t count; // slots ever used
    uint32_t live, capacity, most_capacity;
    uint32_t first_free;
    ARRAY(const contact_head) head; // written by this module alone; see state.h
    ARRAY(contact_info) info;
    ARRAY(float) record;   // the manifold and its warm start, as the dimension lays them out
    ARRAY(float) friction; // a copy of the material's, which prepare fetches alone

    ARRAY(contact_extras) extras; // these three exist once something has needed them
    ARRAY(uint64_t) word;
    ARRAY(contact_sleep) sleep;
    ARRAY(shape_name) lost_shapes; // destroyed since the last look-up, while sleepers may have rested on them
    uint32_t lost_count;
    ARRAY(uint32_t) buckets;
    uint32_t bucket_mask;
    float substep;    // the length that the stored impulses are for
    uint32_t changes; // the state flags that some contact changed since the last schedule
    bool has_sensors, has_leaves, has_elastic, has_own_substeps; // or may have
} contacts;

// Names a contact, with the side of the lower id first.
typedef struct contact_query {
    uint32_t row[2], part[2];
} contact_query;

static inline bool is_contact(const contacts *contacts, uint32_t slot, const contact_query *query)
{
    return same_bytes(contacts->head.items[slot].row, query->row, sizeof query->row) &&
           same_bytes(contacts->info.items[slot].part, query->part, sizeof query->part);
}

static inline contact_extras plain_extras(void)
{
    return (contact_extras){.mass_scale_a = 1, .mass_scale_b = 1};
}

// Slots, in temporary memory.
typedef struct slot_list {
    uint32_t *slot;
    uint32_t count;
} slot_list;

static inline uint32_t state_of(const contacts *contacts, uint32_t slot)
{
    return contacts->head.items[slot].state;
}

// From 0 to ABUT_OVERFLOW_COLOUR, or ABUT_NO_COLOUR, or MERGED_COLOUR.
static inline uint32_t colour_of(uint32_t state)
{
    const uint32_t stored = (state & CONTACT_COLOUR) >> CONTACT_COLOUR_SHIFT;
    return stored ? stored - 1 : ABUT_NO_COLOUR;
}

static inline const float *record_of(const contacts *contacts, uint32_t slot)
{
    return contacts->record.items + (size_t)slot * contacts->env->dimension->record_floats;
}

static inline contact_extras extras_of(const contacts *contacts, uint32_t slot)
{
    return state_of(contacts, slot) & CONTACT_HAS_EXTRAS ? contacts->extras.items[slot] : plain_extras();
}

// The sum of its normal impulses.
static inline float load_of_record(const dimension *dimension, const float *record)
{
    const float *impulse = record + dimension->impulses_at;
    return dimension->max_points == 2 ? impulse[0] + impulse[1]
                                      : (impulse[0] + impulse[1]) + (impulse[2] + impulse[3]);
}

static inline float least_separation_of(const contacts *contacts, uint32_t slot)
{
    const float *separation = record_of(contacts, slot) + contacts->env->dimension->separation_at;
    float least = separation[0];
    for (uint32_t i = 1; i < contacts->env->dimension->max_points; i++)
        least = lesser(separation[i], least);
    return least;
}

// The contacts with their bodies' ids: the context for sorting slots with key_of_slot.
typedef struct contact_keys {
    const contact_head *head;
    const contact_info *info;
    const uint64_t *id;
} contact_keys;

static inline contact_keys keys_of(const contacts *contacts, const bodies *bodies)
{
    return (contact_keys){contacts->head.items, contacts->info.items, bodies->last->id.items};
}

INLINE contact_key key_of_slot(const void *context, uint32_t slot)
{
    const contact_keys *keys = context;
    const uint32_t *row = keys->head[slot].row, *part = keys->info[slot].part;
    return (contact_key){{keys->id[row[0]], keys->id[row[1]]}, {part[0], part[1]}};
}

static inline contact_key key_of(const contacts *contacts, const bodies *bodies, uint32_t slot)
{
    const contact_keys keys = keys_of(contacts, bodies);
    return key_of_slot(&keys, slot);
}

// Of a solved contact: side A's, unless that is not dynamic.
static inline uint32_t dynamic_row(const contacts *contacts, const bodies *bodies, uint32_t slot)
{
    const uint32_t *row = contacts->head.items[slot].row;
    return row[!is_dynamic(bodies->flags.items[row[0]])];
}

static inline bool is_contact_asleep(const contacts *contacts, const bodies *bodies, uint32_t slot)
{
    const uint32_t *row = contacts->head.items[slot].row, *flags = bodies->flags.items;
    return bodies->has_sleepers && (flags[row[0]] | flags[row[1]]) & BODY_ASLEEP;
}

#endif
