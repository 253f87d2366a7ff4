// The arrays of bodies.
#include "angle.h"
#include "array.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

void world_set_velocity(world *run, uint32_t row, const float velocity[3])
{
    if (run->rows.solid[row].type != ABUT_STATIC)
        memcpy(run->rows.motion[row].velocity, velocity, run->stage->dimension * sizeof(float));
}

void world_set_spin(world *run, uint32_t row, const float spin[3])
{
    size_t first = run->stage->dimension == 2 ? 2 : 0;
    if (run->rows.solid[row].type != ABUT_STATIC)
        memcpy(run->rows.motion[row].spin + first, spin + first, (3 - first) * sizeof(float));
}

static bool has_products(const world *run)
{
    for (uint32_t id = 0; id < run->stage->body_count && run->stage->dimension == 3; id++) {
        const float *inertia = run->masses[id].inertia;
        if (inertia[1] != 0 || inertia[2] != 0 || inertia[5] != 0)
            return true;
    }
    return false;
}

static void fill_row(world *run, uint32_t row)
{
    const scene_body *body = &run->stage->bodies[row];
    const abut_mass *mass = &run->masses[row];
    body_rows *rows = &run->rows;
    body_pose *pose = &rows->pose[row];
    body_solid *solid = &rows->solid[row];
    size_t dimension = run->stage->dimension;
    rows->id[row] = run->bodies[row].row = row;
    run->bodies[row].removed = body->late;
    run->bodies[row].changed = run->has_changes = true;
    run->body_count += !body->late;
    rows->has_gaps |= body->late;
    *solid = (body_solid){body->type, body->locks, run->bodies[row].shape,
                          .mass = body->type == ABUT_DYNAMIC ? mass->mass : 1};
    if (body->lock_rotation)
        solid->locks |= dimension == 2 ? ABUT_LOCK_TURN_Z : ABUT_LOCK_ROTATION;
    rows->has_locks |= solid->locks != 0;
    for (size_t i = 0; i < (rows->has_products ? 9 : 3); i++)
        solid->inertia[i] = mass->inertia[rows->has_products ? i : 4 * i];
    memcpy(solid->centre, mass->centre, sizeof solid->centre);
    rows->has_centres |= length3(mass->centre) > 0;

    memcpy(pose->position, body->position, dimension * sizeof(double));
    if (dimension == 2) {
        double cosine, sine;
        angle_cos_sin(body->angle, &cosine, &sine);
        memcpy(pose->rotation, (float[2]){(float)cosine, (float)sine}, sizeof(float[2]));
    } else {
        memcpy(pose->rotation, body->rotation, sizeof body->rotation);
    }
    world_set_velocity(run, row, body->velocity);
    world_set_spin(run, row, body->spin);
}

void world_make_rows(world *run)
{
    body_rows *rows = &run->rows;
    rows->count = rows->given = run->stage->body_count;
    rows->has_products = has_products(run);
    rows->id = array_make(rows->count, sizeof *rows->id);
    rows->pose = array_make(rows->count, sizeof *rows->pose);
    rows->motion = array_make(rows->count, sizeof *rows->motion);
    rows->solid = array_make(rows->count, sizeof *rows->solid);
    for (uint32_t row = 0; row < rows->count; row++)
        fill_row(run, row);
}

void world_free_rows(body_rows *rows)
{
    free(rows->id);
    free(rows->pose);
    free(rows->motion);
    free(rows->solid);
}

#define SWAP(type, array)                \
    do {                                 \
        const type first = (array)[one]; \
        (array)[one] = (array)[other];   \
        (array)[other] = first;          \
    } while (0)

static void swap_rows(world *run, uint32_t one, uint32_t other)
{
    body_rows *rows = &run->rows;
    if (one == other)
        return;
    SWAP(uint64_t, rows->id);
    SWAP(body_pose, rows->pose);
    SWAP(body_motion, rows->motion);
    SWAP(body_solid, rows->solid);
    run->bodies[rows->id[one]].row = one;
    run->bodies[rows->id[other]].row = other;
}

uint32_t world_give_row(world *run, uint32_t id)
{
    if (run->bodies[id].row >= run->rows.given)
        swap_rows(run, run->bodies[id].row, run->rows.given++);
    return run->bodies[id].row;
}

static bool is_at_rest(const body_rows *rows, uint32_t row)
{
    const body_motion *motion = &rows->motion[row];
    bool still = !(motion->flags & ABUT_BODY_SET_ASIDE);
    if (rows->solid[row].type == ABUT_DYNAMIC)
        return still && motion->flags & ABUT_BODY_ASLEEP;
    for (int axis = 0; axis < 3; axis++)
        still &= motion->velocity[axis] == 0 && motion->spin[axis] == 0;
    return still;
}

// The rest keep their order.
static void close_gaps(world *run)
{
    uint32_t given = 0;
    for (uint32_t row = 0; row < run->rows.given; row++)
        if (!run->bodies[run->rows.id[row]].removed)
            swap_rows(run, row, given++);
    run->rows.given = given;
}

void world_sort_rows(world *run)
{
    body_rows *rows = &run->rows;
    const bool keeps = run->settings.keep_bodies;
    if (!keeps && rows->has_kept) {
        rows->given = rows->count;
        rows->has_gaps = true;
    }
    for (uint32_t row = 0; keeps && row < rows->given;) {
        const body_record *record = &run->bodies[rows->id[row]];
        if (record->removed || (!record->changed && is_at_rest(rows, row)))
            swap_rows(run, row, --rows->given);
        else
            row++;
    }
    if (!keeps && rows->has_gaps)
        close_gaps(run);
    rows->has_kept = keeps;
    rows->has_gaps = false;
}

world_body world_read_body(const world *run, uint32_t id)
{
    if (run->bodies[id].removed)
        return (world_body){.removed = true};
    uint32_t row = run->bodies[id].row;
    const body_pose *pose = &run->rows.pose[row];
    const body_motion *motion = &run->rows.motion[row];
    world_body body = {.row = row, .asleep = motion->flags & ABUT_BODY_ASLEEP};
    memcpy(body.position, pose->position, sizeof body.position);
    memcpy(body.rotation, pose->rotation, sizeof body.rotation);
    memcpy(body.velocity, motion->velocity, sizeof body.velocity);
    memcpy(body.spin, motion->spin, sizeof body.spin);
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
