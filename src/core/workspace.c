// The memory that a group is solved in. A worker reuses it from group to group, so it stays in cache.
#include "state.h"

static bool has_damping(const abut_solver *solver)
{
    return solver->bodies.now->present & (1U << FIELD_LINEAR_DAMPING | 1U << FIELD_ANGULAR_DAMPING);
}

static uint64_t floats_for(const abut_solver *solver, const group *group)
{
    const dimension *dimension = solver->dimension;
    uint64_t floats = (uint64_t)whole_bundles(group->place_count) *
                      ((has_damping(solver) ? 5U : 4U) * dimension->motion_floats + dimension->mass_floats);
    for (size_t i = 0; i < PIECE_COUNT; i++)
        floats += group->floats[i] + MAX_LANES;
    return floats;
}

abut_status abut_reserve_workspaces(abut_solver *solver)
{
    uint64_t most[2] = {1, 0}; // for the leader, and for the others, who take only small groups
    for (uint32_t i = 0; i < solver->schedule.group_count; i++) {
        const group *group = &solver->schedule.groups.items[i];
        const uint64_t floats = floats_for(solver, group);
        for (uint32_t role = 0; role < (group->large ? 1U : 2U); role++)
            most[role] = floats > most[role] ? floats : most[role];
    }
    TRY(RESERVE_BLANK(solver, solver->scratch, most[0]));
    for (uint32_t i = 1; i < solver->options.workers; i++)
        TRY(RESERVE_BLANK(solver, solver->workers[i].memory, most[1]));
    return ABUT_OK;
}

bool abut_workspaces_fit(const abut_solver *solver, const group *group)
{
    const uint64_t bytes = floats_for(solver, group) * sizeof(float);
    return bytes <= solver->scratch.bytes &&
           (group->large || solver->options.workers == 1 || bytes <= solver->workers[1].memory.bytes);
}

const workspace *abut_carve_workspace(abut_solver *solver, worker *worker, const group *group)
{
    const size_t places = whole_bundles(group->place_count),
                 floats = places * solver->dimension->motion_floats;
    workspace *space = &worker->space;
    space->velocity = worker == solver->workers ? (float *)solver->scratch.items : worker->memory.items;
    space->saved = space->velocity + floats;
    space->delta = space->saved + floats;
    space->acceleration = space->delta + floats;
    space->mass = space->acceleration + floats;
    float *rest = space->mass + places * solver->dimension->mass_floats;
    space->damping = has_damping(solver) ? rest : NULL;
    rest += space->damping ? floats : 0;
    for (size_t i = 0; i < PIECE_COUNT; rest += whole_bundles((size_t)group->floats[i++]))
        space->piece[i] = rest;
    return space;
}

// With constant sizes these copies become plain moves.
INLINE void load_records(const group_run *run, uint32_t begin, uint32_t end, size_t motion, size_t mass)
{
    static const float zeros[2 * MAX_MOTION_FLOATS] = {0};
    const bodies *bodies = &run->solver->bodies;
    const float *speeds = bodies->speed.items, *accelerations = bodies->acceleration.items,
                *masses = bodies->mass.items;
    const workspace space = *run->space;
    const uint32_t *rows = run->solver->schedule.place_row.items + run->group->first_place,
                   count = run->group->place_count;
    for (size_t place = begin; place < end; place++) {
        const size_t row = place < count ? rows[place] : NONE;
        const float *speed = row == NONE ? zeros : speeds + row * motion;
        memcpy(space.velocity + place * motion, speed, motion * sizeof(float));
        memcpy(space.saved + place * motion, speed, motion * sizeof(float));
        memcpy(space.delta + place * motion, zeros, motion * sizeof(float));
        memcpy(space.acceleration + place * motion, row == NONE ? zeros : accelerations + row * motion,
               motion * sizeof(float));
        memcpy(space.mass + place * mass, row == NONE ? zeros : masses + row * mass, mass * sizeof(float));
    }
}

// The factor for one substep: exp(-rate h), by a series that stays between 0 and 1.
static float damping_factor(const abut_solver *solver, body_field field, uint32_t row)
{
    const float *rates = field_of(solver->bodies.now, field);
    const float x =
        rates && row != NONE && is_dynamic(solver->bodies.flags.items[row]) ? rates[row] * solver->step.h : 0;
    return 1 / (1 + x + x * x / 2);
}

static void load_places(const group_run *run, block_range blocks)
{
    const uint32_t begin = blocks.begin * MAX_LANES, end = blocks.end * MAX_LANES;
    const abut_solver *solver = run->solver;
    const size_t floats = solver->dimension->motion_floats;
    if (floats == 4)
        load_records(run, begin, end, 4, 4);
    else
        load_records(run, begin, end, 8, 12);
    for (uint32_t place = begin; run->space->damping && place < end; place++) {
        const uint32_t row = place < run->group->body_count
                                 ? solver->schedule.place_row.items[run->group->first_place + place]
                                 : NONE;
        const float factor[2] = {damping_factor(solver, FIELD_LINEAR_DAMPING, row),
                                 damping_factor(solver, FIELD_ANGULAR_DAMPING, row)};
        for (size_t i = 0; i < floats; i++)
            run->space->damping[place * floats + i] = factor[i >= floats / 2];
    }
}

static void load_slice(const group_run *run, const slice *slice, uint32_t unused)
{
    (void)unused;
    load_places(run, slice->bodies);
    load_places(run, slice->others);
}

// The first slice has all the hubs' contacts.
static void lighten_copies(const group_run *run, const slice *slice, uint32_t unused)
{
    (void)unused;
    const schedule *schedule = &run->solver->schedule;
    const size_t floats = run->solver->dimension->mass_floats;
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
    abut_take_step(run, load_slice, 0);
    if (run->group->hub_count)
        abut_take_step(run, lighten_copies, 0);
}
