#include "input.h"
#include "columns/column.h"
#include "columns/rotation.h"

enum {
    BLOCK = 128
};

static uint32_t format_of(const abut_column *column) { return column->data ? column->format : 0; }

static void read_ids(body_set *set, const abut_column *column, uint32_t count)
{
    const uint32_t first = set->count, end = first + count;
    uint64_t *ids = set->id.items;
    if (column->data) {
        abut_read_wide_integers(column, packed(0, count, 1), ids + first);
        set->row_ids = at_most(set->row_ids, first);
        return;
    }
    const bool follows = set->row_ids >= first;
    for (size_t row = follows ? set->row_ids : first; row < end; row++)
        ids[row] = row;
    if (follows && end > set->row_ids)
        set->row_ids = end;
}

static void read_input_flags(const abut_bodies *from, uint32_t count, uint32_t *input_flags)
{
    const uint32_t forms = (format_of(&from->mass) & ABUT_INVERSE ? BODY_INVERSE_MASS : 0) |
                           (format_of(&from->inertia) & ABUT_INVERSE ? BODY_INVERSE_INERTIA : 0) |
                           (format_of(&from->rotation) & ABUT_ANGLE ? BODY_HAS_ANGLE : 0);
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const span block = packed(first, at_most(count - first, BLOCK), 1);
        uint32_t type[BLOCK], locks[BLOCK];
        (void)abut_read_integers(&from->type, block, ABUT_DYNAMIC, type);
        (void)abut_read_integers(&from->locks, block, 0, locks);
        for (size_t i = 0; i < block.count; i++) {
            const bool known = (type[i] <= ABUT_KINEMATIC) & (locks[i] <= BODY_LOCKS >> BODY_LOCK_SHIFT);
            input_flags[first + i] = forms | (known ? type[i] | locks[i] << BODY_LOCK_SHIFT : BODY_TYPE);
        }
    }
}

// Keeps the 6 distinct elements of each matrix; one that is not symmetric becomes NaN.
static void read_tensors(const abut_column *column, uint32_t count, float *to)
{
    if (column->format & ABUT_DIAGONAL) {
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): room has been reserved
        memset(to, 0, count * sizeof(float[6]));
        abut_read_floats(column, (span){0, count, 3, 6}, 0, to);
        return;
    }
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const span block = packed(first, at_most(count - first, BLOCK), 9);
        float matrices[BLOCK][9];
        abut_read_floats(column, block, 0, matrices[0]);
        for (uint32_t i = 0; i < block.count; i++, to += 6) {
            const float *m = matrices[i];
            const float skew = fabsf(m[1] - m[3]) + fabsf(m[2] - m[6]) + fabsf(m[5] - m[7]);
            const float kept[6] = {
                skew <= 1e-3f * (m[0] + m[4] + m[8]) ? m[0] : NAN, m[4], m[8], m[1], m[2], m[5]};
            // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): room has been reserved
            memcpy(to, kept, sizeof kept);
        }
    }
}

static void read_field(bodies *bodies, body_field field, const abut_column *column, uint32_t count)
{
    static const abut_column absent = {0};
    body_set *set = bodies->now;
    const uint32_t components = bodies->components[field];
    float *start = set->field[field].items, *to = start + (size_t)set->count * components;
    if (!field_of(set, field))
        abut_read_floats(&absent, packed(0, set->count, components), field_default(field), start);

    if (field == FIELD_ROTATION)
        abut_read_rotations(bodies->env->dimension, column, packed(0, count, components), to);
    else if (field == FIELD_INERTIA && components > 1 && column->data)
        read_tensors(column, count, to);
    else
        abut_read_floats(column, packed(0, count, components), field_default(field), to);
}

static void read_colliders(body_set *set, const abut_bodies *from, uint32_t count)
{
    collider *all = set->colliders.items;
    if (!set->has_colliders)
        memset(all, 0, set->count * sizeof *all);
    set->has_colliders = true;
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const span block = packed(first, at_most(count - first, BLOCK), 1);
        uint32_t shape[BLOCK], surface[BLOCK];
        (void)abut_read_integers(&from->shape, block, 0, shape);
        (void)abut_read_integers(&from->surface, block, 0, surface);
        for (size_t i = 0; i < block.count; i++)
            all[set->count + first + i] = (collider){shape[i], surface[i]};
    }
}

abut_status abut_append_bodies(bodies *bodies, const abut_bodies *from, uint32_t count)
{
    body_set *set = bodies->now;
    const abut_column angle = format_of(&from->rotation) & ABUT_ANGLE ? from->rotation : (abut_column){0};
    const abut_column *const columns[FIELD_COUNT] = {
        &from->rotation,        &from->velocity, &from->spin,   &from->mass,          &from->inertia,
        &from->centre,          &from->force,    &from->torque, &from->gravity_scale, &from->linear_damping,
        &from->angular_damping, &angle};
    uint32_t present = set->present | MOTION_FIELDS;
    for (uint32_t field = 0; field < FIELD_COUNT; field++)
        present |= (uint32_t)(columns[field]->data != NULL) << field;
    TRY(abut_reserve_set(bodies, set, set->count + count, present));
    if (set->has_colliders || from->shape.data || from->surface.data) {
        TRY(RESERVE(bodies->env, set->colliders, set->count + count));
        read_colliders(set, from, count);
    }

    const uint32_t axes = bodies->env->dimension->axes;
    read_ids(set, &from->id, count);
    read_input_flags(from, count, set->input_flags.items + set->count);
    abut_read_doubles(&from->position, packed(0, count, axes),
                      set->position.items + (size_t)set->count * axes);
    for (uint32_t field = 0; field < FIELD_COUNT; field++)
        if (present >> field & 1)
            read_field(bodies, field, columns[field], count);
    set->present = present;
    set->count += count;
    return ABUT_OK;
}

abut_status abut_add_request(bodies *bodies, body_request request)
{
    if (bodies->request_count == ABUT_MAX_PAIRS)
        return abut_fail(bodies->env, ABUT_OVER_LIMIT,
                         "at most %d wakes, forgets and removals can wait for a tick", ABUT_MAX_PAIRS);
    TRY(RESERVE(bodies->env, bodies->requests, bodies->request_count + 1));
    bodies->requests.items[bodies->request_count++] = request;
    return ABUT_OK;
}

void abut_open_bodies(bodies *bodies)
{
    bodies->now = &bodies->sets[bodies->last == bodies->sets];
    bodies->now->count = bodies->now->present = 0;
    bodies->now->has_colliders = false;
    bodies->find_kept = NULL;
}
