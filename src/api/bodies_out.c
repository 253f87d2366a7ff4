// The calls that read the bodies' results.
#include "bodies/results.h"
#include "columns/descriptor.h"
#include "columns/rotation.h"
#include "solver.h"

enum {
    BLOCK = 64
};

static bool has_moved(const abut_solver *solver, size_t row)
{
    return !is_paused(&solver->params) && is_integrated(solver->bodies.flags.items[row]);
}

// An angle that came in goes out unwrapped.
static void write_angles(const abut_solver *solver, const abut_output *output, uint32_t first_row, span block)
{
    const bodies *bodies = &solver->bodies;
    float rotations[BLOCK][3];
    for (size_t i = 0, row = first_row; i < block.count; i++, row++) {
        const float angle = bodies->now->input_flags.items[row] & BODY_HAS_ANGLE
                                ? bodies->now->field[FIELD_ANGLE].items[row]
                                : NAN;
        memcpy(rotations[i], result_of(bodies, FIELD_ROTATION, row), sizeof(float[2]));
        rotations[i][2] = has_moved(solver, row) ? angle + bodies->turned.items[row] : angle;
    }
    abut_write_rotations(solver->env.dimension, output, packed(block.first, block.count, 3), rotations[0]);
}

// A paused tick checks no bodies, so its flags are still by the last tick's rows.
static uint32_t paused_flags_of(const abut_solver *solver, uint32_t row)
{
    const bodies *bodies = &solver->bodies;
    if (bodies->now->input_flags.items[row] & BODY_DUPLICATE_ID)
        return 0;
    const uint32_t last_row = last_row_of(bodies, row);
    if (last_row != NONE)
        return bodies->flags.items[last_row] & BODY_ASLEEP;
    const store *store = &solver->keeper.store;
    const uint32_t stored = find_stored(store, bodies->now->id.items[row]);
    return stored == NONE ? 0 : store->bodies.items[stored].body.flags & BODY_ASLEEP;
}

static void write_flags(const abut_solver *solver, const abut_output *output, uint32_t row, span block)
{
    uint32_t flags[BLOCK], written[BLOCK];
    const bool paused = is_paused(&solver->params);
    if (paused)
        for (size_t i = 0; i < block.count; i++)
            flags[i] = paused_flags_of(solver, row + (uint32_t)i);
    const uint32_t *own = paused ? flags : solver->bodies.flags.items + row;
    for (size_t i = 0; i < block.count; i++)
        written[i] =
            (own[i] & BODY_ASLEEP ? ABUT_BODY_ASLEEP : 0U) | (own[i] & BODY_FAULT ? ABUT_BODY_SET_ASIDE : 0U);
    for (size_t i = 0; solver->params.tick.keep_bodies && i < block.count; i++)
        written[i] |= (own[i] & BODY_WOKE ? ABUT_BODY_WOKE : 0U) |
                      (own[i] & BODY_FELL_ASLEEP ? ABUT_BODY_FELL_ASLEEP : 0U);
    abut_write_integers(output, block, written);
}

