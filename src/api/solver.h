// The solver. Only this folder sees it whole: every other module is handed the parts that it needs.
#ifndef ABUT_API_SOLVER_H
#define ABUT_API_SOLVER_H

#include "backend/tables.h"
#include "base/changes.h"
#include "bodies/sleep_log.h"
#include "contacts/lookup.h"
#include "finder/finder.h"
#include "kept/keeper.h"
#include "report/body_contacts.h"
#include "report/events.h"
#include "report/moved.h"
#include "snapshot/checkpoints.h"
#include "solve/joint_plan.h"
#include "solve/staging.h"
#include "stacks/stacks.h"

// Where the tick is. Work that runs out of memory leaves this as it was, and can be repeated.
typedef enum stage {
    STAGE_IDLE,
    STAGE_BODIES,
    STAGE_PAIRS,
    STAGE_GATHERED,
    STAGE_CHECKED,
    STAGE_JOINED,
    STAGE_EXPANDED,
    STAGE_LOOKED_UP,
    STAGE_CLIPPED,
    STAGE_SMOOTHED,
    STAGE_FOLLOWED,
    STAGE_EXTENDED,
    STAGE_COLLIDED,
    STAGE_VELOCITIES, // from here to FINISH, named for the call that is due
    STAGE_PUSH,
    STAGE_POSITIONS,
    STAGE_RELAX,
    STAGE_BOUNCE,
    STAGE_FINISH,
    STAGE_ADVANCED,
    STAGE_SHARED,
    STAGE_SLEPT,
    STAGE_DONE
} stage;

typedef enum timer {
    TIMER_INPUT,
    TIMER_TABLE,
    TIMER_COLLIDE,
    TIMER_SCHEDULE,
    TIMER_SOLVE,
    TIMER_REPORT,
    TIMER_COUNT
} timer;

// Which of the things that earlier ticks worked out still hold. The tick sets each as it works it out, and
// caches.c alone clears them.
typedef struct caches {
    bool body_records;
    bool dynamic_set;   // the same bodies are dynamic as when the pairs were last looked up
    bool at_rest;       // nothing in this tick can move a body or wake one, so the manifolds hold
    bool touches;       // no contact has begun or stopped touching since the last events
    bool joint_bodies;  // the rows, types and faults of the bodies are as when the joints were last matched
    bool body_contacts; // each body's list still has the slots that touch it
    bool patches;       // those of this tick are made; abut_begin clears this one
    schedule_validity schedule;
    bool surfaces; // the contacts were made from those that the finder last saw
} caches;

struct abut_solver {
    environment env;
    allocator allocator;
    message message;
    const dimension_tables *tables;
    const kernel_tables *kernels;
    abut_backend backend;
    tasks tasks;
    arena arena;

    stage stage;
    uint32_t substep;
    tick_params params;
    caches caches;
    scope scratch; // what the hard hits' paths, or the solve's workspaces, leave of the arena
    collide_counts counts;
    hard_hits hits;
    bool has_late_leaves;
    double seconds[TIMER_COUNT];

    shape_table shapes;
    finder finder;
    bodies bodies;
    sleep_log sleep_log;
    pairs pairs;
    routes routes;
    expansions expansions;
    contacts contacts;
    merges merges;
    joints joints;
    joint_plan joint_plan;
    schedule schedule;
    stacks stacks;
    solve_state solve;
    staging staging;
    atomic_bool gate; // see abut_enter_gate
    events events;
    body_contacts body_contacts;
    moved_bodies moved;
    keeper keeper;
    checkpoints checkpoints;
    struct recorder *recorder; // null unless a recording was started
};

static inline report_view report_view_of(const abut_solver *solver)
{
    const bool solved = solver->stage >= STAGE_ADVANCED && wants(&solver->params, ABUT_REPORT_IMPULSES);
    return (report_view){
        &solver->env,      &solver->params, &solver->bodies,   &solver->pairs,
        &solver->contacts, &solver->merges, &solver->schedule, solved ? &solver->solve.impulses : NULL,
        &solver->joints};
}

static inline save_view save_view_of(const abut_solver *solver)
{
    return (save_view){&solver->bodies, &solver->contacts,     &solver->expansions,
                       &solver->joints, &solver->keeper.store, &solver->tables->codec};
}

