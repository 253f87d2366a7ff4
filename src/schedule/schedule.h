// The schedule: which lane of which bundle solves each contact, and in what order. It is kept from tick to
// tick, and updated in place while few contacts change. Results depend on the colours and rounds alone, never
// on groups or lanes.
#ifndef ABUT_SCHEDULE_SCHEDULE_H
#define ABUT_SCHEDULE_SCHEDULE_H

#include "base/arena.h"
#include "base/params.h"
#include "contacts/contacts.h"
#include "tuning/physics.h"
#include "tuning/speed.h"

enum {
    DYNAMIC_MASK = (1 << DYNAMIC_COLOURS) - 1,
    COLOUR_COUNT = ABUT_OVERFLOW_COLOUR,
    // Prepare prefetches the contacts this many lanes ahead, so lane_slot has room for them past its end.
    LANES_AHEAD = PREPARE_AHEAD * MAX_LANES
};

// A bundle is kept in pieces, each in an array of its own, so that a pass streams only what it reads.
typedef enum piece {
    PIECE_FRONT, // all that the push needs
    PIECE_BACK,  // what the relax pass needs as well
    PIECE_RARE,  // what only impacts and rare contacts have
    PIECE_COUNT
} piece;

// A run of bundles of one class.
typedef struct batch {
    uint32_t width;                    // of its kernels: the back end's lanes, or 1
    uint64_t first_float[PIECE_COUNT]; // in its group's pieces
    uint32_t first_lane, bundle_count;
    uint32_t lanes, used; // in a colour, those that are used come first
    uint32_t padding;     // the solver body of the others, as lane_body has it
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
    uint32_t body, first_copy, copies; // solver bodies of its group
} hub;

// A run of solver bodies, in blocks of MAX_LANES; so every block is whole bundles on any back end.
typedef struct block_range {
    uint32_t begin, end;
} block_range;

static inline uint32_t blocks_of(uint32_t count) { return (count + MAX_LANES - 1) / MAX_LANES; }

// One worker's share of a group. The slices of a group all have the same phases, though some are empty.
typedef struct slice {
    uint32_t first_phase;
    block_range bodies, others;
} slice;

// Islands that are solved together, on solver bodies of their own. First come the group's awake bodies. Then
// there is one for each contact with a non-dynamic body, each copy of a hub and each batch's padding, and
// some spare ones. So no write needs a mask, and no two threads write one solver body.
typedef struct group {
    uint64_t revision;              // new whenever its bodies or its lanes change, and never 0
    uint32_t first_body;            // in body_row
    uint32_t body_count, body_room; // of its own bodies, and how many it can have
    uint32_t total_bodies, spare_bodies;
    uint32_t colours; // a bit for each that has a phase
    uint64_t floats[PIECE_COUNT];
    uint32_t first_slice, slice_count, phase_count;
    uint32_t first_hub, hub_count;
    bool large; // solved in the leader's workspace, before the groups that are a task each
} group;

// The low bits of a contact's assignment are its lane + 1, or 0 if it has none. The top three are its
// class + 1, as its state called for when the schedule last saw it, or 0 if it was not solid.
#define ASSIGNED_CLASS (UINT32_C(1) << 29)
// Between them: it bears a hub's load, so its points are solved together.
#define ASSIGNED_BLOCK (UINT32_C(1) << 28)
#define ASSIGNED_LANE (ASSIGNED_BLOCK - 1)

typedef struct schedule {
    const environment *env;
    const struct schedule_kernels *kernels;
    bool bounces;            // some contact may bounce
    bool has_relays;         // and some body may pass that on
    bool has_islands;        // the bodies' islands are those of these contacts
    uint32_t grouping_pause; // schedules to make before looking for separate islands again

    uint32_t jumps;     // lanes whose slot does not follow the one before
    uint64_t jumps_met; // summed over the ticks since the slots were reordered

    uint64_t revisions;   // that groups have been given
    uint32_t row_count;   // of the tick that it was last made or updated for
    uint32_t fresh_count; // that the last new schedule coloured
    uint32_t solved_count, manifold_count, overflow_count, awake_count;
    uint32_t colour_size[COLOUR_COUNT];
    ARRAY(uint32_t) colours; // by row: a bit for each that a dynamic body's contacts have
    ARRAY(uint32_t) relays;  // by row, while it has any: 1 in a cluster that passes impacts on, or else 0
    ARRAY(uint32_t) solver_index; // by row: its solver body, counted from the first group's
    ARRAY(uint32_t) assignment;   // by slot; see ASSIGNED_LANE

    ARRAY(group) groups;
    ARRAY(slice) slices;
    ARRAY(phase) phases;
    ARRAY(batch) batches;
    ARRAY(hub) hubs;
    ARRAY(uint32_t) body_row;     // by solver body; NONE for padding
    ARRAY(uint32_t) lane_slot;    // 0 for padding
    ARRAY(uint32_t) lane_body[2]; // each side's solver body, times the floats of a motion record
    uint32_t group_count, slice_count, phase_count, batch_count, hub_count, total_bodies, lane_count;
    uint32_t lane_limit; // that an update may go up to
} schedule;

static inline void revise(schedule *schedule, group *group) { group->revision = ++schedule->revisions; }

// NONE if the contact is not solved.
static inline uint32_t lane_of(const schedule *schedule, uint32_t slot)
{
    return (schedule->assignment.items[slot] & ASSIGNED_LANE) - 1;
}

typedef struct schedule_view {
    const environment *env;
    const tick_params *params;
    uint32_t workers;
    const pairs *pairs; // for the links
    bodies *bodies;     // their islands and sleep
    contacts *contacts; // their colours
    schedule *schedule;
} schedule_view;

// What is left of the last tick's schedule.
typedef enum schedule_validity {
    SCHEDULE_INVALID,
    SCHEDULE_MOVED,    // bodies have come, gone or changed rows, and contacts may have changed
    SCHEDULE_OUTDATED, // the bodies are the same, but some contacts have changed
    SCHEDULE_CURRENT
} schedule_validity;

// Once a tick: whether the lanes have jumped between slots for long enough that reordering the contacts pays.
bool abut_weigh_reordering(schedule *schedule, uint32_t slot_count);
// For a new world: forgets what earlier schedules have learnt.
void abut_reset_schedule(schedule *schedule);
void abut_release_schedule(schedule *schedule);

#endif
