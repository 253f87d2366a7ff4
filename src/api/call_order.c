// Refusing calls that come at the wrong point of a tick.
#include "cpu.h"
#include "solver.h"

// What the caller should do next.
static const char *next_call(stage stage)
{
    switch (stage) {
    case STAGE_IDLE:
    case STAGE_DONE:
        return "no tick is open: abut_begin is next";
    case STAGE_BODIES:
        return "the tick is taking bodies: pairs, then abut_solve or abut_collide, are next";
    case STAGE_PAIRS:
        return "the tick has all its bodies and is taking pairs: abut_solve or abut_collide is next";
    case STAGE_COLLIDED:
        return "abut_prepare or abut_solve is next";
    case STAGE_VELOCITIES:
        return "abut_integrate_velocities is next";
    case STAGE_PUSH:
        return "abut_push is next";
    case STAGE_POSITIONS:
        return "abut_integrate_positions is next";
    case STAGE_RELAX:
        return "abut_relax is next";
    case STAGE_BOUNCE:
        return "the substeps are over: abut_bounce is next";
    case STAGE_FINISH:
        return "abut_finish is next";
    default:
        return "the call that ran out of memory, or abut_begin, is next";
    }
}

abut_status abut_check_stage(const abut_solver *solver, const char *call, stage first, stage last)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (solver->stage < first || solver->stage > last)
        return abut_fail(&solver->env, ABUT_BAD_ORDER, "%s is out of order; %s", call,
                         next_call(solver->stage));
    return ABUT_OK;
}

abut_status abut_check_between_ticks(const abut_solver *solver, const char *call)
{
    return solver && solver->stage == STAGE_IDLE ? ABUT_OK
                                                 : abut_check_stage(solver, call, STAGE_DONE, STAGE_DONE);
}

abut_solver *abut_enter_gate(const abut_solver *solver)
{
    abut_solver *own = (abut_solver *)solver;
    for (uint32_t turn = 0; atomic_exchange_explicit(&own->gate, true, memory_order_acquire); turn++)
        abut_cpu_wait(turn);
    return own;
}

void abut_leave_gate(abut_solver *solver)
{
    atomic_store_explicit(&solver->gate, false, memory_order_release);
}
