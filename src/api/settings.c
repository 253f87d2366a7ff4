// A tick's settings: their defaults and their ranges.
#include "columns/descriptor.h"
#include "solver.h"
#include "tuning/defaults.h"
#include "tuning/limits.h"

enum {
    ALL_REPORTS = 2 * ABUT_REPORT_SLEEP - 1,
    FIRST_TICK_SIZE = offsetof(abut_tick, keep_bodies)
};

static abut_tick default_tick(const abut_solver *solver)
{
    const float unit = solver->env.length_unit;
    return (abut_tick){.size = sizeof(abut_tick),
                       .dt = DEFAULT_DT,
                       .substeps = DEFAULT_SUBSTEPS,
                       .gravity = {0, -DEFAULT_GRAVITY * unit, 0},
                       .contact_hertz = DEFAULT_CONTACT_HERTZ,
                       .damping_ratio = DEFAULT_DAMPING_RATIO,
                       .push_speed = DEFAULT_PUSH_SPEED * unit,
                       .hit_speed = DEFAULT_HIT_SPEED * unit,
                       .sleep_speed = DEFAULT_SLEEP_SPEED * unit,
                       .sleep_time = DEFAULT_SLEEP_TIME};
}

static abut_status give_default_tick(const abut_solver *solver, abut_tick *tick, uint32_t size)
{
    if (!tick)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_default_tick: tick is null");
    TRY(abut_check_size(&solver->env, "abut_tick", size, FIRST_TICK_SIZE));
    abut_tick defaults = default_tick(solver);
    defaults.size = size;
    give_struct(tick, size, &defaults, sizeof defaults);
    return ABUT_OK;
}

abut_status abut_default_tick(const abut_solver *solver, abut_tick *tick, uint32_t size)
{
    RETURN_IN_PLAIN_MODE(solver, give_default_tick(solver, tick, size));
}

abut_status abut_take_tick(const abut_solver *solver, const abut_tick *given, tick_params *params)
{
    static const descriptor_type type = {"abut_tick", sizeof(abut_tick), NULL, FIRST_TICK_SIZE};
    abut_tick tick = default_tick(solver);
    if (given)
        TRY(abut_take_descriptor(&solver->env, &type, given, &tick, 0));
    if (solver->env.dimension->axes == 2)
        tick.gravity[2] = 0;

    const float most = MAX_SPEED * solver->env.length_unit;
    const struct {
        const char *name;
        float value, low, high;
    } ranges[] = {{"dt", tick.dt, tick.dt == 0 ? 0 : 1e-7f, 10},
                  {"substeps", (float)tick.substeps, 1, ABUT_MAX_SUBSTEPS},
                  {"gravity[0]", tick.gravity[0], -most, most},
                  {"gravity[1]", tick.gravity[1], -most, most},
                  {"gravity[2]", tick.gravity[2], -most, most},
                  {"contact_hertz", tick.contact_hertz, 0.01f, 1e6f},
                  {"damping_ratio", tick.damping_ratio, 0, 1000},
                  {"push_speed", tick.push_speed, 0, most},
                  {"hit_speed", tick.hit_speed, 0, most},
                  {"reports", (float)tick.reports, 0, ALL_REPORTS},
                  {"sleep", (float)tick.sleep, 0, 1},
                  {"sleep_speed", tick.sleep_speed, 0, most},
                  {"sleep_time", tick.sleep_time, 0, 1e6f},
                  {"keep_bodies", (float)tick.keep_bodies, 0, 1},
                  {"soft_stacks", (float)tick.soft_stacks, 0, 1},
                  {"borrow_inertia", (float)tick.borrow_inertia, 0, 1}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (!in_range(ranges[i].value, ranges[i].low, ranges[i].high))
            return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_tick.%s is %g, outside %g to %g",
                             ranges[i].name, ranges[i].value, ranges[i].low, ranges[i].high);

    if (tick.reports & (ABUT_REPORT_HITS | ABUT_REPORT_BODY_CONTACTS))
        tick.reports |= ABUT_REPORT_IMPULSES;
    *params = abut_make_params(&tick, solver->env.length_unit);
    return ABUT_OK;
}
