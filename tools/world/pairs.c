// The engine's half of a tick: from body states to the columns of pairs that the library is given.
#include "array.h"
#include "state.h"

enum {
    BATCH_BODIES = 128
};

// A body whose bounds are wanted.
typedef struct bounds_query {
    world_body body;
    float centre[3];
    abut_shape shape;
    uint32_t proxy;
    bounds box;
} bounds_query;

static abut_status place_batch(world *run, bounds_query *batch, uint32_t count)
{
    abut_sweeps sweeps = {
        .size = sizeof sweeps,
        .shape = {&batch->shape, sizeof *batch, 0},
        .position = {batch->body.position, sizeof *batch, ABUT_DOUBLE},
        .rotation = {batch->body.rotation, sizeof *batch, 0},
        .velocity = {batch->body.velocity, sizeof *batch, 0},
        .spin = {batch->body.spin + 3 - run->rows.spin_width, sizeof *batch, 0},
        .centre = {batch->centre, sizeof *batch, 0},
        .lower = {batch->box.lower, sizeof *batch, ABUT_DOUBLE},
        .upper = {batch->box.upper, sizeof *batch, ABUT_DOUBLE},
    };
    abut_status status = abut_compute_bounds(run->solver, &run->settings, &sweeps, count);
    for (uint32_t i = 0; i < count && status == ABUT_OK; i++) {
        float *motion = run->bodies[batch[i].proxy].motion;
        for (int axis = 0; axis < 3; axis++)
            motion[axis] = batch[i].body.velocity[axis] * run->settings.dt;
        run->boxes[batch[i].proxy] = batch[i].box;
        broadphase_place(run->finder, batch[i].proxy, &batch[i].box, motion);
    }
    return status;
}

// A body out of range has no bounds. It gets no pairs, and the tick sets it aside and says why. Settings out
// of range are likewise left for the tick to refuse.
static void place_valid(world *run, bounds_query *batch, uint32_t count)
{
    if (place_batch(run, batch, count) == ABUT_OK)
        return;
    for (uint32_t i = 0; i < count; i++) {
        if (place_batch(run, &batch[i], 1) != ABUT_OK)
            broadphase_remove(run->finder, batch[i].proxy);
    }
}

// Whether the library would keep this body's pairs with others like it, if they were left out.
static bool is_idle(const world *run, uint32_t row, const world_body *body)
{
    if (run->rows.type[row] == ABUT_DYNAMIC)
        return body->asleep && run->settings.sleep;
    bool still = true;
    for (int axis = 0; axis < 3; axis++)
        still &= body->velocity[axis] == 0 && body->spin[axis] == 0;
    return still;
}

// Decides which bodies are active, and gives the broadphase the bounds that may have changed.
static void place_bodies(world *run)
{
    bounds_query batch[BATCH_BODIES];
    uint32_t count = 0;
    for (uint32_t row = 0; row < run->rows.count; row++) {
        uint32_t id = run->rows.id[row];
        body_record *record = &run->bodies[id];
        world_body body = world_read_body(run, id);
        record->active = record->changed || !is_idle(run, row, &body);
        record->changed &= run->settings.dt == 0;
        if (record->placed && !record->active)
            continue;
        record->placed = !record->active;
        const float *centre = run->masses[id].centre;
        batch[count++] = (bounds_query){body, {centre[0], centre[1], centre[2]}, record->shape, .proxy = id};
        if (count == BATCH_BODIES)
            place_valid(run, batch, count);
        count %= BATCH_BODIES;
    }
    if (count > 0)
        place_valid(run, batch, count);
}

static void reserve_pairs(world *run, uint32_t count)
{
    if (count <= run->pair_capacity && run->sides[0].row)
        return;
    run->pair_capacity = count + count / 2;
    for (pair_side *side = run->sides; side < run->sides + 2; side++) {
        side->row = array_resize(side->row, run->pair_capacity, sizeof(uint32_t[3]));
        side->shape = side->row + run->pair_capacity;
        side->surface = side->shape + run->pair_capacity;
    }
}

static void write_side(const world *run, const pair_side *side, const body_record *body)
{
    side->row[run->pair_count] = body->row;
    side->shape[run->pair_count] = body->shape;
    side->surface[run->pair_count] = body->surface;
}

abut_status world_find_pairs(world *run)
{
    abut_status status = world_apply_due_actions(run);
    if (status != ABUT_OK)
        return status;
    if (run->rows.has_gaps)
        world_close_gaps(run);
    place_bodies(run);

    uint32_t count;
    const proxy_pair *pairs = world_find_overlaps(run, &count);
    reserve_pairs(run, count);
    run->pair_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const body_record *a = &run->bodies[pairs[i].body_a], *b = &run->bodies[pairs[i].body_b];
        if (!a->active && !b->active)
            continue;
        write_side(run, &run->sides[0], a);
        write_side(run, &run->sides[1], b);
        run->pair_count++;
    }
    return ABUT_OK;
}
