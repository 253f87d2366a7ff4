#include "sweeps.h"
#include "stacks/kernels.h"

// `steps` has a bit for each pack_step.
static void step_packs(const group_run *run, const slice *slice, uint32_t steps)
{
    const solve_view *view = run->view;
    const workspace *space = run->space;
    const group_packs *packs = packs_of(view->stacks, view->schedule, run->group);
    pack_run own = {.params = view->params,
                    .stacks = view->stacks,
                    .velocity = space->velocity,
                    .saved = space->saved,
                    .delta = space->delta,
                    .before = space->before,
                    .mass = space->mass,
                    .passed = space->passed,
                    .motion_floats = (size_t)(space->passed - space->before),
                    .piece = {space->piece[PIECE_FRONT], space->piece[PIECE_BACK]},
                    .room = space->stacks};
    const size_t first = (size_t)(slice - view->schedule->slices.items) - run->group->first_slice;
    for (size_t i = first; i < packs->count; i += run->group->slice_count) {
        own.pack = &view->stacks->packs.items[packs->first + i];
        for (uint32_t left = steps; left; left &= left - 1)
            view->stacks->kernels->step[lowest_bit(left)](&own);
    }
}

static void run_steps(group_run *run, uint32_t steps)
{
    if (run->space->stacks)
        abut_run_job(run, step_packs, steps);
}

bool abut_sweeps_in(const group_run *run, uint32_t substep)
{
    const solve_view *view = run->view;
    return run->space->stacks &&
           (substep == 0 || are_busy(view->stacks, packs_of(view->stacks, view->schedule, run->group)));
}

void abut_sweep_loads(group_run *run, uint32_t substep)
{
    run_steps(run, (substep == 0 ? 1U << PACK_LOAD : 0U) | 1U << PACK_SWEEP);
}

void abut_forget_jolts(group_run *run) { run_steps(run, 1U << PACK_FORGET_JOLT); }
void abut_project_stacks(group_run *run) { run_steps(run, 1U << PACK_PROJECT); }
