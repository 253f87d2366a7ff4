// One pass of the solver over a group, phase by phase.
#include "state.h"

enum {
    CACHED_FLOATS = 1 << 18
};

static void run_batch(const group_run *run, const batch *batch, pass pass, bool disjoint)
{
    abut_solver *solver = run->solver;
    const schedule *schedule = &solver->schedule;
    const uint64_t *floats = run->group->floats;
    bundle_run bundles = {.solver = solver,
                          .worker = run->worker,
                          .space = run->space,
                          .slot = schedule->lane_slot.items + batch->first_lane,
                          .place_a = schedule->lane_place[0].items + batch->first_lane,
                          .place_b = schedule->lane_place[1].items + batch->first_lane,
                          .outcomes = wants(solver, ABUT_REPORT_IMPULSES) ? &solver->outcomes : NULL,
                          .first_lane = batch->first_lane,
                          .count = batch->bundle_count,
                          .contact_class = batch->contact_class,
                          .streamed = floats[PIECE_FRONT] + floats[PIECE_BACK] > CACHED_FLOATS,
                          .disjoint = disjoint};
    for (size_t i = 0; i < PIECE_COUNT; i++)
        bundles.piece[i] = run->space->piece[i] + batch->first_float[i];
    batch->kernels->pass[pass](&bundles);
}

static void run_batches(const group_run *run, const phase *phase, pass pass)
{
    const batch *batches = run->solver->schedule.batches.items;
    for (uint32_t i = phase->first_batch; i != NONE; i = batches[i].next)
        if (batches[i].contact_class == CLASS_RARE || (pass != PASS_BOUNCE && pass != PASS_EASE))
            run_batch(run, &batches[i], pass, phase->kind == PHASE_COLOUR);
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
        float *whole = run->space->velocity + hub.place * floats, change[MAX_MOTION_FLOATS] = {0};
        const float *copies = run->space->velocity + hub.first_copy * floats;
        for (size_t copy = 0; copy < hub.copies; copy++)
            for (size_t j = 0; j < floats; j++)
                change[j] += copies[copy * floats + j] - whole[j];
        for (size_t j = 0; j < floats; j++)
            whole[j] += change[j] / (float)hub.copies;
    }
}

// `which` is the phase's index in its slice, times PASS_COUNT, plus the pass.
static void run_phase(const group_run *run, const slice *slice, uint32_t which)
{
    const phase *phase = &run->solver->schedule.phases.items[slice->first_phase + which / PASS_COUNT];
    if (phase->kind == PHASE_HUBS) {
        copy_hubs(run, run->space->velocity);
        copy_hubs(run, run->space->delta);
    }
    run_batches(run, phase, which % PASS_COUNT);
    if (phase->kind == PHASE_HUBS)
        average_hubs(run);
}

void abut_run_pass(group_run *run, pass pass)
{
    for (uint32_t i = 0; i < run->group->phase_count; i++)
        abut_take_step(run, run_phase, i * PASS_COUNT + pass);
}

void abut_run_slice(const group_run *run, const slice *slice, uint32_t pass)
{
    for (uint32_t i = 0; i < run->group->phase_count; i++)
        run_batches(run, &run->solver->schedule.phases.items[slice->first_phase + i], pass);
}
