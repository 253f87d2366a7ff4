#include "input.h"
#include "base/tasks.h"
#include "columns/column.h"
#include "columns/rotation.h"
#include "compiler.h"
#include "tuning/feeding.h"

// One call's bodies, which are copied a block at a time, on any worker.
typedef struct body_intake {
    const bodies *bodies; // `now` has room for them
    const abut_bodies *from;
    const abut_column *column[FIELD_COUNT];
    uint32_t count;
} body_intake;

static uint32_t format_of(const abut_column *column) { return column->data ? column->format : 0; }

// For a call that gives no ids.
static void number_rows(body_set *set, uint32_t count)
{
    const uint32_t first = set->count, end = first + count;
    uint64_t *ids = set->id.items;
    const bool follows = set->row_ids >= first;
    for (size_t row = follows ? set->row_ids : first; row < end; row++)
        ids[row] = row;
    if (follows && end > set->row_ids)
        set->row_ids = end;
}

static void read_input_flags(const abut_bodies *from, span block, uint32_t *input_flags)
{
    const uint32_t forms = (format_of(&from->mass) & ABUT_INVERSE ? BODY_INVERSE_MASS : 0) |
                           (format_of(&from->inertia) & ABUT_INVERSE ? BODY_INVERSE_INERTIA : 0) |
                           (format_of(&from->rotation) & ABUT_ANGLE ? BODY_HAS_ANGLE : 0);
    uint32_t type[INPUT_BODY_BLOCK], locks[INPUT_BODY_BLOCK];
    (void)abut_read_integers(&from->type, block, ABUT_DYNAMIC, type);
    (void)abut_read_integers(&from->locks, block, 0, locks);
    for (size_t i = 0; i < block.count; i++) {
        const bool known = (type[i] <= ABUT_KINEMATIC) & (locks[i] <= BODY_LOCKS >> BODY_LOCK_SHIFT);
        input_flags[i] = forms | (known ? type[i] | locks[i] << BODY_LOCK_SHIFT : BODY_TYPE);
    }
}

// Keeps the 6 distinct elements of each matrix; one that is not symmetric becomes NaN.
static void read_tensors(const abut_column *column, span block, float *to)
{
    if (column->format & ABUT_DIAGONAL) {
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): room has been reserved
        memset(to, 0, block.count * sizeof(float[6]));
        abut_read_floats(column, (span){block.first, block.count, 3, 6}, 0, to);
        return;
    }
    float matrices[INPUT_BODY_BLOCK][9];
    for (uint32_t done = 0; done < block.count; done += INPUT_BODY_BLOCK) {
        const uint32_t count = at_most(block.count - done, INPUT_BODY_BLOCK);
        abut_read_floats(column, packed(block.first + done, count, 9), 0, matrices[0]);
        for (uint32_t i = 0; i < count; i++, to += 6) {
            const float *m = matrices[i];
            const float skew = fabsf(m[1] - m[3]) + fabsf(m[2] - m[6]) + fabsf(m[5] - m[7]);
            const float kept[6] = {
                skew <= 1e-3f * (m[0] + m[4] + m[8]) ? m[0] : NAN, m[4], m[8], m[1], m[2], m[5]};
            // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): room has been reserved
            memcpy(to, kept, sizeof kept);
        }
    }
}

static void read_field(const bodies *bodies, body_field field, const abut_column *column, span block)
{
    const uint32_t components = bodies->components[field];
    const span values = packed(block.first, block.count, components);
    float *to = bodies->now->field[field].items + ((size_t)bodies->now->count + block.first) * components;
    if (field == FIELD_ROTATION)
        abut_read_rotations(bodies->env->dimension, column, values, to);
    else if (field == FIELD_INERTIA && components > 1 && column->data)
        read_tensors(column, block, to);
    else
        abut_read_floats(column, values, field_default(field), to);
}

