#include "measure.h"
#include "base/vector.h"
#include "columns/descriptor.h"
#include "columns/rotation.h"
#include "tuning/limits.h"

enum {
    BLOCK = 64
};

// Adds a part's inertia about the body's centre, by the parallel axis theorem.
static void add_inertia(const shape_mass *part, const double centre[3], uint32_t axes, double inertia[9])
{
    double arm[3], square = 0;
    for (uint32_t i = 0; i < 3; i++) {
        arm[i] = i < axes ? part->centre[i] - centre[i] : 0;
        square += arm[i] * arm[i];
    }
    if (axes == 2) {
        inertia[0] += part->inertia[0] + part->mass * square;
        return;
    }
    for (uint32_t i = 0; i < 9; i++)
        inertia[i] += part->inertia[i] + part->mass * ((i % 4 ? 0 : square) - arm[i / 3] * arm[i % 3]);
}

static shape_mass mass_of(const shape_table *table, const shape *any)
{
    return is_composite(any) ? as_composite(any)->mass : table->geometry->mass(any);
}

// In n dimensions, a scale s multiplies mass by sⁿ and inertia by sⁿ⁺². A rotation R gives R I Rᵀ.
static shape_mass place_mass(uint32_t axes, const shape_mass *own, const placement *where)
{
    const transform turn = transform_of(axes, where->position, where->rotation, 1);
    const double scale = where->scale, growth = scale * scale * (axes == 3 ? scale : 1);
    shape_mass placed = {.mass = growth * own->mass, .inertia = {axes == 2 ? own->inertia[0] : 0}};
    for (uint32_t i = 0; i < axes; i++) {
        placed.centre[i] = where->position[i];
        for (uint32_t k = 0; k < axes; k++)
            placed.centre[i] += scale * turn.axis[k][i] * own->centre[k];
    }
    for (uint32_t i = 0; axes == 3 && i < 3; i++)
        for (uint32_t j = i; j < 3; j++) {
            for (uint32_t k = 0; k < 9; k++)
                placed.inertia[3 * i + j] += turn.axis[k / 3][i] * own->inertia[k] * turn.axis[k % 3][j];
            placed.inertia[3 * j + i] = placed.inertia[3 * i + j];
        }
    for (uint32_t i = 0; i < 9; i++)
        placed.inertia[i] *= growth * scale * scale;
    return placed;
}

static shape_mass join_masses(uint32_t axes, const shape_mass *a, const shape_mass *b)
{
    shape_mass both = {.mass = a->mass + b->mass};
    for (uint32_t i = 0; i < axes && both.mass > 0; i++)
        both.centre[i] = a->centre[i] + b->mass / both.mass * (b->centre[i] - a->centre[i]);
    add_inertia(a, both.centre, axes, both.inertia);
    add_inertia(b, both.centre, axes, both.inertia);
    return both;
}

shape_mass abut_compound_mass(const shape_table *table, const compound_child *children, uint32_t count)
{
    const uint32_t axes = table->env->dimension->axes;
    shape_mass whole = {0}, own = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || children[i].entry != children[i - 1].entry)
            own = mass_of(table, children[i].boxed.shape);
        const shape_mass part = place_mass(axes, &own, &children[i].where);
        whole = join_masses(axes, &whole, &part);
    }
    return whole;
}

abut_status abut_measure_mass(const shape_table *table, const abut_shape *shapes, uint32_t count,
                              float density, abut_mass *mass)
{
    const dimension *dimension = table->env->dimension;
    if (!mass || (count && !shapes))
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "abut_compute_mass: %s is null",
                         mass ? "shapes" : "mass");
    TRY(abut_check_size(table->env, "abut_mass", mass->size, sizeof *mass));
    if (!in_range(density, FLT_MIN, FLT_MAX))
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "abut_compute_mass: the density is %g, and must be positive", density);

    shape_mass whole = {0};
    for (uint32_t i = 0; i < count; i++) {
        const shape *shape = find_shape(table, shapes[i]);
        if (!shape)
            return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                             "abut_compute_mass: shape %u (0x%x) is not a shape", i, shapes[i]);
        const shape_mass part = mass_of(table, shape);
        whole.mass += part.mass;
        for (uint32_t axis = 0; axis < dimension->axes; axis++)
            whole.centre[axis] += part.mass * part.centre[axis];
    }
    for (uint32_t axis = 0; axis < 3 && whole.mass > 0; axis++)
        whole.centre[axis] /= whole.mass;
    for (uint32_t i = 0; i < count; i++) {
        const shape_mass part = mass_of(table, find_shape(table, shapes[i]));
        add_inertia(&part, whole.centre, dimension->axes, whole.inertia);
    }

    abut_mass result = {.size = mass->size, .mass = (float)(density * whole.mass)};
    for (uint32_t i = 0; i < 3; i++)
        result.centre[i] = (float)whole.centre[i];
    for (uint32_t i = 0; i < 9; i++)
        result.inertia[i] = (float)(density * whole.inertia[i]);
    if (!(result.mass <= FLT_MAX) || !all_within(result.inertia, 9, FLT_MAX))
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "abut_compute_mass: at density %g the result overflows", density);
    give_struct(mass, mass->size, &result, sizeof result);
    return ABUT_OK;
}