static void find_turn(const abut_solver *solver, size_t row, float turn[4])
{
    const float *to = result_of(&solver->bodies, FIELD_ROTATION, row);
    const float *from = solver->bodies.frame.items + row * solver->env.dimension->motion_floats;
    if (solver->env.dimension->axes == 2) {
        turn[0] = to[0] * from[0] + to[1] * from[1];
        turn[1] = to[1] * from[0] - to[0] * from[1];
        turn[2] = solver->bodies.turned.items[row];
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
    const uint32_t axes = solver->env.dimension->axes;
    double shift[BLOCK][3] = {{0}};
    float turn[BLOCK][4] = {{0}};
    for (uint32_t i = 0; i < block.count; i++) {
        const size_t row = first_row + i;
        turn[i][axes == 2 ? 0 : 3] = 1;
        if (!has_moved(solver, row))
            continue;
        for (uint32_t axis = 0; axis < axes; axis++)
            shift[i][axis] = bodies->next->position.items[row * axes + axis] -
                             bodies->now->position.items[row * axes + axis];
        find_turn(solver, row, turn[i]);
    }
    abut_write_doubles(&results->shift, (span){block.first, block.count, axes, 3}, shift[0]);
    abut_write_rotations(solver->env.dimension, &results->turn, packed(block.first, block.count, 4), turn[0]);
}

static void write_rows(const abut_output *output, uint32_t first_row, span block)
{
    uint32_t rows[BLOCK];
    for (uint32_t i = 0; i < block.count; i++)
        rows[i] = first_row + i;
    abut_write_integers(output, block, rows);
}

// Writes `count` rows to the elements from `at` on.
static void write_results(const abut_solver *solver, const abut_body_results *results, uint32_t first_row,
                          uint32_t at, uint32_t count)
{
    const bodies *bodies = &solver->bodies;
    const dimension *dimension = solver->env.dimension;
    const uint32_t axes = dimension->axes;
    const bool as_angles = results->rotation.data && results->rotation.format & ABUT_ANGLE;
    abut_write_wide_integers(&results->id, packed(at, count, 1), bodies->now->id.items + first_row);
    abut_write_doubles(&results->position, packed(at, count, axes),
                       bodies->next->position.items + (size_t)first_row * axes);
    if (!as_angles)
        abut_write_rotations(dimension, &results->rotation, packed(at, count, dimension->rotation_floats),
                             result_of(bodies, FIELD_ROTATION, first_row));
    abut_write_floats(&results->velocity, packed(at, count, axes),
                      result_of(bodies, FIELD_VELOCITY, first_row));
    abut_write_floats(&results->spin, packed(at, count, dimension->turn_axes),
                      result_of(bodies, FIELD_SPIN, first_row));
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const span block = packed(at + first, at_most(count - first, BLOCK), 1);
        if (as_angles)
            write_angles(solver, &results->rotation, first_row + first, block);
        if (results->flags.data)
            write_flags(solver, &results->flags, first_row + first, block);
        if (results->row.data)
            write_rows(&results->row, first_row + first, block);
        if (results->shift.data || results->turn.data)
            write_deltas(solver, results, first_row + first, block);
    }
}

static abut_status take_results(const abut_solver *solver, const char *call, const abut_body_results *given,
                                uint32_t count, abut_body_results *results)
{
    static const column_rule rules[] = {RULE(abut_body_results, position, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_body_results, rotation, COLUMN_ROTATION, OUTPUT),
                                        RULE(abut_body_results, velocity, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_body_results, spin, COLUMN_AXIAL, OUTPUT),
                                        RULE(abut_body_results, shift, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_body_results, turn, COLUMN_ROTATION, OUTPUT),
                                        RULE(abut_body_results, flags, COLUMN_INTEGER, OUTPUT),
                                        RULE(abut_body_results, id, COLUMN_INTEGER, OUTPUT),
                                        RULE(abut_body_results, row, COLUMN_INTEGER, OUTPUT),
                                        {0}};
    static const descriptor_type type = {"abut_body_results", sizeof(abut_body_results), rules,
                                         offsetof(abut_body_results, id)};
    TRY(abut_check_stage(solver, call, STAGE_DONE, STAGE_DONE));
    return abut_take_descriptor(&solver->env, &type, given, results, count);
}

static abut_status read_bodies(const abut_solver *solver, uint32_t first_row, const abut_body_results *given,
                               uint32_t count)
{
    abut_body_results results;
    TRY(take_results(solver, "abut_read_bodies", given, count, &results));
    TRY(abut_check_range(&solver->env, "rows", first_row, count, solver->bodies.now->count));
    // Structs are written a field at a time, so they go in blocks that stay in cache.
    const uint32_t size =
        results.position.stride > solver->env.dimension->axes * sizeof(double) ? BLOCK : count;
    for (uint32_t done = 0; done < count; done += size)
        write_results(solver, &results, first_row + done, done, at_most(count - done, size));
    return ABUT_OK;
}

abut_status abut_read_bodies(const abut_solver *solver, uint32_t first_row, const abut_body_results *results,
                             uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, read_bodies(solver, first_row, results, count));
}

static abut_status read_moved_bodies(const abut_solver *solver, uint32_t first,
                                     const abut_body_results *given, uint32_t count)
{
    abut_body_results results;
    TRY(take_results(solver, "abut_read_moved_bodies", given, count, &results));
    if (!solver->params.tick.keep_bodies)
        return abut_fail(&solver->env, ABUT_BAD_ORDER,
                         "abut_read_moved_bodies needs a tick with keep_bodies");
    TRY(abut_check_range(&solver->env, "moved bodies", first, count, solver->moved.count));
    for (uint32_t at = 0, run = 0; at < count; at += run) {
        const uint32_t *rows = solver->moved.rows.items + first + at;
        for (run = 1; at + run < count && rows[run] == rows[0] + run;)
            run++;
        write_results(solver, &results, rows[0], at, run);
    }
    return ABUT_OK;
}

abut_status abut_read_moved_bodies(const abut_solver *solver, uint32_t first,
                                   const abut_body_results *results, uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, read_moved_bodies(solver, first, results, count));
}
