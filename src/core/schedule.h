// The schedule: which lane of which bundle solves each contact, and in what order. It is kept from tick to
// tick, and mended while few contacts change. Results depend on the colours and rounds alone, never on groups
// or lanes.
#ifndef ABUT_CORE_SCHEDULE_H
#define ABUT_CORE_SCHEDULE_H

#include "abut/reports.h"
#include "contacts.h"
#include "dimension.h"
#include "memory.h"

enum {
    DYNAMIC_COLOURS = 20, // the rest are for contacts with scenery, which are solved last
    DYNAMIC_MASK = (1 << DYNAMIC_COLOURS) - 1,
    COLOUR_COUNT = ABUT_OVERFLOW_COLOUR,
    LANES_AHEAD = 4 * MAX_LANES // of the contacts that are being fetched; lane_slot has room for them
};

// A run of bundles of one class.
typedef struct batch {
    const kernels *kernels;
    uint64_t first_float[PIECE_COUNT]; // in its group's pieces
    uint32_t first_lane, bundle_count;
    uint32_t lanes, used; // in a colour, those that are used come first
    uint32_t padding;     // the place of the others, as a lane has it
    uint32_t group, colour;
    uint32_t next; // in its phase, or NONE
    contact_class contact_class;
} batch;

typedef enum phase_kind {
    PHASE_COLOUR, // no body is in two lanes, of any slice
    PHASE_ROUNDS, // overflow: its bundles run in order
    PHASE_HUBS    // likewise, on copies of the hubs that are merged afterwards
} phase_kind;

typedef struct phase {
    phase_kind kind;
    uint32_t first_batch, last_batch; // NONE if it is empty
} phase;

// A body with so many contacts that it is solved as several lighter ones.
typedef struct hub {
    uint32_t place, first_copy, copies;
} hub;

// A run of places, in blocks of MAX_LANES; so every block is whole bundles on any back end.
typedef struct block_range {
    uint32_t begin, end;
} block_range;

static inline uint32_t blocks_of(uint32_t places) { return (places + MAX_LANES - 1) / MAX_LANES; }

// One worker's share of a group. The slices of a group all have the same phases, though some are empty.
typedef struct slice {
    uint32_t first_phase;
    block_range bodies, others;
} slice;

// Islands that are solved together. Each body in the solver has a place: first the group's own, then one
// for each contact with scenery, copy of a hub, and batch's padding, then spares. So no two threads write one
// place.
typedef struct group {
    uint32_t first_place, body_count, place_count, spare_places;
    uint32_t colours; // a bit for each that has a phase
    uint64_t floats[PIECE_COUNT];
    uint32_t first_slice, slice_count, phase_count;
    uint32_t first_hub, hub_count;
    bool large; // solved in the leader's workspace, before the groups that are a task each
} group;

typedef struct schedule {
    bool valid, bounces, has_islands;
    bool whole;              // one group, as the public stages need
    uint32_t grouping_pause; // schedules to make before looking for separate islands again

    uint32_t jumps;     // lanes whose slot does not follow the one before
    uint64_t jumps_met; // summed over the ticks since the slots were tidied

    uint32_t fresh_count; // that the last new schedule coloured
    uint32_t solved_count, manifold_count, overflow_count, awake_count;
    uint32_t colour_size[COLOUR_COUNT];
    ARRAY(uint32_t) colours; // by row: a bit for each that a dynamic body's contacts have
    ARRAY(uint32_t) place;   // by row, counted from the first group's

    ARRAY(group) groups;
    ARRAY(slice) slices;
    ARRAY(phase) phases;
    ARRAY(batch) batches;
    ARRAY(hub) hubs;
    ARRAY(uint32_t) place_row;     // NONE for padding
    ARRAY(uint32_t) lane_slot;     // 0 for padding
    ARRAY(uint32_t) lane_place[2]; // times the floats of a motion record
    uint32_t group_count, slice_count, phase_count, batch_count, hub_count, place_count, lane_count;
    uint32_t lane_limit; // that mending may go up to
} schedule;

// A contact that is solved, and its colour and class as colour * CLASS_COUNT + class.
typedef struct entry {
    uint32_t slot, bucket;
} entry;

static inline bool is_overflow(uint32_t bucket) { return bucket >= COLOUR_COUNT * CLASS_COUNT; }
// Only these are sure to have two dynamic bodies.
static inline bool has_dynamic_colour(uint32_t bucket) { return bucket < DYNAMIC_COLOURS * CLASS_COUNT; }

// What is to be scheduled. It is all in scratch memory, and `room` is the rest of that.
typedef struct worklist {
    entry *entries;
    uint32_t *rows;
    uint32_t entry_count, row_count;
    uint32_t *room;
} worklist;

// What the first look at the contacts found.
typedef struct census {
    uint32_t manifolds, overflow;
    uint32_t fresh; // entries that have no colour yet. Their indices are at the start of the room
    bool bounces;
} census;

// colour.c: lists the entries, and gives a colour to those that lack one.
void abut_colour_contacts(abut_solver *solver, worklist *work);

// Colours the entries whose indices are at the start of the room.
void abut_colour_fresh(abut_solver *solver, const worklist *work, uint32_t fresh);

// mend.c: if false, the schedule must be made anew. `work` needs no rows.
bool abut_mend_schedule(abut_solver *solver, worklist work);

// tidy.c: before the pairs are looked up, may move the contacts to other slots.
abut_status abut_tidy_contacts(abut_solver *solver);

// islands.c: points each awake body at the root of its island. The solved contacts' slots are `stride` apart.
void abut_find_islands(abut_solver *solver, const uint32_t *slots, size_t stride, uint32_t count);

// groups.c
abut_status abut_make_schedule(abut_solver *solver, bool whole);

// slices.c: where each slice's rows and entries end, once the lists are in the order of the slices.
typedef struct cuts {
    uint32_t count;
    uint32_t block_end[ABUT_MAX_WORKERS], entry_end[ABUT_MAX_WORKERS];
} cuts;
void abut_cut_slices(abut_solver *solver, worklist *work, cuts *cuts);

// layout.c: appends a group of these rows and entries.
abut_status abut_lay_out_group(abut_solver *solver, worklist work, bool large);
abut_status abut_add_phase(abut_solver *solver, phase_kind kind);
// After the last group: gives the contacts their lanes, and leaves room to mend.
abut_status abut_close_layout(abut_solver *solver);

// The lanes from `used` on are padding.
typedef struct batch_order {
    const kernels *kernels;
    uint32_t bucket, lanes, used;
} batch_order;

// Appends a batch to the latest phase, at the end of the schedule's lanes.
abut_status abut_add_batch(abut_solver *solver, group *group, batch_order order);
// The same for any phase, where there is room already.
void abut_append_batch(abut_solver *solver, group *group, phase *phase, batch_order order, uint32_t padding);
// The place of a body for one contact: its own, or a new one for scenery.
uint32_t abut_place_of(abut_solver *solver, group *group, uint32_t row);

// overflow.c: the most words that any group's plan needs, at the end of the scratch array.
uint64_t abut_overflow_words(const abut_solver *solver);
// Appends the phases of the entries that have no colour.
abut_status abut_lay_out_overflow(abut_solver *solver, group *group, const entry *entries,
                                  uint32_t entry_count, uint32_t overflow_count);

// sleep.c
void abut_wake_islands(abut_solver *solver);
void abut_time_rest(abut_solver *solver, const struct workspace *space, const uint32_t *rows, uint32_t first,
                    uint32_t count);
void abut_sleep_islands(abut_solver *solver);

#endif
