// abut_compute_deflections: boxes that are grown by it give the tick the pairs that hard hits call for.
#include "check.h"
#include "world/random.h"

#include <math.h>

enum {
    MOST_BODIES = 4,
    MOST_PAIRS = 6
};

typedef struct box {
    double lower[3], upper[3];
} box;

typedef struct listing {
    uint32_t count;
    uint32_t body[2][MOST_PAIRS];
    abut_shape shape[2][MOST_PAIRS];
    float restitution;
} listing;

static abut_deflections describe(const rig *r, const listing *pairs, box *growth)
{
    const body *all = r->bodies;
    return (abut_deflections){.size = sizeof(abut_deflections),
                              .body_count = r->count,
                              .pair_count = pairs->count,
                              .type = {&all->type, sizeof *all, 0},
                              .position = {all->position, sizeof *all, ABUT_DOUBLE},
                              .rotation = {all->rotation, sizeof *all, 0},
                              .velocity = {all->velocity, sizeof *all, 0},
                              .spin = {AXIAL(r, all->spin), sizeof *all, 0},
                              .mass = {&all->mass, sizeof *all, 0},
                              .body_a.data = pairs->body[0],
                              .body_b.data = pairs->body[1],
                              .shape_a.data = pairs->shape[0],
                              .shape_b.data = pairs->shape[1],
                              .restitution = {&pairs->restitution, 0, ABUT_SHARED},
                              .lower = {growth->lower, sizeof *growth, ABUT_DOUBLE},
                              .upper = {growth->upper, sizeof *growth, ABUT_DOUBLE}};
}

static listing list_pairs(const rig *r, const box *growth)
{
    box boxes[MOST_BODIES] = {0};
    const body *all = r->bodies;
    const abut_deflections state = describe(r, &(listing){0}, boxes);
    const abut_sweeps sweeps = {sizeof sweeps,  {&all->shape, sizeof *all, 0},
                                state.position, state.rotation,
                                state.velocity, state.spin,
                                state.centre,   state.lower,
                                state.upper};
    assert_ok(r, abut_compute_bounds(r->solver, &r->tick, &sweeps, r->count));
    listing pairs = {.restitution = all->surface.restitution};
    for (uint32_t a = 0; a < r->count; a++)
        for (uint32_t b = a + 1; b < r->count; b++) {
            bool overlap = true;
            for (uint32_t i = 0; i < r->axes; i++)
                overlap &= boxes[a].lower[i] + growth[a].lower[i] <= boxes[b].upper[i] + growth[b].upper[i] &&
                           boxes[b].lower[i] + growth[b].lower[i] <= boxes[a].upper[i] + growth[a].upper[i];
            for (uint32_t side = 0; side < 2 && overlap; side++) {
                pairs.body[side][pairs.count] = side ? b : a;
                pairs.shape[side][pairs.count] = all[side ? b : a].shape;
            }
            pairs.count += overlap;
        }
    return pairs;
}

static uint32_t deflect(const rig *r, const listing *pairs, box *growth)
{
    const abut_deflections deflections = describe(r, pairs, growth);
    uint32_t deflected = 0;
    assert_ok(r, abut_compute_deflections(r->solver, &r->tick, &deflections, &deflected));
    return deflected;
}

typedef enum broadphase {
    PLAIN_BOXES,
    GROWN_BOXES,
    ALL_PAIRS,
    BROADPHASES
} broadphase;

static void tick_with(rig *r, broadphase kind)
{
    box growth[MOST_BODIES] = {0};
    for (uint32_t i = 0; i < r->count && kind == ALL_PAIRS; i++)
        growth[i] = (box){{-99, -99, -99}, {99, 99, 99}};
    listing listed = list_pairs(r, growth);
    for (uint32_t round = 0; round < 3 && kind == GROWN_BOXES && deflect(r, &listed, growth); round++)
        listed = list_pairs(r, growth);
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {listed.body[0], 0, ABUT_ROWS},
                              .body_b = {listed.body[1], 0, ABUT_ROWS},
                              .shape_a.data = listed.shape[0],
                              .shape_b.data = listed.shape[1],
                              .restitution = {&listed.restitution, 0, ABUT_SHARED}};
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_pairs(r->solver, &pairs, listed.count));
    conclude(r);
}

