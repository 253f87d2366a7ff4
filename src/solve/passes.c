#include "passes.h"

static void run_batch(const group_run *run, const batch *batch, pass pass, bool disjoint)
{
    const solve_view *view = run->view;
    const schedule *schedule = view->schedule;
    const uint64_t *floats = run->group->floats;
    const bool streamed = floats[PIECE_FRONT] + floats[PIECE_BACK] > CACHED_FLOATS;
    bundle_run bundles = {.params = view->params,
                          .bodies = view->bodies,
                          .contacts = view->contacts,
                          .worker = run->worker,
                          .space = run->space,
                          .slot = schedule->lane_slot.items + batch->first_lane,
                          .body_a = schedule->lane_body[0].items + batch->first_lane,
                          .body_b = schedule->lane_body[1].items + batch->first_lane,
                          .assignment = schedule->assignment.items,
                          .impulses = view->state->keeps_impulses ? &view->state->impulses : NULL,
                          .stacks = run->space->stacks ? view->stacks : NULL,
                          .relays = schedule->relays.items,
                          .first_lane = batch->first_lane,
                          .count = batch->bundle_count,
                          .contact_class = batch->contact_class,
                          // A small group's batches are short, and lie in the order in which they are run.
                          .fetched = run->cold  ? UINT32_MAX / MAX_LANES
                                     : streamed ? batch->bundle_count
                                                : 0,
                          .disjoint = disjoint};
    for (size_t i = 0; i < PIECE_COUNT; i++)
        bundles.piece[i] = run->space->piece[i] + batch->first_float[i];
    (batch->width == 1 ? view->scalar_kernels : view->kernels)->pass[pass](&bundles);
}

static void run_batches(const group_run *run, const phase *phase, pass pass)
{
    const batch *batches = run->view->schedule->batches.items;
    const bool skips_plain =
        pass == PASS_UNDO_PUSH || pass == PASS_WITHDRAW || pass == PASS_BOUNCE || pass == PASS_RELAY;
    for (uint32_t i = phase->first_batch; i != NONE; i = batches[i].next)
        if (batches[i].contact_class > CLASS_PATCH || !skips_plain)
            run_batch(run, &batches[i], pass, phase->kind == PHASE_COLOUR);
}

static void copy_hubs(const group_run *run, float *records)
{
    const size_t floats = run->view->env->dimension->motion_floats;
    for (uint32_t i = 0; i < run->group->hub_count; i++) {
        const hub hub = run->view->schedule->hubs.items[run->group->first_hub + i];
        for (size_t copy = 0; copy < hub.copies; copy++)
            memcpy(records + (hub.first_copy + copy) * floats, records + hub.body * floats,
                   floats * sizeof *records);
    }
}

static void average_hubs(const group_run *run)
{
    const size_t floats = run->view->env->dimension->motion_floats;
    for (uint32_t i = 0; i < run->group->hub_count; i++) {
        const hub hub = run->view->schedule->hubs.items[run->group->first_hub + i];
        float *whole = run->space->velocity + hub.body * floats, change[MAX_MOTION_FLOATS] = {0};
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
    const phase *phase = &run->view->schedule->phases.items[slice->first_phase + which / PASS_COUNT];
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
        abut_run_job(run, run_phase, i * PASS_COUNT + pass);
}

void abut_run_slice(const group_run *run, const slice *slice, pass pass)
{
    for (uint32_t i = 0; i < run->group->phase_count; i++)
        run_batches(run, &run->view->schedule->phases.items[slice->first_phase + i], pass);
}
