// The solver's table of shapes.
#include "state.h"

enum {
    QUAD_BYTES = 16
};

abut_status abut_check_dimension(const abut_solver *solver, uint32_t dimension)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (solver->dimension->axes != dimension)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "an abut%u_ call was given a %uD solver", dimension,
                         solver->dimension->axes);
    return ABUT_OK;
}

float abut_length_unit(const abut_solver *solver) { return solver->options.length_unit; }

abut_status abut_store_shape(abut_solver *solver, const shape *made, size_t bytes, abut_shape *handle)
{
    shapes *shapes = &solver->shapes;
    if (!shapes->first_free) {
        if (shapes->count == ABUT_MAX_SHAPES)
            return abut_fail(solver, ABUT_OVER_LIMIT, "a solver holds at most %d shapes", ABUT_MAX_SHAPES);
        TRY(RESERVE(solver, shapes->entries, shapes->count + 1));
    }
    const size_t quads = (bytes + QUAD_BYTES - 1) / QUAD_BYTES;
    shape *stored = abut_allocate(solver, quads * QUAD_BYTES);
    if (!stored)
        return ABUT_OUT_OF_MEMORY;
    memset(stored, 0, quads * QUAD_BYTES);
    memcpy(stored, made, bytes);
    stored->quads = (uint16_t)quads;
    stored->digest = 0;
    stored->digest = (uint32_t)(abut_digest(0, stored, quads * QUAD_BYTES) >> 32);

    const uint32_t index = shapes->first_free ? shapes->first_free - 1 : shapes->count++;
    shape_entry *entry = &shapes->entries.items[index];
    if (shapes->first_free)
        shapes->first_free = entry->digest;
    const uint32_t uses = (entry->handle >> SHAPE_INDEX_BITS) % UINT8_MAX + 1;
    *entry = (shape_entry){stored, uses << SHAPE_INDEX_BITS | index,
                           (stored->digest & ~(uint32_t)SHAPE_KIND) | stored->kind};
    *handle = entry->handle;
    return ABUT_OK;
}

const shape *abut_find_shape(const abut_solver *solver, abut_shape handle)
{
    return is_shape(solver, handle) ? entry_of(solver, handle)->shape : NULL;
}

void abut_drop_shape(abut_solver *solver, abut_shape handle)
{
    shape_entry *entry = &solver->shapes.entries.items[handle & SHAPE_INDEX];
    abut_release(solver, entry->shape, (size_t)entry->shape->quads * QUAD_BYTES);
    entry->shape = NULL;
    entry->handle ^= 1;
    entry->digest = solver->shapes.first_free;
    solver->shapes.first_free = (handle & SHAPE_INDEX) + 1;
    // An unchanged pair list is not checked again, and this one may name the shape.
    solver->pairs.changed = true;
}

abut_status abut_destroy_shape(abut_solver *solver, abut_shape shape)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (!abut_find_shape(solver, shape))
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_destroy_shape: 0x%x is not a shape", shape);
    if (solver->stage >= STAGE_PAIRS && solver->stage < STAGE_COLLIDED && solver->pairs.count > 0)
        return abut_fail(
            solver, ABUT_BAD_ORDER,
            "abut_destroy_shape: the tick's pairs may need the shape until abut_collide has run");
    abut_drop_shape(solver, shape);
    return ABUT_OK;
}

void abut_release_shapes(abut_solver *solver)
{
    for (uint32_t i = 0; i < solver->shapes.count; i++)
        if (solver->shapes.entries.items[i].shape)
            abut_drop_shape(solver, i);
    RELEASE(solver, solver->shapes.entries);
}
