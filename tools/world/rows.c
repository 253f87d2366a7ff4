// The body arrays, in the form that the library reads fastest: one packed array a field.
#include "angle.h"
#include "array.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

void world_set_velocity(world *run, uint32_t row, const float velocity[3])
{
    size_t width = run->stage->dimension;
    if (run->rows.type[row] != ABUT_STATIC)
        memcpy(&run->rows.velocity[row * width], velocity, width * sizeof(float));
}

void world_set_spin(world *run, uint32_t row, const float spin[3])
{
    size_t width = run->rows.spin_width;
    if (run->rows.type[row] != ABUT_STATIC)
        memcpy(&run->rows.spin[row * width], spin + 3 - width, width * sizeof(float));
}

static uint32_t choose_inertia_width(const world *run)
{
    if (run->stage->dimension == 2)
        return 1;
    for (uint32_t id = 0; id < run->stage->body_count; id++) {
        const float *inertia = run->masses[id].inertia;
        if (inertia[1] != 0 || inertia[2] != 0 || inertia[5] != 0)
            return 9;
    }
    return 3;
}

static void fill_row(world *run, uint32_t row)
{
    const scene_body *body = &run->stage->bodies[row];
    const abut_mass *mass = &run->masses[row];
    body_rows *rows = &run->rows;
    size_t dimension = run->stage->dimension;
    rows->id[row] = run->bodies[row].row = row;
    rows->type[row] = body->type;
    rows->locks[row] = body->locks;
    if (body->lock_rotation)
        rows->locks[row] |= dimension == 2 ? ABUT_LOCK_TURN_Z : ABUT_LOCK_ROTATION;
    rows->has_locks |= rows->locks[row] != 0;
    memcpy(&rows->position[row * dimension], body->position, dimension * sizeof(double));
    if (dimension == 2) {
        double cosine, sine;
        angle_cos_sin(body->angle, &cosine, &sine);
        memcpy(&rows->rotation[2 * row], (float[2]){(float)cosine, (float)sine}, sizeof(float[2]));
    } else {
        memcpy(&rows->rotation[4 * row], body->rotation, sizeof body->rotation);
    }
    world_set_velocity(run, row, body->velocity);
    world_set_spin(run, row, body->spin);

    rows->mass[row] = body->type == ABUT_DYNAMIC ? mass->mass : 1;
    for (uint32_t i = 0; i < rows->inertia_width; i++)
        rows->inertia[row * rows->inertia_width + i] = mass->inertia[rows->inertia_width == 3 ? 4 * i : i];
    memcpy(&rows->centre[row * dimension], mass->centre, dimension * sizeof(float));
    rows->has_centres |= length3(mass->centre) > 0;
}

void world_make_rows(world *run)
{
    uint32_t count = run->stage->body_count, dimension = run->stage->dimension;
    body_rows *rows = &run->rows;
    rows->count = count;
    rows->rotation_width = dimension == 2 ? 2 : 4;
    rows->spin_width = dimension == 2 ? 1 : 3;
    rows->inertia_width = choose_inertia_width(run);
    rows->id = array_make(count, sizeof(uint32_t));
    rows->type = array_make(count, sizeof(uint32_t));
    rows->locks = array_make(count, sizeof(uint32_t));
    rows->flags = array_make(count, sizeof(uint32_t));
    rows->position = array_make(count, dimension * sizeof(double));
    rows->rotation = array_make(count, rows->rotation_width * sizeof(float));
    rows->velocity = array_make(count, dimension * sizeof(float));
    rows->spin = array_make(count, rows->spin_width * sizeof(float));
    rows->mass = array_make(count, sizeof(float));
    rows->inertia = array_make(count, rows->inertia_width * sizeof(float));
    rows->centre = array_make(count, dimension * sizeof(float));
    for (uint32_t row = 0; row < count; row++)
        fill_row(run, row);
}

void world_free_rows(body_rows *rows)
{
    void *arrays[] = {rows->id,       rows->type, rows->locks, rows->flags,   rows->position, rows->rotation,
                      rows->velocity, rows->spin, rows->mass,  rows->inertia, rows->centre};
    for (size_t i = 0; i < ARRAY_LENGTH(arrays); i++)
        free(arrays[i]);
}

#define MOVE_ROW(array, width) \
    memmove(&(array)[(size_t)to * (width)], &(array)[(size_t)from * (width)], (width) * sizeof *(array))

static void move_row(body_rows *rows, uint32_t dimension, uint32_t to, uint32_t from)
{
    MOVE_ROW(rows->id, 1);
    MOVE_ROW(rows->type, 1);
    MOVE_ROW(rows->locks, 1);
    MOVE_ROW(rows->flags, 1);
    MOVE_ROW(rows->position, dimension);
    MOVE_ROW(rows->rotation, rows->rotation_width);
    MOVE_ROW(rows->velocity, dimension);
    MOVE_ROW(rows->spin, rows->spin_width);
    MOVE_ROW(rows->mass, 1);
    MOVE_ROW(rows->inertia, rows->inertia_width);
    MOVE_ROW(rows->centre, dimension);
}

// Rows keep the order of their ids, so pairs sorted by id are sorted by row.
void world_close_gaps(world *run)
{
    body_rows *rows = &run->rows;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        body_record *record = &run->bodies[rows->id[row]];
        if (record->removed)
            continue;
        move_row(rows, run->stage->dimension, kept, row);
        record->row = kept++;
    }
    rows->count = kept;
    rows->has_gaps = false;
}

world_body world_read_body(const world *run, uint32_t id)
{
    if (run->bodies[id].removed)
        return (world_body){.removed = true};
    const body_rows *rows = &run->rows;
    size_t row = run->bodies[id].row, dimension = run->stage->dimension;
    world_body body = {.row = (uint32_t)row, .asleep = rows->flags[row] & ABUT_BODY_ASLEEP};
    memcpy(body.position, &rows->position[row * dimension], dimension * sizeof(double));
    memcpy(body.rotation, &rows->rotation[row * rows->rotation_width], rows->rotation_width * sizeof(float));
    memcpy(body.velocity, &rows->velocity[row * dimension], dimension * sizeof(float));
    memcpy(body.spin + 3 - rows->spin_width, &rows->spin[row * rows->spin_width],
           rows->spin_width * sizeof(float));
    return body;
}

uint64_t world_hash(const world *run)
{
    uint64_t hash = HASH_START;
    for (uint32_t id = 0; id < run->stage->body_count; id++) {
        world_body body = world_read_body(run, id);
        hash = hash_bytes(hash, body.position, sizeof body.position);
        hash = hash_bytes(hash, body.rotation, sizeof body.rotation);
        hash = hash_bytes(hash, body.velocity, sizeof body.velocity);
        hash = hash_bytes(hash, body.spin, sizeof body.spin);
    }
    return hash;
}
