// abut_compute_bounds covers what a body can reach if nothing hits it. But a ball that is hit hard can cross
// a wall in the same tick, unless the library is given that pair too. So the boxes of bodies in fast impacts
// grow by what abut_compute_deflections gives.
#include "array.h"
#include "state.h"

enum {
    MOST_GROWTHS = 3
};

// Lists the pairs that can push, and gives how many.
static uint32_t list_encounters(world *run, const proxy_pair *pairs, uint32_t count)
{
    encounter *listed = ARRAY_RESERVE(run->encounters, run->encounter_capacity, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const body_record *a = &run->bodies[pairs[i].body_a], *b = &run->bodies[pairs[i].body_b];
        *listed = (encounter){{a->row, b->row}, {a->shape, b->shape}, larger(a->restitution, b->restitution)};
        listed += (a->active || b->active) && !a->sensor && !b->sensor;
    }
    return (uint32_t)(listed - run->encounters);
}

// Gives how many bodies are deflected. Settings that are out of range are left for the tick to refuse.
static uint32_t find_deflections(world *run, uint32_t pair_count)
{
    const body_rows *rows = &run->rows;
    const encounter *pairs = run->encounters;
    const abut_deflections deflections = {
        .size = sizeof deflections,
        .body_count = rows->count,
        .pair_count = pair_count,
        .type = {.data = rows->type},
        .position = {.data = rows->position, .format = ABUT_DOUBLE},
        .rotation = {.data = rows->rotation},
        .velocity = {.data = rows->velocity},
        .spin = {.data = rows->spin},
        .centre = {.data = rows->centre},
        .mass = {.data = rows->mass},
        .body_a = {&pairs->row[0], sizeof *pairs, 0},
        .body_b = {&pairs->row[1], sizeof *pairs, 0},
        .shape_a = {&pairs->shape[0], sizeof *pairs, 0},
        .shape_b = {&pairs->shape[1], sizeof *pairs, 0},
        .restitution = {&pairs->restitution, sizeof *pairs, 0},
        .lower = {run->deflections->lower, sizeof *run->deflections, ABUT_DOUBLE},
        .upper = {run->deflections->upper, sizeof *run->deflections, ABUT_DOUBLE},
    };
    uint32_t deflected = 0;
    if (pair_count > 0)
        (void)abut_compute_deflections(run->solver, &run->settings, &deflections, &deflected);
    return deflected;
}

// A sleeper that may be hit has its pairs submitted too.
static void grow_boxes(world *run)
{
    for (uint32_t row = 0; row < run->rows.count; row++) {
        const bounds *deflection = &run->deflections[row];
        if (bounds_contain(&(bounds){{0}, {0}}, deflection))
            continue;
        uint32_t id = run->rows.id[row];
        run->bodies[id].active = true;
        run->bodies[id].placed = false;
        bounds box = run->boxes[id];
        for (int axis = 0; axis < 3; axis++) {
            box.lower[axis] += deflection->lower[axis];
            box.upper[axis] += deflection->upper[axis];
        }
        broadphase_place(run->finder, id, &box, run->bodies[id].motion);
    }
}

const proxy_pair *world_find_overlaps(world *run, uint32_t *count)
{
    const proxy_pair *pairs = broadphase_find(run->finder, count);
    for (uint32_t growths = 0, known = 0; growths < MOST_GROWTHS; growths++) {
        uint32_t listed = list_encounters(run, pairs, *count);
        if (listed == known || find_deflections(run, listed) == 0)
            break;
        known = listed;
        grow_boxes(run);
        pairs = broadphase_find(run->finder, count);
    }
    return pairs;
}
