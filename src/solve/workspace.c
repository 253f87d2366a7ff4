#include "workspace.h"
#include "joint_plan.h"
#include "stacks/stacks.h"
#include "tuning/speed.h"

static bool has_damping(const solve_view *view)
{
    return view->bodies->now->present & (1U << FIELD_LINEAR_DAMPING | 1U << FIELD_ANGULAR_DAMPING);
}

static uint64_t still_floats(const solve_view *view, const group_joints *joints)
{
    return joints ? (uint64_t)whole_bundles(joints->lane_count) * view->env->dimension->motion_floats : 0;
}

uint64_t abut_workspace_floats(const solve_view *view, const group *group)
{
    const dimension *dimension = view->env->dimension;
    uint64_t floats = (uint64_t)whole_bundles(group->total_bodies) *
                      ((has_damping(view) ? 5U : 4U) * dimension->motion_floats + dimension->mass_floats);
    const group_joints *joints = joints_of(view->joint_plan, view->schedule, group);
    floats += still_floats(view, joints) + (joints ? joints->floats : 0);
    for (size_t i = 0; i < PIECE_COUNT; i++)
        floats += (group->floats[i] + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
    const group_packs *packs = packs_of(view->stacks, view->schedule, group);
    if (packs)
        floats += (uint64_t)whole_bundles(group->total_bodies) * (2 + INERTIA_PARTS(dimension->axes)) *
                      dimension->motion_floats +
                  (packs->floats + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
    return floats;
}

abut_status abut_take_workspaces(const solve_view *view, uint64_t staged_floats, scope *scratch,
                                 float **staged)
{
    uint64_t most[2] = {1, 0}; // for the leader, and for the others, who take only small groups
    for (uint32_t i = 0; i < view->schedule->group_count; i++) {
        const group *group = &view->schedule->groups.items[i];
        const uint64_t floats = staged && group->large ? 0 : abut_workspace_floats(view, group);
        for (uint32_t role = 0; role < (group->large ? 1U : 2U); role++)
            most[role] = floats > most[role] ? floats : most[role];
    }
    // The passes over cold groups prefetch beyond the end of a batch.
    staged_floats += staged_floats > CACHED_FLOATS ? MOST_FLOATS_AHEAD : 0;
    // In one piece, so that the arena never holds it beside a smaller block.
    float *memory = NULL;
    TRY(TAKE(scratch, memory, staged_floats + most[0] + (view->tasks->workers - 1) * most[1]));
    if (staged)
        *staged = memory;
    memory += staged_floats;
    for (uint32_t i = 0; i < view->tasks->workers; memory += most[i++ > 0])
        view->state->workers[i].memory = memory;
    return ABUT_OK;
}

workspace abut_lay_out_workspace(const solve_view *view, const group *group, float *memory)
{
    const size_t count = whole_bundles(group->total_bodies),
                 floats = count * view->env->dimension->motion_floats;
    workspace space;
    space.velocity = memory;
    space.saved = space.velocity + floats;
    space.delta = space.saved + floats;
    space.acceleration = space.delta + floats;
    space.mass = space.acceleration + floats;
    float *rest = space.mass + count * view->env->dimension->mass_floats;
    space.damping = has_damping(view) ? rest : NULL;
    rest += space.damping ? floats : 0;
    const group_joints *joints = joints_of(view->joint_plan, view->schedule, group);
    space.still = rest;
    space.joints = rest + still_floats(view, joints);
    rest = space.joints + (joints ? joints->floats : 0);
    for (size_t i = 0; i < PIECE_COUNT; rest += whole_bundles((size_t)group->floats[i++]))
        space.piece[i] = rest;
    const bool stacked = packs_of(view->stacks, view->schedule, group);
    space.before = stacked ? rest : NULL;
    space.passed = stacked ? rest + floats : NULL;
    space.stacks = stacked ? rest + (2 + INERTIA_PARTS(view->env->dimension->axes)) * floats : NULL;
    return space;
}

// With constant sizes these copies become plain moves.
INLINE void load_records(const group_run *run, uint32_t begin, uint32_t end, size_t motion, size_t mass)
{
    static const float zeros[2 * MAX_MOTION_FLOATS] = {0};
    const bodies *bodies = run->view->bodies;
    const float *speeds = bodies->velocity.items, *accelerations = bodies->acceleration.items,
                *masses = bodies->mass.items;
    const workspace space = *run->space;
    const uint32_t *rows = run->view->schedule->body_row.items + run->group->first_body,
                   count = run->group->total_bodies;
    for (size_t body = begin; body < end; body++) {
        const size_t row = body < count ? rows[body] : NONE;
        const float *speed = row == NONE ? zeros : speeds + row * motion;
        memcpy(space.velocity + body * motion, speed, motion * sizeof(float));
        memcpy(space.saved + body * motion, speed, motion * sizeof(float));
        memcpy(space.delta + body * motion, zeros, motion * sizeof(float));
        memcpy(space.acceleration + body * motion, row == NONE ? zeros : accelerations + row * motion,
               motion * sizeof(float));
        memcpy(space.mass + body * mass, row == NONE ? zeros : masses + row * mass, mass * sizeof(float));
    }
}

// The factor for one substep: exp(-rate h), by a series that stays between 0 and 1.
static float damping_factor(const solve_view *view, body_field field, uint32_t row)
{
    const float *rates = field_of(view->bodies->now, field);
    const float x =
        rates && row != NONE && is_dynamic(view->bodies->flags.items[row]) ? rates[row] * view->params->h : 0;
    return 1 / (1 + x + x * x / 2);
}

// A body that borrows inertia keeps its forces, so they accelerate it less.
static void lend_inertia(const group_run *run, uint32_t begin, uint32_t end)
{
    const solve_view *view = run->view;
    const size_t motion = view->env->dimension->motion_floats, mass = view->env->dimension->mass_floats;
    for (size_t body = begin; body < end; body++) {
        const uint32_t row = view->schedule->body_row.items[run->group->first_body + body];
        const float share = row == NONE ? 1 : view->stacks->own_share.items[row];
        for (size_t i = 0; share < 1 && i < mass; i++)
            run->space->mass[body * mass + i] *= i == MASS_SHARE ? 1 : share;
        for (size_t i = 0; share < 1 && i < motion; i++)
            run->space->acceleration[body * motion + i] *= share;
    }
}

static void load_blocks(const group_run *run, block_range blocks)
{
    const uint32_t begin = blocks.begin * MAX_LANES, end = blocks.end * MAX_LANES;
    const solve_view *view = run->view;
    const size_t floats = view->env->dimension->motion_floats;
    if (floats == 4)
        load_records(run, begin, end, 4, 4);
    else
        load_records(run, begin, end, 8, 12);
    if (view->stacks->borrows)
        lend_inertia(run, begin, at_most(end, run->group->total_bodies));
    for (uint32_t body = begin; run->space->damping && body < end; body++) {
        const uint32_t row = body < run->group->body_count
                                 ? view->schedule->body_row.items[run->group->first_body + body]
                                 : NONE;
        const float factor[2] = {damping_factor(view, FIELD_LINEAR_DAMPING, row),
                                 damping_factor(view, FIELD_ANGULAR_DAMPING, row)};
        for (size_t i = 0; i < floats; i++)
            run->space->damping[body * floats + i] = factor[i >= floats / 2];
    }
}

static void load_slice(const group_run *run, const slice *slice, uint32_t unused)
{
    (void)unused;
    load_blocks(run, slice->bodies);
    load_blocks(run, slice->others);
}

// The first slice has all the hubs' contacts.
static void lighten_copies(const group_run *run, const slice *slice, uint32_t unused)
{
    (void)unused;
    const schedule *schedule = run->view->schedule;
    const size_t floats = run->view->env->dimension->mass_floats;
    for (uint32_t i = 0;
         slice == schedule->slices.items + run->group->first_slice && i < run->group->hub_count; i++) {
        const hub hub = schedule->hubs.items[run->group->first_hub + i];
        float *mass = run->space->mass + hub.first_copy * floats;
        for (size_t j = 0; j < hub.copies * floats; j++)
            mass[j] = j % floats == MASS_SHARE ? 1 / (float)hub.copies : mass[j] * (float)hub.copies;
    }
}

void abut_load_group(group_run *run)
{
    abut_run_job(run, load_slice, 0);
    if (run->group->hub_count)
        abut_run_job(run, lighten_copies, 0);
}