static void read_colliders(const abut_bodies *from, span block, collider *to)
{
    uint32_t shape[INPUT_BODY_BLOCK], surface[INPUT_BODY_BLOCK];
    (void)abut_read_integers(&from->shape, block, 0, shape);
    (void)abut_read_integers(&from->surface, block, 0, surface);
    for (size_t i = 0; i < block.count; i++)
        to[i] = (collider){shape[i], surface[i]};
}

static void read_blocks(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const body_intake *intake = context;
    const abut_bodies *from = intake->from;
    const body_set *set = intake->bodies->now;
    const uint32_t axes = intake->bodies->env->dimension->axes;
    // Only structs are read more than once, and so gain from blocks that stay in cache.
    const uint32_t last = at_most(end * INPUT_BODY_BLOCK, intake->count),
                   size = from->position.stride > axes * sizeof(double) ? INPUT_BODY_BLOCK : last;
    for (uint32_t first = begin * INPUT_BODY_BLOCK; first < last; first += size) {
        const span block = packed(first, at_most(last - first, size), 1);
        const size_t row = (size_t)set->count + first;
        abut_read_doubles(&from->position, packed(first, block.count, axes),
                          set->position.items + row * axes);
        if (from->id.data)
            abut_read_wide_integers(&from->id, block, set->id.items + row);
        for (uint32_t done = 0; done < block.count; done += INPUT_BODY_BLOCK) {
            const span part = packed(first + done, at_most(block.count - done, INPUT_BODY_BLOCK), 1);
            if (set->has_colliders)
                read_colliders(from, part, set->colliders.items + row + done);
            read_input_flags(from, part, set->input_flags.items + row + done);
        }
        for (uint32_t left = set->present; left; left &= left - 1)
            read_field(intake->bodies, lowest_bit(left), intake->column[lowest_bit(left)], block);
    }
}

// Gives the earlier bodies the defaults of the fields that this call is the first to have.
static void add_fields(bodies *bodies, uint32_t present, bool has_colliders)
{
    static const abut_column absent = {0};
    body_set *set = bodies->now;
    for (uint32_t left = present & ~set->present; left; left &= left - 1) {
        const body_field field = lowest_bit(left);
        abut_read_floats(&absent, packed(0, set->count, bodies->components[field]), field_default(field),
                         set->field[field].items);
    }
    if (has_colliders && !set->has_colliders)
        memset(set->colliders.items, 0, set->count * sizeof(collider));
    set->present = present;
    set->has_colliders = has_colliders;
}

abut_status abut_append_bodies(bodies *bodies, const abut_bodies *from, uint32_t count)
{
    body_set *set = bodies->now;
    const abut_column angle = format_of(&from->rotation) & ABUT_ANGLE ? from->rotation : (abut_column){0};
    const body_intake intake = {bodies,
                                from,
                                {&from->rotation, &from->velocity, &from->spin, &from->mass, &from->inertia,
                                 &from->centre, &from->force, &from->torque, &from->gravity_scale,
                                 &from->linear_damping, &from->angular_damping, &angle},
                                count};
    const bool has_colliders = set->has_colliders || from->shape.data || from->surface.data;
    uint32_t present = set->present | MOTION_FIELDS;
    for (uint32_t field = 0; field < FIELD_COUNT; field++)
        present |= (uint32_t)(intake.column[field]->data != NULL) << field;
    TRY(abut_reserve_set(bodies, set, set->count + count, present));
    TRY(RESERVE(bodies->env, set->colliders, has_colliders ? set->count + count : 0));

    add_fields(bodies, present, has_colliders);
    if (from->id.data)
        set->row_ids = at_most(set->row_ids, set->count);
    else
        number_rows(set, count);
    const uint32_t blocks = (count + INPUT_BODY_BLOCK - 1) / INPUT_BODY_BLOCK;
    if (abut_is_worth_tasks(tasks_of(bodies->env), count))
        abut_share_alone(tasks_of(bodies->env), read_blocks, &intake, blocks, INPUT_BLOCKS_A_TASK);
    else
        read_blocks(&intake, 0, 0, blocks);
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
