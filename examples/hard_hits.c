// A shot hits a crate that stands in front of a thin wall. The crate is at rest, so its bounds do not reach
// the wall, until they are grown by abut_compute_deflections.
#include "engine.h"

enum {
    MAX_PAIRS = 64,
    MOST_GROWTHS = 3
};

typedef struct box {
    float lower[2], upper[2];
} box;

static engine world;
static pair pairs[MAX_PAIRS];

static uint32_t find_pairs(void)
{
    uint32_t count = 0;
    for (const body *a = world.bodies; a < world.bodies + world.body_count; a++)
        for (const body *b = a + 1; b < world.bodies + world.body_count; b++)
            if (may_meet(a, b) && count < MAX_PAIRS)
                pairs[count++] = (pair){row_of(&world, a), row_of(&world, b), 0, 0, a->shape, b->shape};
    return count;
}

static void grow_bounds(void)
{
    static box growth[MAX_BODIES], before[MAX_BODIES];
    body *bodies = world.bodies;
    for (uint32_t i = 0; i < world.body_count; i++)
        before[i] = (box){{bodies[i].lower[0], bodies[i].lower[1]}, {bodies[i].upper[0], bodies[i].upper[1]}};
    abut_deflections hits = {.size = sizeof hits,
                             .body_count = world.body_count,
                             .type = FIELD(bodies, type),
                             .position = FIELD(bodies, position),
                             .rotation = {&bodies->angle, sizeof *bodies, ABUT_ANGLE},
                             .velocity = FIELD(bodies, velocity),
                             .spin = FIELD(bodies, spin),
                             .mass = FIELD(bodies, mass),
                             .body_a = FIELD(pairs, row_a),
                             .body_b = FIELD(pairs, row_b),
                             .shape_a = FIELD(pairs, shape_a),
                             .shape_b = FIELD(pairs, shape_b),
                             .lower = FIELD(growth, lower),
                             .upper = FIELD(growth, upper)};
    for (int round = 0; round < MOST_GROWTHS; round++) {
        const uint32_t found = find_pairs();
        if (found == hits.pair_count)
            return;
        uint32_t deflected = 0;
        hits.pair_count = found;
        check(world.solver, abut_compute_deflections(world.solver, &world.tick, &hits, &deflected));
        if (deflected == 0)
            return;
        for (uint32_t i = 0; i < world.body_count; i++)
            for (int axis = 0; axis < 2; axis++) {
                bodies[i].lower[axis] = before[i].lower[axis] + growth[i].lower[axis];
                bodies[i].upper[axis] = before[i].upper[axis] + growth[i].upper[axis];
            }
    }
}

// Gives where the crate ends up. The wall is at x = 1.
static float shoot(bool grown)
{
    open_engine(&world);
    world.tick.gravity[1] = 0;
    add_box(&world, ABUT_STATIC, 1, 0, 0.1f, 10);
    const body *crate = add_box(&world, ABUT_DYNAMIC, 0.5f, 0, 0.3f, 0.3f);
    add_box(&world, ABUT_DYNAMIC, -0.5f, 0, 0.4f, 0.4f)->velocity[0] = 150;
    for (int tick = 0; tick < 10; tick++) {
        begin_tick(&world);
        if (grown)
            grow_bounds();
        offer_all_pairs(&world);
        end_tick(&world);
    }
    abut_destroy(world.solver);
    return crate->position[0];
}

int main(void)
{
    const float plain = shoot(false), grown = shoot(true);
    printf("The wall is at 1 m. The crate ends at %.2f m with plain bounds, and at %.2f m with grown ones.\n",
           plain, grown);
    expect(plain > 1 && grown < 1, "the grown bounds keep the crate in front of the wall");
    return 0;
}
