// The schedule: which lane of which bundle solves each contact, and in what order. It is kept until a
// contact or body changes. Results depend on the colours and rounds alone, never on groups or lanes.
#ifndef ABUT_CORE_SCHEDULE_H
#define ABUT_CORE_SCHEDULE_H

#include "abut/reports.h"
#include "dimension.h"
#include "memory.h"

enum {
    DYNAMIC_COLOURS = 20, // the rest are for contacts with scenery, which are solved last
    COLOUR_COUNT = ABUT_OVERFLOW_COLOUR,
    LANES_AHEAD = 32 // of the contacts that are being fetched; lane_slot has room for them
};

// Which kernel a contact takes.
typedef enum contact_class {
    CLASS_POINT,
    CLASS_PATCH,
    CLASS_RARE, // restitution, impacts, rolling resistance, belts, mass scales, linear locks
    CLASS_COUNT
} contact_class;

// A run of bundles of one class.
typedef struct batch {
    const kernels *kernels;
    uint32_t first_lane, first_rare_lane; // in its group
    uint32_t bundle_count;
    contact_class contact_class;
} batch;

typedef enum phase_kind {
    PHASE_COLOUR, // no body is in two lanes, so its bundles can run at once
    PHASE_ROUNDS, // overflow: its bundles run in order
    PHASE_HUBS    // likewise, on copies of the hubs that are merged afterwards
} phase_kind;

typedef struct phase {
    phase_kind kind;
    uint32_t first_batch, batch_count;
    uint32_t bundle_count;
} phase;

// A body with so many contacts that it is solved as several lighter ones.
typedef struct hub {
    uint32_t place, first_copy, copies;
} hub;

// Islands that are solved together. Each body in the solver has a place: first the group's own, then one
// for each contact with scenery, copy of a hub, and batch's padding. So no two threads write one place.
typedef struct group {
    uint32_t first_place, body_count, place_count;
    uint32_t first_lane, lane_count, rare_lane_count;
    uint32_t first_phase, phase_count;
    uint32_t first_hub, hub_count;
    bool large; // shared between the workers, phase by phase
} group;

// A contact that is solved, and its colour and class as colour * CLASS_COUNT + class.
typedef struct entry {
    uint32_t slot, bucket;
} entry;

typedef struct schedule {
    bool valid, bounces, has_islands;
    bool whole;              // one group, as the public stages need
    uint32_t grouping_pause; // schedules to make before looking for separate islands again

    uint32_t jumps;     // lanes whose slot does not follow the one before
    uint64_t jumps_met; // summed over the ticks since the slots were tidied

    ARRAY(entry) entries;
    uint32_t entry_count, manifold_count, overflow_count, colours_used, awake_count;
    ARRAY(uint32_t) place; // by row; while colouring, the colours that a body has

    ARRAY(group) groups;
    ARRAY(phase) phases;
    ARRAY(batch) batches;
    ARRAY(hub) hubs;
    ARRAY(uint32_t) place_row; // NONE for padding
    ARRAY(uint32_t) lane_slot;
    ARRAY(uint32_t) lane_place[2]; // times the floats of a motion record
    uint32_t group_count, phase_count, batch_count, hub_count, place_count, lane_count;
} schedule;

// Where a group is solved. The floats are motion and mass records, by place.
typedef struct workspace {
    ARRAY(uint8_t) memory;
    float *velocity;
    float *saved; // the velocity before the contacts' warm start
    float *delta; // motion since the tick began
    float *acceleration, *mass;
    float *damping; // null if no body has any
    uint8_t *bundles, *rare;
} workspace;

// Some bundles of a batch, for a pass.
typedef struct bundle_run {
    abut_solver *solver;
    struct worker *worker;
    const workspace *space;
    const uint32_t *slot, *place_a, *place_b;
    uint8_t *bundles, *rare;
    uint32_t count;
    contact_class contact_class;
    bool streamed; // its group is too large to stay in cache
    bool disjoint; // no body is in two of its lanes
} bundle_run;

// colour.c: lists the entries, and gives a colour to those that lack one.
abut_status abut_colour_contacts(abut_solver *solver);

// tidy.c: before the pairs are looked up, may move the contacts to other slots.
abut_status abut_tidy_contacts(abut_solver *solver);
void abut_count_jumps(schedule *schedule);

// islands.c: points each awake body at the root of its island.
void abut_find_islands(abut_solver *solver);

// groups.c
abut_status abut_make_schedule(abut_solver *solver, bool whole);

// layout.c: appends a group of these rows and entries.
abut_status abut_lay_out_group(abut_solver *solver, const uint32_t *rows, uint32_t row_count,
                               const entry *entries, uint32_t entry_count);
abut_status abut_add_phase(abut_solver *solver, group *group, phase_kind kind);
// Appends a batch to the latest phase, at the end of the schedule's lanes. Those from `used` on are padding.
abut_status abut_add_batch(abut_solver *solver, group *group, const kernels *kernels,
                           contact_class contact_class, uint32_t lanes, uint32_t used);
// The place of a body for one contact: its own, or a new one for scenery.
uint32_t abut_place_of(abut_solver *solver, group *group, uint32_t row);

// overflow.c: appends the phases of the entries that have no colour.
abut_status abut_lay_out_overflow(abut_solver *solver, group *group, const entry *entries,
                                  uint32_t entry_count, uint32_t overflow_count);

typedef void (*loop_fn)(const void *context, struct worker *worker, uint32_t begin, uint32_t end);

// passes.c
typedef struct group_run {
    abut_solver *solver;
    const group *group;
    struct worker *worker;
    bool shared;
} group_run;

void abut_run_pass(const group_run *run, pass pass);
// Runs a loop over the group's places or bundles, with help if it is shared.
void abut_run_loop(const group_run *run, loop_fn loop, const void *context, uint32_t count, uint32_t grain);

// workspace.c
abut_status abut_reserve_workspaces(abut_solver *solver);
// Carves the worker's workspace for the group, and fills it from the bodies' records.
void abut_load_group(const group_run *run);

// steps.c
void abut_prepare_group(const group_run *run);
void abut_integrate_group_velocities(const group_run *run, uint32_t substep);
void abut_integrate_group_positions(const group_run *run);
void abut_bounce_group(const group_run *run);
void abut_finish_group(const group_run *run);
// Takes every group from prepare to finish.
void abut_solve_groups(abut_solver *solver);

// Whether a substep applies the warm start from the impulses, because carrying it by body drifts.
static inline bool redoes_warm_start(uint32_t substep) { return substep != 0 && substep % 4 == 0; }

// sleep.c
void abut_wake_islands(abut_solver *solver);
void abut_time_rest(abut_solver *solver, const workspace *space, const uint32_t *rows, uint32_t first,
                    uint32_t count);
void abut_sleep_islands(abut_solver *solver);

#endif
