// The least that a 2D engine needs around Abut: an array of bodies with one shape each, and a broadphase that
// tries every pair. The array is never reordered, so each body's row serves as its id.
#ifndef ABUT_EXAMPLES_ENGINE_H
#define ABUT_EXAMPLES_ENGINE_H

#include "check.h"

#include <abut/abut2.h>

enum {
    MAX_BODIES = 512,
    MAX_SURFACES = 4,
    BATCH = 256 // pairs handed over at once
};

typedef struct body {
    uint32_t type, surface;
    abut_shape shape;
    float mass, inertia;
    float position[2], angle, velocity[2], spin;
    float lower[2], upper[2];
} body;

typedef struct pair {
    uint32_t row_a, row_b, surface_a, surface_b;
    abut_shape shape_a, shape_b;
} pair;

typedef struct engine {
    abut_solver *solver;
    abut_tick tick;
    abut_surface surfaces[MAX_SURFACES];
    body bodies[MAX_BODIES];
    pair batch[BATCH];
    uint32_t body_count, batch_count;
} engine;

static inline void open_engine(engine *engine)
{
    engine->body_count = engine->batch_count = 0;
    check(NULL, abut2_create(NULL, &engine->solver));
    check(engine->solver, abut_default_tick(engine->solver, &engine->tick, sizeof engine->tick));
    for (int i = 0; i < MAX_SURFACES; i++)
        check(engine->solver,
              abut_default_surface(engine->solver, &engine->surfaces[i], sizeof(abut_surface)));
}

// The shape is centred on the body's origin, and has density 1.
static inline body *add_body(engine *engine, abut_body_type type, abut_shape shape, float x, float y)
{
    abut_mass mass = {.size = sizeof mass};
    check(engine->solver, abut_compute_mass(engine->solver, &shape, 1, 1, &mass));
    expect(engine->body_count < MAX_BODIES, "there is room for another body");
    body *added = &engine->bodies[engine->body_count++];
    *added = (body){
        .type = type, .shape = shape, .mass = mass.mass, .inertia = mass.inertia[0], .position = {x, y}};
    return added;
}

static inline body *add_box(engine *engine, abut_body_type type, float x, float y, float width, float height)
{
    abut_shape shape;
    check(engine->solver,
          abut2_create_box(engine->solver, (float[]){width / 2, height / 2}, NULL, NULL, &shape));
    return add_body(engine, type, shape, x, y);
}

static inline body *add_ball(engine *engine, abut_body_type type, float x, float y, float radius)
{
    abut_shape shape;
    check(engine->solver, abut2_create_circle(engine->solver, NULL, radius, &shape));
    return add_body(engine, type, shape, x, y);
}

static inline uint32_t row_of(const engine *engine, const body *body)
{
    return (uint32_t)(body - engine->bodies);
}

// Hands the bodies over, and finds the bounds of all that they can reach in this tick.
static inline void begin_tick(engine *engine)
{
    body *bodies = engine->bodies;
    const abut_bodies in = {.size = sizeof in,
                            .type = FIELD(bodies, type),
                            .position = FIELD(bodies, position),
                            .rotation = {&bodies->angle, sizeof *bodies, ABUT_ANGLE},
                            .velocity = FIELD(bodies, velocity),
                            .spin = FIELD(bodies, spin),
                            .mass = FIELD(bodies, mass),
                            .inertia = FIELD(bodies, inertia)};
    const abut_sweeps sweeps = {.size = sizeof sweeps,
                                .shape = FIELD(bodies, shape),
                                .position = in.position,
                                .rotation = in.rotation,
                                .velocity = in.velocity,
                                .spin = in.spin,
                                .lower = FIELD(bodies, lower),
                                .upper = FIELD(bodies, upper)};
    check(engine->solver, abut_begin(engine->solver, &engine->tick));
    check(engine->solver, abut_add_bodies(engine->solver, &in, engine->body_count, NULL));
    check(engine->solver, abut_compute_bounds(engine->solver, &engine->tick, &sweeps, engine->body_count));
}

static inline void flush_pairs(engine *engine)
{
    const pair *batch = engine->batch;
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {&batch->row_a, sizeof *batch, ABUT_ROWS},
                              .body_b = {&batch->row_b, sizeof *batch, ABUT_ROWS},
                              .shape_a = FIELD(batch, shape_a),
                              .shape_b = FIELD(batch, shape_b),
                              .surface_a = FIELD(batch, surface_a),
                              .surface_b = FIELD(batch, surface_b),
                              .surfaces = engine->surfaces,
                              .surface_count = MAX_SURFACES,
                              .surface_size = sizeof(abut_surface)};
    check(engine->solver, abut_add_pairs(engine->solver, &pairs, engine->batch_count));
    engine->batch_count = 0;
}

static inline bool may_meet(const body *a, const body *b)
{
    return (a->type == ABUT_DYNAMIC || b->type == ABUT_DYNAMIC) && a->lower[0] <= b->upper[0] &&
           b->lower[0] <= a->upper[0] && a->lower[1] <= b->upper[1] && b->lower[1] <= a->upper[1];
}

static inline void offer_pair(engine *engine, const body *a, const body *b)
{
    if (!may_meet(a, b))
        return;
    engine->batch[engine->batch_count++] =
        (pair){row_of(engine, a), row_of(engine, b), a->surface, b->surface, a->shape, b->shape};
    if (engine->batch_count == BATCH)
        flush_pairs(engine);
}

static inline void offer_all_pairs(engine *engine)
{
    for (uint32_t a = 0; a < engine->body_count; a++)
        for (uint32_t b = a + 1; b < engine->body_count; b++)
            offer_pair(engine, &engine->bodies[a], &engine->bodies[b]);
    flush_pairs(engine);
}

// Runs the stages that are left, and takes the bodies back.
static inline void end_tick(engine *engine)
{
    body *bodies = engine->bodies;
    const abut_body_results out = {.size = sizeof out,
                                   .position = FIELD(bodies, position),
                                   .rotation = {&bodies->angle, sizeof *bodies, ABUT_ANGLE},
                                   .velocity = FIELD(bodies, velocity),
                                   .spin = FIELD(bodies, spin)};
    check(engine->solver, abut_solve(engine->solver));
    check(engine->solver, abut_read_bodies(engine->solver, 0, &out, engine->body_count));
}

static inline abut_counters counters_of(const engine *engine)
{
    abut_counters counters = {.size = sizeof counters};
    check(engine->solver, abut_read_counters(engine->solver, &counters));
    return counters;
}

#endif
