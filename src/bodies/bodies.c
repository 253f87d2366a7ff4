// The memory behind the bodies.
#include "bodies.h"

void abut_init_bodies(bodies *bodies, const environment *env, const struct body_kernels *kernels)
{
    const dimension *dimension = env->dimension;
    bodies->env = env;
    bodies->kernels = kernels;
    bodies->now = bodies->last = bodies->sets;
    for (uint32_t field = 0; field < FIELD_COUNT; field++)
        bodies->components[field] = 1;
    bodies->components[FIELD_ROTATION] = dimension->rotation_floats;
    bodies->components[FIELD_INERTIA] = dimension->inertia_floats;
    bodies->components[FIELD_VELOCITY] = bodies->components[FIELD_CENTRE] = bodies->components[FIELD_FORCE] =
        dimension->axes;
    bodies->components[FIELD_SPIN] = bodies->components[FIELD_TORQUE] = dimension->turn_axes;
}

void abut_release_bodies(bodies *bodies)
{
    for (body_set *set = bodies->sets; set < bodies->sets + 2; set++) {
        RELEASE(bodies->env, set->id);
        RELEASE(bodies->env, set->input_flags);
        RELEASE(bodies->env, set->position);
        RELEASE(bodies->env, set->colliders);
        for (uint32_t field = 0; field < FIELD_COUNT; field++)
            RELEASE(bodies->env, set->field[field]);
    }
    RELEASE(bodies->env, bodies->by_id);
    RELEASE(bodies->env, bodies->last_row);
    RELEASE(bodies->env, bodies->requests);
    RELEASE(bodies->env, bodies->flags);
    RELEASE(bodies->env, bodies->frame);
    RELEASE(bodies->env, bodies->island);
    RELEASE(bodies->env, bodies->timer);
    RELEASE(bodies->env, bodies->moved);
    RELEASE(bodies->env, bodies->velocity);
    RELEASE(bodies->env, bodies->acceleration);
    RELEASE(bodies->env, bodies->mass);
    RELEASE(bodies->env, bodies->turned);
}

void abut_clear_bodies(bodies *bodies)
{
    bodies->now = bodies->last;
    bodies->last->count = bodies->last->present = bodies->request_count = 0;
    bodies->last->has_colliders = false;
    bodies->table_fits_last = bodies->has_sleepers = bodies->timers_valid = false;
}

abut_status abut_reserve_set(bodies *bodies, body_set *set, uint32_t count, uint32_t present)
{
    const uint64_t rows = whole_bundles(count);
    TRY(RESERVE(bodies->env, set->id, rows));
    TRY(RESERVE(bodies->env, set->input_flags, rows));
    TRY(RESERVE(bodies->env, set->position, rows * bodies->env->dimension->axes));
    for (; present; present &= present - 1) {
        const uint32_t field = lowest_bit(present);
        TRY(RESERVE(bodies->env, set->field[field], rows * bodies->components[field]));
    }
    return ABUT_OK;
}

abut_status abut_reserve_rows(bodies *bodies, uint32_t count, bool with_timers)
{
    const uint64_t rows = whole_bundles(count + 1), floats = rows * bodies->env->dimension->motion_floats;
    TRY(RESERVE(bodies->env, bodies->last_row, rows));
    TRY(RESERVE(bodies->env, bodies->flags, rows));
    TRY(RESERVE(bodies->env, bodies->island, rows));
    TRY(RESERVE(bodies->env, bodies->frame, floats));
    TRY(RESERVE(bodies->env, bodies->timer, with_timers ? floats : 0));
    TRY(RESERVE(bodies->env, bodies->moved, floats));
    TRY(RESERVE(bodies->env, bodies->velocity, floats));
    TRY(RESERVE(bodies->env, bodies->acceleration, floats));
    TRY(RESERVE(bodies->env, bodies->mass, rows * bodies->env->dimension->mass_floats));
    return RESERVE(bodies->env, bodies->turned, bodies->env->dimension->axes == 2 ? rows : 0);
}

void abut_centre_of(const bodies *bodies, uint32_t row, double centre[3])
{
    const uint32_t axes = bodies->env->dimension->axes, floats = bodies->env->dimension->motion_floats;
    const float *arm = bodies->frame.items + (size_t)row * floats + floats / 2;
    for (uint32_t axis = 0; axis < 3; axis++)
        centre[axis] = axis < axes ? bodies->now->position.items[(size_t)row * axes + axis] + arm[axis] : 0;
}
