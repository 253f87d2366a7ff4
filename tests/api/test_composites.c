// Composite pairs in a tick: their leaves' parts, surfaces, reports, edits and events.
#include "check.h"
#include "ledger.h"
#include "world/random.h"

#include <stddef.h>

static const ground STRIP = {.cells = 40, .width = 8, .cell = 0.25f};

typedef struct leaf_reports {
    uint32_t pair, first, count;
} leaf_reports;

static leaf_reports read_leaves(const rig *r, uint32_t index)
{
    leaf_reports read = {0};
    const abut_reports reports = {.size = sizeof reports,
                                  .pair.data = &read.pair,
                                  .first_leaf_report.data = &read.first,
                                  .leaf_report_count.data = &read.count};
    assert_ok(r, abut_read_reports(r->solver, index, &reports, 1));
    return read;
}

// The cell along x of a leaf of STRIP.
static uint32_t cell_of(const rig *r, uint32_t leaf)
{
    return (r->axes == 2 ? leaf : leaf / 2) % STRIP.cells;
}

// A tick in which the first two bodies are the only pair.
static abut_status tick_with(rig *r, const abut_pairs *pairs)
{
    RIG_CALL(r, rig_begin(r));
    RIG_CALL(r, abut_add_pairs(r->solver, pairs, 1));
    RIG_CALL(r, rig_solve(r));
    return rig_collect(r);
}

TEST(leaves_are_reported_after_their_pair_with_its_part_added)
{
    rig_add(r, ABUT_STATIC, rig_ground(r, STRIP), 0, 0);
    rig_crate(r, 2.1, 0.5);
    abut_pairs pairs = first_two(r);
    pairs.part_a.data = &(uint32_t){1000};
    pairs.part_b.data = &(uint32_t){7};
    for (uint32_t tick = 0; tick < 30; tick++)
        assert_ok(r, tick_with(r, &pairs));
    const report own = read_report(r, 0);
    const leaf_reports leaves = read_leaves(r, 0);
    assert_int_equal(own.flags, ABUT_CONTACT_COMPOSITE | ABUT_CONTACT_TOUCHING);
    assert_true(own.part[0] == 1000 && own.point_count == 0 && own.normal_impulse == 0);
    assert_true(rig_counters(r).pairs == 1 && leaves.first == 1 &&
                leaves.count == rig_counters(r).reports - 1);
    double weight = 0;
    uint64_t touched = 0;
    for (uint32_t i = leaves.first; i < leaves.first + leaves.count; i++) {
        const report leaf = read_report(r, i);
        assert_true(leaf.id[0] == r->bodies[0].id && leaf.part[1] == 7);
        assert_true(read_leaves(r, i).pair == 0 && read_leaves(r, i).count == 0);
        touched |= (uint64_t)(leaf.flags & ABUT_CONTACT_TOUCHING) << cell_of(r, leaf.part[0] - 1000);
        weight += leaf.normal_impulse * leaf.normal[1];
    }
    // The crate spans x = 1.6 to 2.6, which is cells 26 to 30.
    assert_int_equal(touched, UINT64_C(31) << 26);
    assert_near(weight, GRAVITY * DT, 1e-4);
}

TEST(a_program_built_for_the_first_reports_still_reads_them)
{
    rig_stack(r, 1);
    run(r, 2);
    uint32_t count = 0;
    const abut_reports full = {.size = offsetof(abut_reports, pair), .point_count.data = &count};
    abut_reports *old = malloc(full.size);
    assert_non_null(old);
    const abut_status status = abut_read_reports(r->solver, 0, memcpy(old, &full, full.size), 1);
    free(old);
    assert_true(status == ABUT_OK && count == 2 * r->axes - 2);
}

