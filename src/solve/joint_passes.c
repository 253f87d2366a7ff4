#include "joint_passes.h"
#include "joint_plan.h"
#include "tuning/joints.h"

// Each slice takes an equal share of the batch's bundles. The joints are in the caller's order, which mostly
// follows that of the bodies, as the slices do.
static void run_share(const group_run *run, const group_joints *own, const joint_batch *batch, uint64_t share,
                      joint_pass pass, uint32_t iteration)
{
    const solve_view *view = run->view;
    const joint_plan *plan = view->joint_plan;
    const uint32_t width = view->schedule->kernels->lanes, bundles = (batch->count + width - 1) / width,
                   first = width * (uint32_t)(share * bundles / run->group->slice_count),
                   end = at_most(width * (uint32_t)((share + 1) * bundles / run->group->slice_count),
                                 batch->count);
    const size_t lane = batch->first_lane + first;
    if (first >= end || (batch->in_net && iteration > 0))
        return;
    const joint_run joints = {
        .params = view->params,
        .bodies = view->bodies,
        .space = run->space,
        .joints = view->joints->table.all.items,
        .ends = view->joints->ends.items,
        .pulls = view->joints->pulls.items,
        .joint = plan->lane_joint.items + lane,
        .body = {plan->lane_body[0].items + lane, plan->lane_body[1].items + lane},
        .bundles = run->space->joints + batch->first_float +
                   (size_t)first * view->joint_kernels->bundle_floats(batch->joint_class),
        .still = run->space->still + (lane - own->first_lane) * view->env->dimension->motion_floats,
        .count = end - first,
        .joint_class = batch->joint_class,
        .share = batch->in_net ? NET_JOINT_SHARE : JOINT_SHARE,
        .is_first = iteration == 0,
        .is_last = batch->in_net || iteration + 1 == JOINT_ITERATIONS};
    view->joint_kernels->run(&joints, pass);
}

static const joint_batch *end_of_colour(const joint_plan *plan, const group_joints *own,
                                        const joint_batch *batch)
{
    const joint_batch *const end = plan->batches.items + own->first_batch + own->batch_count;
    const uint32_t colour = batch->colour;
    while (batch < end && batch->colour == colour)
        batch++;
    return batch;
}

// `which` is (the colour's first batch × JOINT_ITERATIONS + the iteration) × JOINT_PASS_COUNT + the pass.
static void run_colour(const group_run *run, const slice *slice, uint32_t which)
{
    const solve_view *view = run->view;
    const group_joints *own = joints_of(view->joint_plan, view->schedule, run->group);
    const joint_batch *batch = view->joint_plan->batches.items + which / JOINT_PASS_COUNT / JOINT_ITERATIONS;
    for (const joint_batch *end = end_of_colour(view->joint_plan, own, batch); batch < end; batch++)
        run_share(run, own, batch, (uint64_t)(slice - view->schedule->slices.items) - run->group->first_slice,
                  which % JOINT_PASS_COUNT, which / JOINT_PASS_COUNT % JOINT_ITERATIONS);
}

void abut_run_joints(group_run *run, joint_pass pass)
{
    const joint_plan *plan = run->view->joint_plan;
    const group_joints *own = joints_of(plan, run->view->schedule, run->group);
    if (!own)
        return;
    const joint_batch *const first = plan->batches.items + own->first_batch;
    const uint32_t iterations =
        own->iterates && (pass == JOINTS_PUSH || pass == JOINTS_RELAX) ? JOINT_ITERATIONS : 1;
    for (uint32_t iteration = 0; iteration < iterations; iteration++)
        for (const joint_batch *batch = first; batch < first + own->batch_count;
             batch = end_of_colour(plan, own, batch))
            abut_run_job(run, run_colour,
                         ((uint32_t)(batch - plan->batches.items) * JOINT_ITERATIONS + iteration) *
                                 JOINT_PASS_COUNT +
                             pass);
}
