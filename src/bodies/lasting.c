#include "lasting.h"

enum {
    POSE_FIELDS = 1 << LASTING_ROTATION | 1 << LASTING_CENTRE_OFFSET,
    TIMER_FIELDS = 1 << LASTING_REST_VELOCITY | 1 << LASTING_REST_SPIN | 1 << LASTING_REST_SECONDS
};

// For the fields from LASTING_MASS on, which are the last tick's input.
static body_field input_field(lasting_field field)
{
    _Static_assert(LASTING_ANGLE - LASTING_MASS == FIELD_ANGLE - FIELD_MASS,
                   "the two lists have the same order");
    return field == LASTING_GIVEN_ROTATION ? FIELD_ROTATION : (body_field)(field - LASTING_MASS + FIELD_MASS);
}

// Gives a field's first value, and how the values lie.
static float *locate(const bodies *bodies, lasting_field field, span *layout)
{
    const dimension *dimension = bodies->env->dimension;
    const uint32_t floats = dimension->motion_floats;
    *layout = (span){0, bodies->last->count, dimension->axes, floats};
    switch (field) {
    case LASTING_ROTATION:
        layout->components = dimension->rotation_floats;
        return bodies->frame.items;
    case LASTING_CENTRE_OFFSET:
        return bodies->frame.items + floats / 2;
    case LASTING_REST_VELOCITY:
        return bodies->timer.items;
    case LASTING_REST_SPIN:
        layout->components = dimension->turn_axes;
        return bodies->timer.items + floats / 2;
    case LASTING_REST_SECONDS:
        layout->components = 1;
        return bodies->timer.items + floats - 1;
    default:
        layout->components = layout->stride = bodies->components[input_field(field)];
        return bodies->last->field[input_field(field)].items;
    }
}

uint32_t abut_lasting_fields(const bodies *bodies, uint32_t packed_present)
{
    // Every other field matters only to a sleeper, whose loads are compared and which may be kept.
    const uint32_t of_any_body = 1 << FIELD_MASS | 1 << FIELD_CENTRE | 1 << FIELD_ANGLE | 1 << FIELD_ROTATION,
                   present =
                       packed_present | (bodies->last->present & (bodies->has_sleepers ? ~0U : of_any_body));
    uint32_t fields = POSE_FIELDS | (bodies->timers_valid ? TIMER_FIELDS : 0U);
    for (lasting_field field = LASTING_MASS; field < LASTING_COUNT; field++)
        fields |= (present >> input_field(field) & 1) << field;
    return fields;
}

void abut_save_field(const bodies *bodies, lasting_field field, uint8_t *to)
{
    span layout;
    const float *from = locate(bodies, field, &layout);
    if (field < LASTING_MASS || field_of(bodies->last, input_field(field))) {
        abut_write_floats(&(abut_output){.data = to}, layout, from);
        return;
    }
    const float fallback = field_default(input_field(field));
    for (size_t i = 0; i < (size_t)layout.count * layout.components; i++)
        memcpy(to + i * sizeof fallback, &fallback, sizeof fallback);
}

const float *abut_packed_field(const dimension *dimension, const packed_body *body, lasting_field field)
{
    static const float no_timer[3] = {0};
    if (field >= LASTING_MASS)
        return body->input.floats + packed_at(input_field(field));
    if (TIMER_FIELDS >> field & 1)
        return no_timer;
    return body->frame + (field == LASTING_ROTATION ? 0 : dimension->motion_floats / 2);
}

abut_status abut_reserve_lasting(bodies *bodies, uint32_t count, uint32_t fields, bool with_colliders,
                                 uint32_t requests)
{
    uint32_t present = 0;
    for (lasting_field field = LASTING_MASS; field < LASTING_COUNT; field++)
        present |= (fields >> field & 1) << input_field(field);
    TRY(abut_reserve_set(bodies, bodies->last, count, present));
    TRY(RESERVE(bodies->env, bodies->last->colliders, with_colliders ? count : 0));
    TRY(abut_reserve_rows(bodies, count, fields & TIMER_FIELDS));
    return RESERVE(bodies->env, bodies->requests, requests);
}

void abut_start_restoring(bodies *bodies, uint32_t count, const uint8_t *positions, const float gravity[3])
{
    ASSERT(bodies->last->count == 0 && bodies->now == bodies->last);
    bodies->last->count = count;
    bodies->last->row_ids = 0;
    abut_read_doubles(&(abut_column){.data = positions, .format = ABUT_DOUBLE},
                      packed(0, count, bodies->env->dimension->axes), bodies->last->position.items);
    memcpy(bodies->gravity, gravity, sizeof bodies->gravity);
}

void abut_restore_field(bodies *bodies, lasting_field field, const uint8_t *from)
{
    span layout;
    float *to = locate(bodies, field, &layout);
    abut_read_floats(&(abut_column){.data = from}, layout, 0, to);
    bodies->timers_valid |= field == LASTING_REST_SECONDS;
    if (field >= LASTING_MASS)
        bodies->last->present |= 1U << input_field(field);
}
