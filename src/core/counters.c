// Counters, and the clock behind the stage times.
#include "reports.h"

double abut_clock(const abut_solver *solver)
{
    return wants(solver, ABUT_REPORT_TIMES) ? abut_cpu_seconds() : 0;
}

double abut_lap(const abut_solver *solver, double start, double *seconds)
{
    const double now = abut_clock(solver);
    if (now > start)
        *seconds += now - start;
    return now;
}

static float milliseconds(double seconds) { return (float)(1000 * seconds); }

static void count_work(const abut_solver *solver, abut_counters *counters)
{
    const schedule *schedule = &solver->schedule;
    const tally seen = abut_sum_tallies(solver);
    counters->clipped = seen.clipped;
    counters->recycled = seen.recycled;
    counters->swept = seen.swept;
    counters->points = seen.points;
    counters->matched_points = seen.matched_points;
    if (solver->stage < STAGE_VELOCITIES)
        return;
    counters->awake_bodies = schedule->awake_count;
    counters->manifolds = schedule->manifold_count;
    counters->solved_manifolds = schedule->solved_count;
    for (uint32_t colour = 0; colour < COLOUR_COUNT; colour++)
        counters->colours += schedule->colour_size[colour] > 0;
    counters->overflow_manifolds = schedule->overflow_count;
    counters->solver_lanes = schedule->lane_count;
    counters->groups = schedule->group_count;

    // Workers overlap, so their times only say how the wall time divides.
    const double *worked = seen.seconds, *wall = solver->seconds;
    const double total =
        worked[TIMER_PREPARE] + worked[TIMER_SOLVE] + worked[TIMER_STORE] + worked[TIMER_INTEGRATE];
    const double scale = total > 0 ? wall[TIMER_SOLVE] / total : 0;
    counters->input_ms = milliseconds(wall[TIMER_INPUT]);
    counters->table_ms = milliseconds(wall[TIMER_TABLE]);
    counters->collide_ms = milliseconds(wall[TIMER_COLLIDE]);
    counters->schedule_ms = milliseconds(wall[TIMER_SCHEDULE]);
    counters->prepare_ms = milliseconds(scale * worked[TIMER_PREPARE]);
    counters->solve_ms = milliseconds(scale * worked[TIMER_SOLVE]);
    counters->store_ms = milliseconds(scale * worked[TIMER_STORE] + wall[TIMER_STORE]);
    counters->integrate_ms = milliseconds(scale * worked[TIMER_INTEGRATE]);
}

abut_status abut_read_counters(const abut_solver *solver, abut_counters *out)
{
    if (!solver || !out)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_read_counters: counters is null");
    TRY(abut_check_size(solver, "abut_counters", out->size, sizeof *out));
    abut_counters counters = {.size = out->size,
                              .backend = solver->options.backend,
                              .lanes = solver->kernels->lanes,
                              .bytes = solver->bytes,
                              .peak_bytes = solver->peak_bytes};
    if (solver->stage != STAGE_IDLE) {
        counters.bodies = solver->bodies.now->count;
        counters.pairs = solver->pairs.count;
    }
    if (solver->stage >= STAGE_COLLIDED) {
        counters.reports = report_count(solver);
        counters.events = solver->events.ready;
        counters.faults = abut_fault_count(solver);
        if (!is_paused(solver))
            count_work(solver, &counters);
    }
    give_struct(out, out->size, &counters, sizeof counters);
    return ABUT_OK;
}
