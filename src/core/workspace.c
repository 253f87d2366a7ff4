// The memory that a group is solved in. A worker reuses it from group to group, so it stays in cache.
#include "state.h"

enum {
    PLACES_A_TASK = 512
};

static bool has_damping(const abut_solver *solver)
{
    return solver->bodies.now->present & (1U << FIELD_LINEAR_DAMPING | 1U << FIELD_ANGULAR_DAMPING);
}

static uint64_t bytes_for(const abut_solver *solver, const group *group)
{
    const dimension *dimension = solver->dimension;
    const uint64_t floats =
        (has_damping(solver) ? 5U : 4U) * dimension->motion_floats + dimension->mass_floats;
    return whole_bundles(group->place_count) * floats * sizeof(float) +
           (uint64_t)group->lane_count * solver->kernels->lane_bytes +
           (uint64_t)group->rare_lane_count * solver->kernels->rare_lane_bytes;
}

abut_status abut_reserve_workspaces(abut_solver *solver)
{
    uint64_t most[2] = {CACHE_LINE, 0}; // for the leader, and for the others, who take only small groups
    for (uint32_t i = 0; i < solver->schedule.group_count; i++) {
        const group *group = &solver->schedule.groups.items[i];
        const uint64_t bytes = bytes_for(solver, group);
        for (uint32_t role = 0; role < (group->large ? 1U : 2U); role++)
            most[role] = bytes > most[role] ? bytes : most[role];
    }
    for (uint32_t i = 0; i < solver->options.workers; i++) {
        workspace *space = &solver->workers[i].space;
        const uint64_t needed = most[i > 0], had = space->memory.bytes;
        if (needed > had) {
            // Nothing in it is worth copying.
            RELEASE(solver, space->memory);
            TRY(RESERVE(solver, space->memory, needed > had + had / 3 ? needed : had + had / 3));
        }
    }
    return ABUT_OK;
}

static void carve(const abut_solver *solver, const group *group, workspace *space)
{
    const size_t places = whole_bundles(group->place_count),
                 floats = places * solver->dimension->motion_floats;
    space->velocity = (float *)space->memory.items;
    space->saved = space->velocity + floats;
    space->delta = space->saved + floats;
    space->acceleration = space->delta + floats;
    space->mass = space->acceleration + floats;
    float *rest = space->mass + places * solver->dimension->mass_floats;
    space->damping = has_damping(solver) ? rest : NULL;
    space->bundles = (uint8_t *)(space->damping ? rest + floats : rest);
    space->rare = space->bundles + (size_t)group->lane_count * solver->kernels->lane_bytes;
}

// With constant sizes these copies become plain moves.
INLINE void load_records(const group_run *run, uint32_t begin, uint32_t end, size_t motion, size_t mass)
{
    static const float zeros[2 * MAX_MOTION_FLOATS] = {0};
    const bodies *bodies = &run->solver->bodies;
    const float *speeds = bodies->speed.items, *accelerations = bodies->acceleration.items,
                *masses = bodies->mass.items;
    const workspace space = run->worker->space;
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

static void load_places(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const group_run *run = context;
    const abut_solver *solver = run->solver;
    const size_t floats = solver->dimension->motion_floats;
    if (floats == 4)
        load_records(run, begin, end, 4, 4);
    else
        load_records(run, begin, end, 8, 12);
    for (uint32_t place = begin; run->worker->space.damping && place < end; place++) {
        const uint32_t row = place < run->group->body_count
                                 ? solver->schedule.place_row.items[run->group->first_place + place]
                                 : NONE;
        const float factor[2] = {damping_factor(solver, FIELD_LINEAR_DAMPING, row),
                                 damping_factor(solver, FIELD_ANGULAR_DAMPING, row)};
        for (size_t i = 0; i < floats; i++)
            run->worker->space.damping[place * floats + i] = factor[i >= floats / 2];
    }
}

void abut_load_group(const group_run *run)
{
    const abut_solver *solver = run->solver;
    const size_t floats = solver->dimension->mass_floats;
    carve(solver, run->group, &run->worker->space);
    abut_run_loop(run, load_places, run, (uint32_t)whole_bundles(run->group->place_count), PLACES_A_TASK);
    for (uint32_t i = 0; i < run->group->hub_count; i++) {
        const hub hub = solver->schedule.hubs.items[run->group->first_hub + i];
        float *mass = run->worker->space.mass + hub.first_copy * floats;
        for (size_t j = 0; j < hub.copies * floats; j++)
            mass[j] = j % floats == MASS_SHARE ? 1 / (float)hub.copies : mass[j] * (float)hub.copies;
    }
}
