// One pass of the solver over a group, phase by phase.
#include "state.h"

enum {
    LANES_A_TASK = 256,
    CACHED_BYTES = 1 << 20
};

typedef struct phase_run {
    const group_run *run;
    const phase *phase;
    pass pass;
} phase_run;

void abut_run_loop(const group_run *run, loop_fn loop, const void *context, uint32_t count, uint32_t grain)
{
    if (run->shared)
        abut_share(run->solver, loop, context, count, grain);
    else
        loop(context, run->worker, 0, count);
}

static void run_bundles(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    const phase_run *of = context;
    abut_solver *solver = of->run->solver;
    const schedule *schedule = &solver->schedule;
    const workspace *space = &of->run->worker->space;
    for (uint32_t i = 0, start = 0; i < of->phase->batch_count && start < end; i++) {
        const batch *batch = &schedule->batches.items[of->phase->first_batch + i];
        const uint32_t from = begin > start ? begin - start : 0,
                       to = at_most(end - start, batch->bundle_count);
        start += batch->bundle_count;
        if (from >= to ||
            ((of->pass == PASS_BOUNCE || of->pass == PASS_EASE) && batch->contact_class != CLASS_RARE))
            continue;
        const kernels *kernels = batch->kernels;
        const size_t skip = (size_t)from * kernels->lanes,
                     lane = of->run->group->first_lane + batch->first_lane + skip;
        const size_t rare_lane = batch->contact_class == CLASS_RARE ? batch->first_rare_lane + skip : 0;
        const bundle_run run = {solver,
                                worker,
                                space,
                                schedule->lane_slot.items + lane,
                                schedule->lane_place[0].items + lane,
                                schedule->lane_place[1].items + lane,
                                space->bundles + (batch->first_lane + skip) * kernels->lane_bytes,
                                space->rare + rare_lane * kernels->rare_lane_bytes,
                                to - from,
                                batch->contact_class,
                                of->run->group->lane_count > CACHED_BYTES / kernels->lane_bytes,
                                of->phase->kind == PHASE_COLOUR};
        kernels->pass[of->pass](&run);
    }
}

static void copy_hubs(const group_run *run, float *records)
{
    const size_t floats = run->solver->dimension->motion_floats;
    for (uint32_t i = 0; i < run->group->hub_count; i++) {
        const hub hub = run->solver->schedule.hubs.items[run->group->first_hub + i];
        for (size_t copy = 0; copy < hub.copies; copy++)
            memcpy(records + (hub.first_copy + copy) * floats, records + hub.place * floats,
                   floats * sizeof *records);
    }
}

static void average_hubs(const group_run *run)
{
    const size_t floats = run->solver->dimension->motion_floats;
    for (uint32_t i = 0; i < run->group->hub_count; i++) {
        const hub hub = run->solver->schedule.hubs.items[run->group->first_hub + i];
        float *whole = run->worker->space.velocity + hub.place * floats, change[MAX_MOTION_FLOATS] = {0};
        const float *copies = run->worker->space.velocity + hub.first_copy * floats;
        for (size_t copy = 0; copy < hub.copies; copy++)
            for (size_t j = 0; j < floats; j++)
                change[j] += copies[copy * floats + j] - whole[j];
        for (size_t j = 0; j < floats; j++)
            whole[j] += change[j] / (float)hub.copies;
    }
}

void abut_run_pass(const group_run *run, pass pass)
{
    const abut_solver *solver = run->solver;
    for (uint32_t i = 0; i < run->group->phase_count; i++) {
        const phase_run of = {run, &solver->schedule.phases.items[run->group->first_phase + i], pass};
        if (of.phase->kind == PHASE_HUBS) {
            copy_hubs(run, run->worker->space.velocity);
            copy_hubs(run, run->worker->space.delta);
        }
        if (run->shared && of.phase->kind == PHASE_COLOUR)
            abut_share(run->solver, run_bundles, &of, of.phase->bundle_count,
                       (uint32_t)LANES_A_TASK >> lowest_bit(solver->kernels->lanes));
        else
            run_bundles(&of, run->worker, 0, of.phase->bundle_count);
        if (of.phase->kind == PHASE_HUBS)
            average_hubs(run);
    }
}
