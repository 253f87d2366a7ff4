// Bodies out.
#include "state.h"

enum {
    BLOCK = 64
};

void abut_copy_input_to_result(abut_solver *solver, uint32_t row)
{
    const dimension *dimension = solver->dimension;
    bodies *bodies = &solver->bodies;
    const body_set *set = bodies->now;
    const size_t axes = dimension->axes, turn_axes = dimension->turn_axes;
    const float *velocity = field_of(set, FIELD_VELOCITY), *spin = field_of(set, FIELD_SPIN);
    float *rotation = bodies->next_rotation.items + (size_t)row * 4;
    float *speed = bodies->next_speed.items + (size_t)row * dimension->motion_floats;
    for (size_t i = 0; i < axes; i++) {
        bodies->next_position.items[row * axes + i] = set->position.items[row * axes + i];
        speed[i] = velocity ? velocity[row * axes + i] : 0;
    }
    for (size_t i = 0; i < turn_axes; i++)
        speed[dimension->motion_floats / 2 + i] = spin ? spin[row * turn_axes + i] : 0;
    for (size_t i = 0; i < dimension->rotation_floats; i++)
        rotation[i] = set->field[FIELD_ROTATION].items[(size_t)row * dimension->rotation_floats + i];
    if (axes == 2) {
        rotation[2] = set->traits.items[row] & BODY_HAS_ANGLE ? set->field[FIELD_ANGLE].items[row] : NAN;
        rotation[3] = 0;
    }
}

void abut_copy_unmoved_bodies(abut_solver *solver)
{
    uint32_t *flags = solver->bodies.flags.items;
    const uint32_t count = solver->bodies.now->count;
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const uint32_t end = at_most(count, first + BLOCK);
        uint32_t due = 0;
        for (size_t row = first; row < end; row++)
            due |= (uint32_t)((flags[row] & (BODY_TYPE | BODY_FAULT | BODY_ASLEEP)) != 0) &
                   (uint32_t)((flags[row] & (BODY_MOVING | BODY_COPIED)) == 0);
        for (uint32_t row = first; due && row < end; row++)
            if (!is_advanced(flags[row])) {
                abut_copy_input_to_result(solver, row);
                flags[row] |= BODY_COPIED;
            }
    }
}

// A paused tick surveys nothing, so its flags are still by the last tick's rows.
static uint32_t flags_of(const abut_solver *solver, uint32_t row)
{
    const bodies *bodies = &solver->bodies;
    const uint32_t last_row = bodies->same_rows ? row : bodies->last_row.items[row];
    return last_row == NONE ? 0 : bodies->flags.items[last_row] & BODY_ASLEEP;
}

static void write_flags(const abut_solver *solver, const abut_output *output, uint32_t row, span block)
{
    uint32_t flags[BLOCK], written[BLOCK];
    const bool paused = is_paused(solver);
    if (paused)
        for (size_t i = 0; i < block.count; i++)
            flags[i] = flags_of(solver, row + (uint32_t)i);
    const uint32_t *own = paused ? flags : solver->bodies.flags.items + row;
    for (size_t i = 0; i < block.count; i++)
        written[i] =
            (own[i] & BODY_ASLEEP ? ABUT_BODY_ASLEEP : 0U) | (own[i] & BODY_FAULT ? ABUT_BODY_SET_ASIDE : 0U);
    abut_write_integers(output, block, written);
}

static void find_turn(const abut_solver *solver, size_t row, float turn[4])
{
    const float *to = solver->bodies.next_rotation.items + row * 4;
    const float *from = solver->bodies.frame.items + row * solver->dimension->motion_floats;
    if (solver->dimension->axes == 2) {
        turn[0] = to[0] * from[0] + to[1] * from[1];
        turn[1] = to[1] * from[0] - to[0] * from[1];
        turn[2] = to[3];
        return;
    }
    cross(from, to, turn);
    for (uint32_t i = 0; i < 3; i++)
        turn[i] += from[3] * to[i] - to[3] * from[i];
    turn[3] = dot(from, to) + from[3] * to[3];
}

static void write_deltas(const abut_solver *solver, const abut_body_results *results, uint32_t first_row,
                         span block)
{
    const bodies *bodies = &solver->bodies;
    const uint32_t axes = solver->dimension->axes;
    double shift[BLOCK][3] = {{0}};
    float turn[BLOCK][4] = {{0}};
    for (uint32_t i = 0; i < block.count; i++) {
        const size_t row = first_row + i;
        turn[i][axes == 2 ? 0 : 3] = 1;
        if (is_paused(solver) || !is_advanced(bodies->flags.items[row]))
            continue;
        for (uint32_t axis = 0; axis < axes; axis++)
            shift[i][axis] = bodies->next_position.items[row * axes + axis] -
                             bodies->now->position.items[row * axes + axis];
        find_turn(solver, row, turn[i]);
    }
    abut_write_doubles(&results->shift, (span){block.first, block.count, axes, 3}, shift[0]);
    abut_write_rotations(solver->dimension, &results->turn, packed(block.first, block.count, 4), turn[0]);
}

static abut_status read_bodies(const abut_solver *solver, uint32_t first_row, const abut_body_results *given,
                               uint32_t count)
{
    static const column_rule rules[] = {RULE(abut_body_results, position, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_body_results, rotation, COLUMN_ROTATION, OUTPUT),
                                        RULE(abut_body_results, velocity, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_body_results, spin, COLUMN_AXIAL, OUTPUT),
                                        RULE(abut_body_results, shift, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_body_results, turn, COLUMN_ROTATION, OUTPUT),
                                        RULE(abut_body_results, flags, COLUMN_INTEGER, OUTPUT),
                                        {0}};
    static const descriptor_type type = {"abut_body_results", sizeof(abut_body_results), rules};
    const bodies *bodies = &solver->bodies;
    abut_body_results results;
    TRY(abut_check_stage(solver, "abut_read_bodies", STAGE_DONE, STAGE_DONE));
    TRY(abut_take_descriptor(solver, &type, given, &results, count));
    TRY(abut_check_range(solver, "rows", first_row, count, bodies->now->count));
    if (count == 0)
        return ABUT_OK;

    const dimension *dimension = solver->dimension;
    const uint32_t axes = dimension->axes, floats = dimension->motion_floats;
    const float *speed = bodies->next_speed.items + (size_t)first_row * floats;
    abut_write_doubles(&results.position, packed(0, count, axes),
                       bodies->next_position.items + (size_t)first_row * axes);
    abut_write_rotations(dimension, &results.rotation, packed(0, count, 4),
                         bodies->next_rotation.items + (size_t)first_row * 4);
    abut_write_floats(&results.velocity, (span){0, count, axes, floats}, speed);
    abut_write_floats(&results.spin, (span){0, count, dimension->turn_axes, floats}, speed + floats / 2);
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const span block = packed(first, at_most(count - first, BLOCK), 1);
        if (results.flags.data)
            write_flags(solver, &results.flags, first_row + first, block);
        if (results.shift.data || results.turn.data)
            write_deltas(solver, &results, first_row + first, block);
    }
    return ABUT_OK;
}

abut_status abut_read_bodies(const abut_solver *solver, uint32_t first_row, const abut_body_results *results,
                             uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, read_bodies(solver, first_row, results, count));
}
