// The solve stage: sequential impulses with soft contacts, over the schedule's groups.
#ifndef ABUT_SOLVE_SOLVE_H
#define ABUT_SOLVE_SOLVE_H

#include "base/arena.h"
#include "base/tasks.h"
#include "impulses.h"
#include "schedule/schedule.h"

// Where a group is solved. The floats are motion and mass records, by solver body.
typedef struct workspace {
    float *velocity;
    float *saved; // the velocity before the contacts' warm start
    float *delta; // motion since the tick began
    float *acceleration, *mass;
    float *damping;        // null if no body has any
    float *joints, *still; // see joint_run
    float *piece[PIECE_COUNT];
    // Null if the group has no stacks; see pack_run.
    float *before, *passed, *stacks;
} workspace;

typedef enum solve_timer {
    SOLVE_TIMER_PREPARE,
    SOLVE_TIMER_SUBSTEPS,
    SOLVE_TIMER_STORE,
    SOLVE_TIMER_ADVANCE,
    SOLVE_TIMER_COUNT
} solve_timer;

typedef struct solve_worker {
    // The jobs of the slice with this worker's index. The other workers poll jobs_done, so jobs_claimed has a
    // cache line of its own, and a claim costs no miss.
    _Alignas(CACHE_LINE) atomic_uint jobs_claimed;
    _Alignas(CACHE_LINE) atomic_uint jobs_done;
    _Alignas(CACHE_LINE) double seconds[SOLVE_TIMER_COUNT]; // in this tick
    bool toggled;  // a contact that it stored began or stopped touching
    float *memory; // for its workspace, in the arena
} solve_worker;

typedef struct solve_state {
    solve_worker *workers;
    tick_impulses impulses;
    bool keeps_impulses; // whether this tick fills them
} solve_state;

typedef struct solve_view {
    const environment *env;
    const tick_params *params;
    const struct solver_kernels *kernels, *scalar_kernels;
    const tasks *tasks;
    const schedule *schedule;
    const struct stacks *stacks;
    bodies *bodies;     // their results
    contacts *contacts; // their impulses, and whether they touch
    solve_state *state;
    const struct joint_kernels *joint_kernels;
    const struct joint_plan *joint_plan;
    struct joints *joints; // their impulses
} solve_view;

// Readies the workers and the reports' impulses for the schedule.
abut_status abut_reserve_solve(const solve_view *view, uint32_t report_count, bool keeps_impulses);
// Then, unless the stages are taken one by one (staging.h): takes the workspaces from `scratch`, which must
// last until the solve ends, and takes every group through all the stages, each while it is in cache.
abut_status abut_reserve_groups(const solve_view *view, scope *scratch);
void abut_solve_groups(const solve_view *view);
// After the last stage: CHANGED_TOUCHES, if a solved contact began or stopped touching.
uint32_t abut_solve_changes(const solve_view *view);

#endif