TEST(each_leaf_has_its_own_surface)
{
    ground halves = STRIP;
    halves.halves = true;
    rig_add(r, ABUT_STATIC, rig_ground(r, halves), 0, 0);
    body *puck = rig_add(r, ABUT_DYNAMIC, rig_box(r, 0.02f, 0.005f), -3, 0.005);
    puck->velocity[0] = 4;
    abut_surface surfaces[3] = {puck->surface, puck->surface, puck->surface};
    surfaces[0].friction = 1;
    surfaces[1].friction = 0;
    surfaces[2].friction = 0.16f;
    abut_pairs pairs = first_two(r);
    pairs.surface_a.data = &(uint32_t){1};
    pairs.surfaces = surfaces;
    pairs.surface_size = sizeof *surfaces;
    pairs.surface_count = 2;
    assert_says(r, tick_with(r, &pairs), ABUT_BAD_ARGUMENT, "its leaves name surfaces");
    pairs.surface_count = 3;
    for (uint32_t tick = 0; tick < 150; tick++)
        assert_ok(r, tick_with(r, &pairs));
    // It keeps its speed on the ice, and then stops within v² / (2 μ g), where μ is the root of 0.16.
    assert_near(puck->position[0], 16 / (2 * 0.4 * GRAVITY), 0.1);

    // The surfaces are read in every tick, even though the pair is the same.
    surfaces[2].mask = 0;
    for (uint32_t tick = 0; tick < 30; tick++)
        assert_ok(r, tick_with(r, &pairs));
    assert_near(puck->position[1], -GRAVITY / 8, 0.05);
}

TEST(parts_that_would_wrap_are_refused)
{
    rig_add(r, ABUT_STATIC, rig_ground(r, STRIP), 0, 0);
    rig_crate(r, 0, 0.5);
    abut_pairs pairs = first_two(r);
    pairs.part_a.data = &(uint32_t){UINT32_MAX - 5};
    assert_says(r, tick_with(r, &pairs), ABUT_BAD_ARGUMENT, "does not fit 32 bits");
}

static void switch_off(rig *r)
{
    const abut_edits edits = {.size = sizeof edits, .flags.data = &(uint32_t){ABUT_EDIT_OFF}};
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 1));
}

// The leaves at x > 0 become a belt.
static void drive_one_half(rig *r)
{
    const abut_edits edits = {.size = sizeof edits, .surface_velocity.data = (float[]){1, 0, 0}};
    for (uint32_t i = r->pair_count; i < rig_counters(r).reports; i++)
        if (cell_of(r, read_report(r, i).part[0]) >= STRIP.cells / 2)
            assert_ok(r, abut_edit_contacts(r->solver, i, &edits, 1));
}

TEST(an_edit_reaches_one_leaf_or_all_of_a_pair)
{
    rig_add(r, ABUT_STATIC, rig_ground(r, STRIP), 0, 0);
    const body *left = rig_crate(r, -2, 0.5), *right = rig_crate(r, 1, 0.5);
    r->edit = drive_one_half;
    run(r, 30);
    assert_near(left->velocity[0], 0, 1e-4);
    assert_near(right->velocity[0], 1, 1e-3);
    r->edit = switch_off;
    run(r, 6);
    assert_near(left->velocity[1], -GRAVITY * 6 * DT, 1e-3);
    assert_near(right->velocity[1], 0, 1e-3);
}

TEST(a_body_pair_has_one_begin_one_hit_and_one_end)
{
    for (uint32_t by_pair = 0; by_pair < 2; by_pair++) {
        rig *own = another(r, NULL);
        rig_add(own, ABUT_STATIC, rig_ground(own, STRIP), 0, 0);
        body *crate = rig_crate(own, -3, 1);
        crate->velocity[0] = 4;
        crate->surface.friction = 0;
        own->tick.reports |= by_pair ? ABUT_REPORT_BODY_PAIRS : 0;
        uint32_t counts[ABUT_HIT + 1] = {0};
        // It lands, slides over many leaves, and is thrown up.
        for (uint32_t tick = 0; tick < 70; tick++) {
            crate->velocity[1] = tick == 60 ? 5 : crate->velocity[1];
            run(own, 1);
            for (uint32_t i = 0; i < rig_counters(own).events; i++) {
                const abut_event event = read_event(own, i);
                counts[event.kind]++;
                if (event.kind == ABUT_HIT)
                    assert_near(event.speed, sqrt(GRAVITY), 0.2);
            }
        }
        for (uint32_t kind = 0; kind <= ABUT_HIT; kind++)
            assert_true(by_pair ? counts[kind] == 1 : counts[kind] > 1);
    }
}

