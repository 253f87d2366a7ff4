// The counters of the latest tick.
#include "columns/descriptor.h"
#include "report/faults.h"
#include "solver.h"

static float milliseconds(double seconds) { return (float)(1000 * seconds); }

static void count_work(const abut_solver *solver, abut_counters *counters)
{
    const schedule *schedule = &solver->schedule;
    const collide_counts seen = solver->counts;
    counters->clipped = seen.clipped;
    counters->recycled = seen.recycled;
    counters->swept = seen.swept;
    counters->conflicting_pairs = solver->pairs.conflict_count;
    counters->points = seen.points;
    counters->matched_points = seen.matched_points;
    if (solver->stage < STAGE_VELOCITIES)
        return;
    counters->awake_bodies = schedule->awake_count;
    counters->manifolds = schedule->manifold_count + solver->merges.merged_count;
    counters->solved_manifolds = schedule->solved_count;
    for (uint32_t colour = 0; colour < COLOUR_COUNT; colour++)
        counters->colours += schedule->colour_size[colour] > 0;
    counters->overflow_manifolds = schedule->overflow_count;
    counters->solver_lanes = schedule->lane_count;
    counters->groups = schedule->group_count;

    // Workers overlap, so their times only say how the wall time divides.
    const double *wall = solver->seconds;
    double worked[SOLVE_TIMER_COUNT] = {0}, total = 0;
    for (uint32_t i = 0; i < solver->tasks.workers * SOLVE_TIMER_COUNT; i++) {
        const double seconds = solver->solve.workers[i / SOLVE_TIMER_COUNT].seconds[i % SOLVE_TIMER_COUNT];
        worked[i % SOLVE_TIMER_COUNT] += seconds;
        total += seconds;
    }
    const double scale = total > 0 ? wall[TIMER_SOLVE] / total : 0;
    counters->input_ms = milliseconds(wall[TIMER_INPUT]);
    counters->shared_ms = milliseconds(solver->tasks.shared_seconds);
    counters->table_ms = milliseconds(wall[TIMER_TABLE]);
    counters->collide_ms = milliseconds(wall[TIMER_COLLIDE]);
    counters->schedule_ms = milliseconds(wall[TIMER_SCHEDULE]);
    counters->prepare_ms = milliseconds(scale * worked[SOLVE_TIMER_PREPARE]);
    counters->solve_ms = milliseconds(scale * worked[SOLVE_TIMER_SUBSTEPS]);
    counters->store_ms = milliseconds(scale * worked[SOLVE_TIMER_STORE] + wall[TIMER_REPORT]);
    counters->integrate_ms = milliseconds(scale * worked[SOLVE_TIMER_ADVANCE]);
}

static abut_status read_counters(const abut_solver *solver, abut_counters *out)
{
    if (!out)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_read_counters: counters is null");
    TRY(abut_check_size(&solver->env, "abut_counters", out->size, offsetof(abut_counters, moved_bodies)));
    abut_counters counters = {.size = out->size,
                              .backend = solver->backend,
                              .lanes = solver->kernels->collide.lanes,
                              .bytes = solver->allocator.bytes,
                              .peak_bytes = solver->allocator.peak_bytes,
                              .moved_bodies = solver->stage == STAGE_DONE ? solver->moved.count : 0,
                              .stored_bodies = solver->keeper.store.body_pool.live,
                              .checkpoint_bytes =
                                  abut_checkpoint_bytes(&solver->checkpoints, &solver->keeper.store)};
    if (solver->stage != STAGE_IDLE) {
        counters.bodies = solver->bodies.now->count;
        counters.pairs = solver->pairs.submitted;
    }
    if (solver->stage >= STAGE_COLLIDED) {
        const report_view view = report_view_of(solver);
        counters.reports = report_count(view.params, view.pairs);
        counters.events = solver->events.ready;
        counters.faults = abut_fault_count(&view);
        if (!is_paused(&solver->params))
            count_work(solver, &counters);
    }
    give_struct(out, out->size, &counters, sizeof counters);
    return ABUT_OK;
}

abut_status abut_read_counters(const abut_solver *solver, abut_counters *out)
{
    RETURN_IN_PLAIN_MODE(solver, read_counters(solver, out));
}