static inline lookup_view lookup_view_of(abut_solver *solver)
{
    return (lookup_view){&solver->env,   &solver->bodies,   &solver->shapes,
                         &solver->pairs, &solver->contacts, !solver->caches.dynamic_set};
}

static inline merge_view merge_view_of(abut_solver *solver)
{
    return (merge_view){&solver->env,   &solver->params,   &solver->bodies,
                        &solver->pairs, &solver->contacts, &solver->merges};
}

static inline solve_view solve_view_of(abut_solver *solver)
{
    return (solve_view){&solver->env,
                        &solver->params,
                        &solver->kernels->solve,
                        &solver->tables->kernels[ABUT_BACKEND_SCALAR]->solve,
                        &solver->tasks,
                        &solver->schedule,
                        &solver->stacks,
                        &solver->bodies,
                        &solver->contacts,
                        &solver->solve,
                        solver->kernels->joints,
                        &solver->joint_plan,
                        &solver->joints};
}

static inline bool is_between_stages(const abut_solver *solver)
{
    return solver->stage >= STAGE_VELOCITIES && solver->stage <= STAGE_FINISH && !is_paused(&solver->params);
}

// The body of a public function: refuses a null solver, and returns `call`, made in the plain
// floating-point mode.
#define RETURN_IN_PLAIN_MODE(solver, call)                \
    do {                                                  \
        if (!(solver))                                    \
            return ABUT_BAD_ARGUMENT;                     \
        const float_mode mode_ = abut_enter_float_mode(); \
        const abut_status status_ = (call);               \
        abut_leave_float_mode(mode_);                     \
        return status_;                                   \
    } while (0)

// solver.c
abut_status abut_create(const dimension_tables *tables, const abut_options *given, abut_solver **made);
// The world is all but the shapes, the stored bodies and the checkpoints. The first call readies its modules,
// and leaves alone the memory that they have. The second gives it back, and zeroes them.
void abut_init_world(abut_solver *solver);
void abut_release_world(abut_solver *solver);
// Copies options, which may be null, and checks and completes their length unit and allocator.
abut_status abut_take_options(const abut_options *given, abut_options *options);
// The same, for the back end and the workers as well.
abut_status abut_take_solver_options(const abut_options *given, abut_options *options);
// Zeroed memory for a solver, a cooker or a player, or null. `source` becomes its allocator, with none held.
void *abut_allocate_object(const abut_options *options, size_t bytes, allocator *source);

// settings.c: checks a tick's settings, and derives the rest. Null means the defaults.
abut_status abut_take_tick(const abut_solver *solver, const abut_tick *given, tick_params *params);

// call_order.c: refuses a null solver, or a call outside these stages.
abut_status abut_check_stage(const abut_solver *solver, const char *call, stage first, stage last);

// Refuses a null solver, or a call within a tick.
abut_status abut_check_between_ticks(const abut_solver *solver, const char *call);

// Between the stages, a call that only reads may first have to do work that was put off. It gets the solver
// to itself from the first of these until the second, since such calls may run on several threads.
abut_solver *abut_enter_gate(const abut_solver *solver);
void abut_leave_gate(abut_solver *solver);

// caches.c: invalidates whatever depends on these changes.
void abut_note_changes(abut_solver *solver, uint32_t changes);

// pairs_in.c: once the tick has all its bodies.
abut_status abut_close_bodies(abut_solver *solver);

// tick.c. Abandons any tick, and drops the rows and the pair table. The second drops the store and the
// checkpoints too.
void abut_drop_rows(abut_solver *solver);
void abut_drop_world(abut_solver *solver);

// finder.c: shows the finder where a tick has left the bodies.
void abut_follow_results(abut_solver *solver);

// pairs_in.c: the start and end of each call that adds pairs, links or joints. The tick had `rows` before the
// call.
abut_status abut_start_naming(abut_solver *solver, const char *call);
abut_status abut_end_naming(abut_solver *solver, uint32_t rows, abut_status status);
// bodies_in.c: refuses a null solver, or a removal while the tick may name what it removes.
abut_status abut_check_removal(const abut_solver *solver, const char *call);

// shapes.c: the start of every call that makes or reads shapes. Refuses a null solver or another dimension.
abut_status abut_check_dimension(const abut_solver *solver, uint32_t axes);

#endif