TEST(a_sensor_does_not_silence_the_solid_contacts_of_its_bodies)
{
    ground halves = STRIP;
    halves.halves = true;
    rig_add(r, ABUT_STATIC, rig_ground(r, halves), 0, 0);
    body *crate = rig_crate(r, -0.2, 0.49);
    abut_surface surfaces[2] = {crate->surface, crate->surface};
    surfaces[1].sensor = 1;
    abut_pairs pairs = first_two(r);
    pairs.surfaces = surfaces;
    pairs.surface_size = sizeof *surfaces;
    pairs.surface_count = 2;
    r->tick.reports = ABUT_REPORT_EVENTS | ABUT_REPORT_BODY_PAIRS;
    assert_ok(r, tick_with(r, &pairs));
    assert_int_equal(count_events(r, ABUT_BEGIN), 2);
    assert_int_equal(read_event(r, 0).sensor + read_event(r, 1).sensor, 1);
}

TEST(a_sleeper_moves_alike_whether_its_pairs_are_given_or_kept)
{
    rig *rigs[2] = {r, another(r, NULL)};
    for (uint32_t i = 0; i < 2; i++) {
        rig_add(rigs[i], ABUT_STATIC, rig_ground(rigs[i], STRIP), 0, 0);
        rig_crate(rigs[i], 0.1, 0.5);
        rig_add(rigs[i], ABUT_DYNAMIC, rig_row_of(rigs[i], rig_box(rigs[i], 0.1f, 0.1f), 4, 4, 0.2f), 0, 1.1);
        rig_add(rigs[i], ABUT_DYNAMIC, rig_ball(rigs[i], 0.2f), 0.05, 2)->gravity_scale = 0.05f;
        rigs[i]->tick.sleep = 1;
        rigs[i]->omits_sleepers = i;
    }
    bool slept = false, woke = false;
    for (uint32_t tick = 0; tick < 150; tick++) {
        run(rigs[0], 1);
        run(rigs[1], 1);
        assert_int_equal(rig_hash(rigs[0]), rig_hash(rigs[1]));
        woke |= slept && !is_asleep(&r->bodies[1]);
        slept |= is_asleep(&r->bodies[1]);
    }
    assert_true(woke);
}

static float pit(float x, float z) { return -3 + 0 * (x + z); }

TEST(a_sleeper_wakes_when_its_ground_is_replaced)
{
    body *floor = rig_add(r, ABUT_STATIC, rig_ground(r, STRIP), 0, 0);
    const body *crate = rig_crate(r, 0.1, 0.5);
    r->tick.sleep = 1;
    const abut_pairs pairs = first_two(r);
    for (uint32_t tick = 0; tick < 180; tick++) {
        if (tick == 60) {
            assert_true(is_asleep(crate));
            assert_ok(r, abut_destroy_shape(r->solver, floor->shape));
            floor->shape = rig_ground(r, (ground){.cells = 4, .width = 4, .cell = 2, .height = pit});
        }
        assert_ok(r, tick_with(r, &pairs));
    }
    assert_near(crate->position[1], -2.5, 0.005);
}

TEST(a_repeated_pair_counts_once)
{
    rig *twice = another(r, NULL);
    rig *rigs[2] = {r, twice};
    for (uint32_t i = 0; i < 2; i++) {
        rig_add(rigs[i], ABUT_STATIC, rig_ground(rigs[i], STRIP), 0, 0);
        rig_crate(rigs[i], 0.1, 0.7)->velocity[0] = 2;
    }
    const abut_pairs once = first_two(r), again = first_two(twice);
    for (uint32_t tick = 0; tick < 60; tick++) {
        assert_ok(r, tick_with(r, &once));
        assert_ok(twice, rig_begin(twice));
        for (uint32_t copy = 0; copy <= tick % 3; copy++)
            assert_ok(twice, abut_add_pairs(twice->solver, &again, 1));
        conclude(twice);
        assert_int_equal(rig_hash(r), rig_hash(twice));
    }
}

