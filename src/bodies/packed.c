#include "packed.h"
#include "ids.h"
#include "sleep.h"

enum {
    NOT_DYNAMIC_FIELDS = MOTION_FIELDS | 1 << FIELD_CENTRE | 1 << FIELD_ANGLE // the rest are ignored
};

static packed_input pack_input(const bodies *bodies, const body_set *set, size_t row, uint32_t input_flags)
{
    const size_t axes = bodies->env->dimension->axes;
    const uint32_t used =
        set->present & ((input_flags & BODY_TYPE) == ABUT_DYNAMIC ? ~0U : NOT_DYNAMIC_FIELDS);
    packed_input input = {.id = set->id.items[row],
                          .collider = collider_of(set, row),
                          .input_flags = input_flags,
                          .present = MOTION_FIELDS};
    for (size_t axis = 0; axis < axes; axis++)
        input.position[axis] = set->position.items[row * axes + axis];
    for (body_field field = 0; field < FIELD_COUNT; field++) {
        const float fallback = field_default(field);
        float *to = input.floats + packed_at(field);
        for (size_t i = 0, components = bodies->components[field]; i < components; i++) {
            to[i] = used >> field & 1 ? set->field[field].items[row * components + i] : fallback;
            input.present |= (uint32_t)!same_bytes(&to[i], &fallback, sizeof fallback) << field;
        }
    }
    return input;
}

packed_body abut_pack_body(const bodies *bodies, uint32_t last_row)
{
    const dimension *dimension = bodies->env->dimension;
    const uint32_t flags = bodies->flags.items[last_row];
    ASSERT(is_resting(flags));
    packed_body body = {pack_input(bodies, bodies->last, last_row, flags & BODY_INPUT_FLAGS), {0}, flags};
    memcpy(body.frame, frame_of(bodies, last_row), dimension->motion_floats * sizeof(float));
    // An older snapshot has only the rotation that was scaled to length 1.
    if (!field_of(bodies->last, FIELD_ROTATION))
        memcpy(body.input.floats, body.frame, dimension->rotation_floats * sizeof(float));
    memset(body.input.floats + packed_at(FIELD_VELOCITY), 0,
           (packed_at(FIELD_MASS) - packed_at(FIELD_VELOCITY)) * sizeof(float));
    return body;
}

packed_input abut_pack_input(const bodies *bodies, uint32_t row)
{
    return pack_input(bodies, bodies->now, row, bodies->now->input_flags.items[row]);
}

bool abut_has_input(const bodies *bodies, uint32_t row, const packed_input *input)
{
    const packed_input given = abut_pack_input(bodies, row);
    return same_bytes(&given, input, sizeof given);
}

// Makes room for `more` rows, and gives the rows that it has the defaults of the fields that it lacks.
static abut_status widen(bodies *bodies, body_set *set, uint32_t more, uint32_t present, bool with_colliders)
{
    TRY(abut_reserve_set(bodies, set, set->count + more, set->present | present));
    if (with_colliders || set->has_colliders)
        TRY(RESERVE(bodies->env, set->colliders, set->count + more + 1));
    if (with_colliders && !set->has_colliders)
        memset(set->colliders.items, 0, set->count * sizeof(collider));
    set->has_colliders |= with_colliders;
    for (uint32_t lacking = present & ~set->present; lacking; lacking &= lacking - 1) {
        const body_field field = lowest_bit(lacking);
        const size_t components = bodies->components[field];
        for (size_t i = 0; i < set->count * components; i++)
            set->field[field].items[i] = field == FIELD_ROTATION
                                             ? frame_of(bodies, i / components)[i % components]
                                             : field_default(field);
    }
    set->present |= present;
    return ABUT_OK;
}

static uint32_t append(const bodies *bodies, body_set *set, const packed_input *input)
{
    const size_t row = set->count++, axes = bodies->env->dimension->axes;
    set->row_ids = 0;
    set->id.items[row] = input->id;
    set->input_flags.items[row] = input->input_flags;
    for (size_t axis = 0; axis < axes; axis++)
        set->position.items[row * axes + axis] = input->position[axis];
    if (set->has_colliders)
        set->colliders.items[row] = input->collider;
    for (uint32_t fields = set->present; fields; fields &= fields - 1) {
        const body_field field = lowest_bit(fields);
        for (size_t i = 0, components = bodies->components[field]; i < components; i++)
            set->field[field].items[row * components + i] = input->floats[packed_at(field) + i];
    }
    return (uint32_t)row;
}

abut_status abut_append_input(bodies *bodies, const packed_input *input, uint32_t *row)
{
    TRY(widen(bodies, bodies->now, 1, input->present, has_collider(input)));
    TRY(abut_reserve_another_id(bodies));
    *row = append(bodies, bodies->now, input);
    abut_index_appended_row(bodies);
    return ABUT_OK;
}

abut_status abut_reserve_last_rows(bodies *bodies, uint32_t more, uint32_t present, bool with_colliders)
{
    TRY(abut_reserve_rows(bodies, bodies->last->count + more, bodies->timers_valid));
    return widen(bodies, bodies->last, more, present, with_colliders);
}

uint32_t abut_append_last_row(bodies *bodies, const packed_body *body)
{
    const size_t floats = bodies->env->dimension->motion_floats;
    const uint32_t row = append(bodies, bodies->last, &body->input);
    writable_flags(bodies)[row] = body->flags;
    memcpy(bodies->frame.items + row * floats, body->frame, floats * sizeof(float));
    set_island(bodies, row, row);
    restart_timer(bodies, row);
    bodies->has_sleepers |= (body->flags & BODY_ASLEEP) != 0;
    bodies->same_rows = bodies->table_fits_last = false;
    return row;
}