typedef struct sweep_block {
    uint32_t shape[BLOCK];
    double position[BLOCK][3];
    float rotation[BLOCK][4], velocity[BLOCK][3], spin[BLOCK][3], centre[BLOCK][3];
} sweep_block;

static abut_status read_sweeps(const shape_table *table, const abut_sweeps *sweeps, uint32_t first,
                               uint32_t count, sweep_block *block)
{
    const dimension *dimension = table->env->dimension;
    const float unit = table->env->length_unit;
    const span vectors = {first, count, dimension->axes, 3};
    (void)abut_read_integers(&sweeps->shape, packed(first, count, 1), 0, block->shape);
    abut_read_doubles(&sweeps->position, vectors, block->position[0]);
    abut_read_rotations(dimension, &sweeps->rotation, packed(first, count, 4), block->rotation[0]);
    abut_read_floats(&sweeps->velocity, vectors, 0, block->velocity[0]);
    abut_read_floats(&sweeps->spin, (span){first, count, dimension->turn_axes, 3}, 0, block->spin[0]);
    abut_read_floats(&sweeps->centre, vectors, 0, block->centre[0]);
    for (uint32_t i = 0; i < count; i++) {
        abut_fault_cause cause = ABUT_FAULT_NONE;
        if (!find_shape(table, block->shape[i]))
            return abut_fail(table->env, ABUT_BAD_ARGUMENT, "abut_sweeps element %u: 0x%x is not a shape",
                             first + i, block->shape[i]);
        if (!position_within(block->position[i], dimension->axes, MAX_POSITION * unit))
            cause = ABUT_FAULT_POSITION;
        else if (!abut_normalise(block->rotation[i], dimension->rotation_floats))
            cause = ABUT_FAULT_ROTATION;
        else if (!all_within(block->velocity[i], dimension->axes, MAX_SPEED * unit))
            cause = ABUT_FAULT_VELOCITY;
        else if (!all_within(block->spin[i], dimension->turn_axes, MAX_SPIN))
            cause = ABUT_FAULT_SPIN;
        else if (!all_within(block->centre[i], dimension->axes, MAX_LENGTH * unit))
            cause = ABUT_FAULT_CENTRE;
        if (cause)
            return abut_fail(table->env, ABUT_BAD_ARGUMENT, "abut_sweeps element %u: %s", first + i,
                             abut_fault_text(cause));
    }
    return ABUT_OK;
}

static void bound(const shape_table *table, const tick_params *params, const sweep_block *block, uint32_t i,
                  double lower[3], double upper[3])
{
    const dimension *dimension = table->env->dimension;
    const shape *shape = find_shape(table, block->shape[i]);
    float low[3], high[3], arm[3] = {0}, centre[3];
    abut_shape_bounds(table->geometry, dimension->axes, shape, block->rotation[i], low, high);
    abut_rotate(dimension, block->rotation[i], block->centre[i], centre);
    for (uint32_t axis = 0; axis < dimension->axes; axis++)
        arm[axis] = shape->centre[axis] - block->centre[i][axis];

    // A turn moves no point of the core farther than its arc, nor out of the ball that it swings in.
    const float extent = sqrtf(dot(arm, arm)) + shape->reach;
    const float arc = extent * sqrtf(squared_length(block->spin[i], dimension->turn_axes)) * params->horizon;
    const float padding = (params->margin + params->fall) / 2;
    for (uint32_t axis = 0; axis < dimension->axes; axis++) {
        const float travel = block->velocity[i][axis] * params->horizon;
        const float least = greater(low[axis] - arc, centre[axis] - extent - shape->radius);
        const float most = lesser(high[axis] + arc, centre[axis] + extent + shape->radius);
        lower[axis] = block->position[i][axis] + least + lesser(travel, 0) - padding;
        upper[axis] = block->position[i][axis] + most + greater(travel, 0) + padding;
        // Room for rounding to a float.
        lower[axis] -= fabs(lower[axis]) * FLT_EPSILON;
        upper[axis] += fabs(upper[axis]) * FLT_EPSILON;
    }
}

abut_status abut_measure_bounds(const shape_table *table, const tick_params *params,
                                const abut_sweeps *sweeps, uint32_t count)
{
    if (count > ABUT_MAX_PAIRS)
        return abut_fail(table->env, ABUT_OVER_LIMIT, "a batch has at most %d shapes, not %u", ABUT_MAX_PAIRS,
                         count);

    // Everything is checked before anything is written.
    sweep_block block = {0};
    for (uint32_t first = BLOCK; first < count; first += BLOCK)
        TRY(read_sweeps(table, sweeps, first, at_most(count - first, BLOCK), &block));
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const span vectors = {first, at_most(count - first, BLOCK), table->env->dimension->axes, 3};
        double lower[BLOCK][3], upper[BLOCK][3];
        TRY(read_sweeps(table, sweeps, first, vectors.count, &block));
        for (uint32_t i = 0; i < vectors.count; i++)
            bound(table, params, &block, i, lower[i], upper[i]);
        abut_write_doubles(&sweeps->lower, vectors, lower[0]);
        abut_write_doubles(&sweeps->upper, vectors, upper[0]);
    }
    return ABUT_OK;
}