TEST(rolling_over_new_leaves_allocates_nothing)
{
    ledger book = {0};
    const abut_options options = ledger_options(&book);
    rig *own = rig_create(r->axes, &options, 2);
    rig_add(own, ABUT_STATIC, rig_ground(own, (ground){.cells = 400, .width = 8, .cell = 0.25f}), 0, 0);
    body *ball = rig_add(own, ABUT_DYNAMIC, rig_ball(own, 0.3f), -45, 0.3);
    ball->velocity[0] = 6;
    ball->spin[2] = -20;
    run(own, 200);
    const uint32_t calls = book.calls;
    run(own, 600);
    assert_true(ball->position[0] > 30);
    assert_int_equal(book.calls, calls);
    rig_destroy(own);
    assert_int_equal(book.blocks, 0);
}

// The ball hovers 30 cm over the ground, so none of its leaves is near until the ball is struck.
TEST(a_struck_body_is_not_driven_through_a_composite)
{
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 20; i++) {
        rig *own = another(r, NULL);
        own->tick.gravity[1] = 0;
        rig_add(own, ABUT_STATIC, rig_ground(own, STRIP), 0, 0);
        const double x = random_between(&seed, -2, 2);
        const body *ball = rig_add(own, ABUT_DYNAMIC, rig_ball(own, 0.1f), x, 0.4);
        body *shot = rig_add(own, ABUT_DYNAMIC, rig_ball(own, 0.1f), x, random_between(&seed, 2, 4));
        shot->velocity[1] = -random_between(&seed, 60, 200);
        const uint32_t a[3] = {0, 0, 1}, b[3] = {1, 2, 2};
        const abut_shape shape_a[3] = {own->bodies[0].shape, own->bodies[0].shape, ball->shape};
        const abut_pairs pairs = {.size = sizeof pairs,
                                  .body_a = {a, 0, ABUT_ROWS},
                                  .body_b = {b, 0, ABUT_ROWS},
                                  .shape_a.data = shape_a,
                                  .shape_b = {&ball->shape, 0, ABUT_SHARED}};
        for (uint32_t tick = 0; tick < 4; tick++) {
            assert_ok(own, rig_begin(own));
            assert_ok(own, abut_add_pairs(own->solver, &pairs, 3));
            conclude(own);
            assert_true(ball->position[1] > 0);
        }
        assert_true(ball->position[1] < 0.39 || ball->velocity[1] > 0);
    }
}

// The path of each runs on through the face on the far side, which must not take hold of it.
TEST(a_fast_body_stays_on_its_own_side_of_a_two_sided_sheet)
{
    if (r->axes == 2)
        return;
    uint64_t seed = test_seed(5);
    float rest[80];
    r->tick.gravity[1] = 0;
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 60, .width = 4, .cell = 3.1f, .two_sided = true}),
            0, 0);
    for (uint32_t i = 0; i < COUNT_OF(rest); i++) {
        const float size = random_between(&seed, 0.03f, 0.3f), side = i % 2 ? 1.0f : -1.0f;
        body *b = rig_add(r, ABUT_DYNAMIC, i % 4 < 2 ? rig_box(r, size, size) : rig_ball(r, size),
                          2.0 * i - 80, side * random_between(&seed, 0.5f, 3));
        b->position[2] = random_between(&seed, -2, 2);
        b->velocity[1] = -side * random_between(&seed, 10, 100);
        rest[i] = side * size;
    }
    run(r, 30);
    for (uint32_t i = 0; i < COUNT_OF(rest); i++)
        assert_true(r->bodies[1 + i].position[1] / rest[i] > 0.9);
}