// A shot comes down on one or two bodies that hover over a thin floor. True if the lowest stays above it.
static bool floor_holds(rig *r, uint64_t seed, broadphase kind)
{
    const float size = random_between(&seed, 0.1f, 0.3f);
    const abut_shape shape = random_below(&seed, 2) ? rig_ball(r, size) : rig_box(r, size, size);
    r->tick.gravity[1] = 0;
    rig_add(r, ABUT_STATIC, rig_box(r, 50, 0.05f), 0, -0.05)->surface.restitution =
        0.5f * (float)random_below(&seed, 2);
    double y = -size;
    body *top = NULL;
    for (uint32_t left = 2 + random_below(&seed, 2); left > 0; left--)
        top = rig_add(r, ABUT_DYNAMIC, shape, 0, y += 2 * size + random_between(&seed, 0.05f, 0.6f));
    top->velocity[1] = -random_between(&seed, 40, 250);
    top->mass = random_between(&seed, 1, 20);
    for (uint32_t tick = 0; tick < 3; tick++)
        tick_with(r, kind);
    return r->bodies[1].position[1] > 0;
}

TEST(grown_boxes_stop_a_struck_body_wherever_all_pairs_would)
{
    uint32_t held[BROADPHASES] = {0};
    for (uint64_t seed = 1; seed <= 300; seed++) {
        bool holds[BROADPHASES];
        for (broadphase kind = 0; kind < BROADPHASES; kind++) {
            rig *own = rig_create(r->axes, NULL, MOST_BODIES);
            held[kind] += holds[kind] = floor_holds(own, seed, kind);
            rig_destroy(own);
        }
        assert_true(holds[GROWN_BOXES] || !holds[ALL_PAIRS]);
    }
    assert_true(held[PLAIN_BOXES] < held[GROWN_BOXES] / 2);
}

// In an elastic hit between equal masses, the struck ball takes the shot's whole velocity.
TEST(the_growth_holds_an_elastic_hit_and_is_none_without_a_hit)
{
    const abut_shape ball = rig_ball(r, 0.1f);
    body *struck = rig_add(r, ABUT_DYNAMIC, ball, 0, 0), *shot = rig_add(r, ABUT_DYNAMIC, ball, -0.2, 0);
    const listing pair = {1, {{0}, {1}}, {{ball}, {ball}}, 1};
    box growth[2];
    shot->velocity[0] = 120;
    assert_int_equal(deflect(r, &pair, growth), 2);
    assert_true(growth[0].upper[0] >= 120 * DT && growth[1].lower[0] <= -120 * DT);

    struck->velocity[0] = 120;
    assert_int_equal(deflect(r, &pair, growth), 0);
    assert_near(growth[0].upper[0], 0, 0);
    struck->velocity[0] = 0;
    shot->position[1] = 0.5;
    assert_int_equal(deflect(r, &pair, growth), 0);
}

TEST(bad_values_are_passed_over_and_bad_names_refused)
{
    const abut_shape ball = rig_ball(r, 0.1f);
    rig_add(r, ABUT_DYNAMIC, ball, 0, 0)->mass = NAN;
    rig_add(r, ABUT_DYNAMIC, ball, -0.2, 0)->velocity[0] = 120;
    listing pair = {1, {{0}, {1}}, {{ball}, {ball}}, 0};
    box growth[2];
    assert_int_equal(deflect(r, &pair, growth), 0);

    uint32_t count = 7;
    abut_deflections asked = describe(r, &pair, growth);
    assert_says(r, abut_compute_deflections(r->solver, NULL, &asked, NULL), ABUT_BAD_ARGUMENT,
                "deflected is null");
    pair.body[1][0] = 2;
    assert_says(r, abut_compute_deflections(r->solver, NULL, &asked, &count), ABUT_BAD_ARGUMENT,
                "side B: body 2 is out of range");
    pair.shape[0][0] = 0;
    assert_says(r, abut_compute_deflections(r->solver, NULL, &asked, &count), ABUT_BAD_ARGUMENT,
                "is not a shape");
    asked.shape_a.data = NULL;
    assert_says(r, abut_compute_deflections(r->solver, NULL, &asked, &count), ABUT_BAD_ARGUMENT, "shape_a");
    asked.pair_count = UINT32_MAX;
    assert_says(r, abut_compute_deflections(r->solver, NULL, &asked, &count), ABUT_OVER_LIMIT, "at most");
    assert_int_equal(count, 7);
}
