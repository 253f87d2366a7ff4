#include "results.h"
#include "sleep.h"

enum {
    FEW_ROWS = 16 // whose flags are tested together
};

void abut_advance_bodies(bodies *bodies, const tick_params *params, const solved_bodies *solved,
                         const uint32_t *jointed)
{
    bodies->kernels->advance(bodies, params, solved);
    if (params->tick.sleep)
        abut_run_timers(bodies, params, solved, jointed);
}

static void copy_input_to_result(bodies *bodies, size_t row)
{
    const size_t axes = bodies->env->dimension->axes;
    for (size_t i = row * axes; i < (row + 1) * axes; i++)
        bodies->next->position.items[i] = bodies->now->position.items[i];
    for (body_field field = FIELD_ROTATION; field <= FIELD_SPIN; field++)
        for (size_t i = row * bodies->components[field]; i < (row + 1) * bodies->components[field]; i++)
            bodies->next->field[field].items[i] = bodies->now->field[field].items[i];
}

void abut_put_to_sleep(bodies *bodies, uint32_t row)
{
    ASSERT(is_awake(bodies->flags.items[row]));
    writable_flags(bodies)[row] =
        (bodies->flags.items[row] & ~(uint32_t)BODY_STATIONARY) | BODY_ASLEEP | BODY_FELL_ASLEEP;
    bodies->has_sleepers = true;
    copy_input_to_result(bodies, row);
    for (body_field field = FIELD_VELOCITY; field <= FIELD_SPIN; field++)
        memset(result_of(bodies, field, row), 0, bodies->components[field] * sizeof(float));
}

// A row keeps BODY_RESULT_COPIED only while its input repeats. The results overwrite the last tick's input,
// so such a row needs no copy.
void abut_copy_unmoved_bodies(bodies *bodies)
{
    uint32_t *flags = writable_flags(bodies);
    const uint32_t count = bodies->now->count;
    for (uint32_t first = 0; first < count; first += FEW_ROWS) {
        const uint32_t *own = flags + first;
        uint32_t due = 0;
        for (size_t i = 0; i < FEW_ROWS; i++)
            due |= (own[i] & (BODY_MOVING | BODY_RESULT_COPIED))
                       ? 0
                       : own[i] & (BODY_TYPE | BODY_FAULT | BODY_ASLEEP);
        for (uint32_t row = first; due && row < at_most(count, first + FEW_ROWS); row++)
            if (!is_integrated(flags[row])) {
                copy_input_to_result(bodies, row);
                flags[row] |= BODY_RESULT_COPIED;
            }
    }
}
