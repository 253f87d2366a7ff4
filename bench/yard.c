#include "yard.h"
#include "fail.h"
#include "world/array.h"

#include <abut/abut3.h>

enum {
    CRATES_A_ROW = 600,
    BALLS_A_ROW = 100,
    SPARE_ROWS = 16, // for the floor, and for new crates until they sleep
    LOADING_TICKS = 20
};

// s. It is short, so that a large yard is soon ready.
static const float SLEEP_TIME = 0.05f;

typedef struct entity {
    uint64_t id;
    uint32_t type, flags;
    abut_shape shape;
    float inertia[3], position[3], rotation[4], velocity[3], spin[3];
} entity;

struct yard {
    abut_solver *solver;
    abut_tick tick;
    abut_shape crate;
    entity *awake;       // the balls come first
    uint64_t *crate_ids; // by site
    uint64_t next_id;
    uint32_t awake_count, crates, spawn_ticks;
};

#define FIELD(array, field, format)              \
    {                                            \
        &(array)->field, sizeof *(array), format \
    }

static void check(const yard *place, abut_status status)
{
    if (status != ABUT_OK)
        FAIL("kept: %s", abut_error(place->solver));
}

// Every body has a mass of 1 kg and is 1 m tall.
static entity *add_entity(yard *place, abut_shape shape, float inertia, float x, float z)
{
    entity *added = &place->awake[place->awake_count++];
    *added = (entity){.id = place->next_id++,
                      .shape = shape,
                      .inertia = {inertia, inertia, inertia},
                      .position = {x, 0.5f, z},
                      .rotation = {0, 0, 0, 1}};
    return added;
}

static void add_crate(yard *place, uint32_t site)
{
    const uint32_t column = site % CRATES_A_ROW, row = site / CRATES_A_ROW;
    place->crate_ids[site] = add_entity(place, place->crate, 1 / 6.0f, 2 * (float)column, 2 * (float)row)->id;
}

static void add_ball(yard *place, abut_shape shape, uint32_t index)
{
    const uint32_t column = index % BALLS_A_ROW, row = index / BALLS_A_ROW;
    entity *ball = add_entity(place, shape, 0.1f, -5 - 2 * (float)row, 2 * (float)column);
    ball->velocity[0] = -1;
    ball->spin[2] = 2;
}

yard *yard_create(uint32_t crates, uint32_t balls)
{
    yard *place = array_make(1, sizeof *place);
    *place = (yard){.awake = array_make((size_t)crates + balls + SPARE_ROWS, sizeof(entity)),
                    .crate_ids = array_make(crates, sizeof(uint64_t)),
                    .next_id = UINT64_C(7) << 32,
                    .crates = crates};
    if (abut3_create(NULL, &place->solver))
        FAIL("cannot make a solver");
    check(place, abut_default_tick(place->solver, &place->tick, sizeof place->tick));
    place->tick.sleep = place->tick.keep_bodies = 1;
    place->tick.sleep_time = SLEEP_TIME;
    abut_shape floor, ball;
    check(place, abut3_create_box(place->solver, (float[]){2000, 0.5f, 2000}, NULL, NULL, &floor));
    check(place, abut3_create_box(place->solver, (float[]){0.5f, 0.5f, 0.5f}, NULL, NULL, &place->crate));
    check(place, abut3_create_sphere(place->solver, NULL, 0.5f, &ball));
    for (uint32_t index = 0; index < balls; index++)
        add_ball(place, ball, index);
    for (uint32_t site = 0; site < crates; site++)
        add_crate(place, site);
    entity *ground = add_entity(place, floor, 0, 0, 0);
    ground->type = ABUT_STATIC;
    ground->position[1] = -0.5f;
    for (uint32_t tick = 0; tick < LOADING_TICKS; tick++)
        yard_tick(place, YARD_PLAIN);
    if (place->awake_count != balls)
        FAIL("kept: %u bodies are awake, and not %u", place->awake_count, balls);
    return place;
}

void yard_destroy(yard *place)
{
    abut_destroy(place->solver);
    free(place->awake);
    free(place->crate_ids);
    free(place);
}

static void spawn(yard *place)
{
    const uint32_t site = place->spawn_ticks / 2 % place->crates;
    if (place->spawn_ticks++ % 2)
        add_crate(place, site);
    else
        check(place, abut_remove(place->solver, place->crate_ids[site]));
}

// Nothing wakes a crate, and the floor is given last, so the moved bodies are the first of those given.
static void take_moved_bodies(yard *place)
{
    entity *awake = place->awake;
    abut_counters counters = {.size = sizeof counters};
    check(place, abut_read_counters(place->solver, &counters));
    if (counters.moved_bodies > place->awake_count)
        FAIL("kept: a crate woke");
    const abut_body_results out = {.size = sizeof out,
                                   .position = FIELD(awake, position, 0),
                                   .rotation = FIELD(awake, rotation, 0),
                                   .velocity = FIELD(awake, velocity, 0),
                                   .spin = FIELD(awake, spin, 0),
                                   .flags = FIELD(awake, flags, 0)};
    check(place, abut_read_moved_bodies(place->solver, 0, &out, counters.moved_bodies));
    place->awake_count = counters.moved_bodies;
    for (uint32_t row = place->awake_count; row-- > 0;)
        if (awake[row].flags & ABUT_BODY_ASLEEP)
            awake[row] = awake[--place->awake_count];
}

static void find_ground(const yard *place)
{
    abut_body_contact ground;
    uint32_t standing = 0;
    check(place,
          abut_find_ground(place->solver, 0, (float[]){0, 1, 0}, 0.7f, &ground, sizeof ground, &standing));
    if (!standing)
        FAIL("kept: a ball has no ground");
}

void yard_tick(yard *place, yard_job job)
{
    const entity *awake = place->awake;
    const abut_bodies in = {.size = sizeof in,
                            .id = FIELD(awake, id, ABUT_64_BIT),
                            .type = FIELD(awake, type, 0),
                            .position = FIELD(awake, position, 0),
                            .rotation = FIELD(awake, rotation, 0),
                            .velocity = FIELD(awake, velocity, 0),
                            .spin = FIELD(awake, spin, 0),
                            .inertia = FIELD(awake, inertia, ABUT_DIAGONAL),
                            .shape = FIELD(awake, shape, 0)};
    if (job == YARD_SPAWN)
        spawn(place);
    place->tick.reports = job == YARD_GROUND ? ABUT_REPORT_BODY_CONTACTS : 0;
    check(place, abut_begin(place->solver, &place->tick));
    check(place, abut_add_bodies(place->solver, &in, place->awake_count, NULL));
    check(place, abut_find_pairs(place->solver, NULL, NULL));
    check(place, abut_solve(place->solver));
    take_moved_bodies(place);
    if (job == YARD_GROUND)
        find_ground(place);
}

void yard_remove_crates(yard *place)
{
    while (place->crates)
        check(place, abut_remove(place->solver, place->crate_ids[--place->crates]));
}

abut_solver *yard_solver(const yard *place) { return place->solver; }
