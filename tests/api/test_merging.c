// The manifolds of a body pair's leaves reach the solver as a few patches, and hold what they held apart.
#include "check.h"
#include "ledger.h"
#include "world/random.h"

static body *add_slab(rig *r, float half_width, double y)
{
    return rig_add(r, ABUT_DYNAMIC, rig_box(r, half_width, 0.1f), 0.013, y + 0.1);
}

static void assert_rests_on_one_patch(rig *r, const body *slab, uint32_t least_manifolds)
{
    run(r, 20);
    assert_true(rig_counters(r).manifolds >= least_manifolds);
    assert_int_equal(rig_counters(r).solved_manifolds, 1);
    assert_near(slab->position[1], 0.1, 1e-3);
    assert_near(length(from_floats(slab->velocity)) + length(from_floats(slab->spin)), 0, 1e-3);
    assert_true(read_report(r, 1).flags & ABUT_CONTACT_MERGED || read_report(r, 1).point_count == 0);
}

TEST(a_slab_on_thousands_of_triangles_is_one_patch)
{
    const float cell = r->axes == 2 ? 0.01f : 0.1f, half = r->axes == 2 ? 20 : 2.3f;
    rig_add(r, ABUT_STATIC,
            rig_ground(r, (ground){.cells = r->axes == 2 ? 4200 : 50, .width = 50, .cell = cell}), 0, 0);
    assert_rests_on_one_patch(r, add_slab(r, half, 0), 4000);
}

TEST(and_so_is_a_slab_on_thousands_of_tiles)
{
    const uint32_t count = r->axes == 2 ? 4200 : 66;
    rig_add(r, ABUT_STATIC, rig_row_of(r, rig_box(r, 0.05f, 0.05f), count, count, 0.1f), 0, -0.05);
    assert_rests_on_one_patch(r, add_slab(r, r->axes == 2 ? 200 : 3.2f, 0), 4000);
}

TEST(a_crate_stops_on_a_fine_mesh_where_friction_says)
{
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 120, .width = 30, .cell = 0.05f}), 0, 0);
    body *crate = rig_crate(r, -2, 0.5);
    crate->velocity[0] = 4;
    run(r, 60);
    assert_near(crate->position[0], -2 + 16 / (2 * 0.6 * GRAVITY), 0.04);
    assert_near(crate->position[2], 0, 0.005);
    assert_near(angle_of(r, crate), 0, 1e-3);
}

TEST(a_compound_tips_only_once_its_centre_is_past_the_edge)
{
    for (uint32_t past = 0; past < 2; past++) {
        rig *own = another(r, NULL);
        rig_add(own, ABUT_STATIC, rig_ground(own, (ground){.cells = 20, .width = 10, .cell = 0.2f}), -2, 0);
        const body *plank =
            rig_add(own, ABUT_DYNAMIC, rig_row_of(own, rig_box(own, 0.1f, 0.05f), 10, 3, 0.2f),
                    past ? 0.02 : -0.02, 0.05);
        run(own, 90);
        assert_true(past ? angle_of(own, plank) < -0.1 : fabs(angle_of(own, plank)) < 2e-3);
    }
}

// 2 degrees either way, which is within what is merged where there is friction.
static float valley(float x, float z) { return 0.035f * fabsf(x) + 0 * z; }

TEST(a_shallow_valley_holds_a_ball_with_no_friction)
{
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 4, .width = 3, .cell = 1, .height = valley}), 0,
            0);
    body *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 0, 0.5 * sqrt(1 + 0.035 * 0.035));
    ball->surface.friction = 0;
    run(r, 300);
    assert_near(ball->position[0], 0, 1e-3);
    assert_near(ball->velocity[0], 0, 1e-3);
}

TEST(a_ball_rolls_through_that_valley_and_loses_only_what_the_crease_takes)
{
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 20, .width = 3, .cell = 1, .height = valley}), 0,
            0);
    body *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), -4, 0.14 + 0.5 * sqrt(1 + 0.035 * 0.035));
    double farthest = 0;
    for (uint32_t tick = 0; tick < 800; tick++) {
        run(r, 1);
        farthest = fmax(farthest, ball->position[0]);
    }
    // Its angular momentum about the new point of contact stays: v' / v = (cos a + k) / (1 + k), k = I / m
    // r².
    const double k = ball->inertia[2] / 0.25, kept = (cos(2 * atan(0.035)) + k) / (1 + k);
    assert_near(farthest, 4 * kept * kept, 0.03);
}

static float rough(float x, float z)
{
    uint64_t seed = (uint64_t)(lround(x * 100) + 100000) << 32 | (uint64_t)(lround(z * 100) + 100000);
    return random_between(&seed, -0.004f, 0.004f);
}

// Only its highest points carry a slab, and they are seldom at its corners.
TEST(slabs_come_to_rest_on_rough_ground_without_sinking_into_it)
{
    rig_add(r, ABUT_STATIC,
            rig_ground(r, (ground){.cells = 200, .width = 12, .cell = 0.25f, .height = rough}), 0, 0);
    const abut_shape slab = rig_box(r, 0.8f, 0.1f);
    for (uint32_t i = 0; i < 20; i++)
        rig_add(r, ABUT_DYNAMIC, slab, 2.3 * i - 22, 0.12);
    r->tick.sleep = 1;
    run(r, 120);
    for (uint32_t i = 1; i < r->count; i++)
        assert_true(is_asleep(&r->bodies[i]));
    for (uint32_t i = 0; i < rig_counters(r).reports; i++)
        assert_true(read_report(r, i).separation > -0.002);
}

TEST(a_stack_of_compounds_stands_as_one_of_solid_slabs_does)
{
    rig *solid = another(r, NULL), *rigs[2] = {r, solid};
    const abut_shape slabs[2] = {rig_row_of(r, rig_box(r, 0.1f, 0.05f), 5, 5, 0.2f),
                                 rig_box(solid, 0.5f, 0.05f)};
    for (uint32_t kind = 0; kind < 2; kind++) {
        rig_floor(rigs[kind]);
        for (uint32_t i = 0; i < 12; i++) {
            body *slab = rig_add(rigs[kind], ABUT_DYNAMIC, slabs[kind], 0.03 * (i % 2), 0.05 + 0.1 * i);
            slab->position[2] = r->axes == 3 ? 0.03 * (i % 2) : 0;
        }
        run(rigs[kind], 60);
        assert_int_equal(rig_counters(rigs[kind]).solved_manifolds, 12);
        rigs[kind]->tick.sleep = 1;
        run(rigs[kind], 120);
        assert_true(is_asleep(&rigs[kind]->bodies[12]));
    }
    assert_near(r->bodies[12].position[1], solid->bodies[12].position[1], 0.002);
}

// It crosses a cell in every tick, so no leaf carries its load for two ticks running.
TEST(a_heavy_crate_glides_over_fine_cells_as_over_one_box)
{
    rig *plain = another(r, NULL), *rigs[2] = {r, plain};
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 200, .width = 14, .cell = 0.1f}), 0, 0);
    rig_floor(plain);
    for (uint32_t i = 0; i < 2; i++) {
        body *crate = rig_crate(rigs[i], -8, 0.5);
        crate->velocity[0] = 7;
        crate->gravity_scale = 10;
        crate->surface.friction = 0;
        run(rigs[i], 20);
    }
    for (uint32_t tick = 0; tick < 100; tick++) {
        run(r, 1);
        run(plain, 1);
        assert_near(r->bodies[1].position[1], plain->bodies[1].position[1], 2e-4);
    }
    assert_near(r->bodies[1].velocity[0], 7, 1e-3);
}

// Few stand on all their feet, and many balance on two.
TEST(tables_come_to_rest_on_rough_ground)
{
    rig *own = rig_create(r->axes, NULL, 301);
    const abut_shape leg = rig_box(own, 0.03f, 0.37f),
                     shapes[5] = {rig_box(own, 0.6f, 0.03f), leg, leg, leg, leg};
    const float positions[5][3] = {{0, 0.37f, 0},
                                   {-0.5f, -0.03f, -0.35f},
                                   {0.5f, -0.03f, 0.35f},
                                   {-0.5f, -0.03f, 0.35f},
                                   {0.5f, -0.03f, -0.35f}};
    const abut_children children = {
        .size = sizeof children, .shape.data = shapes, .position = {positions, sizeof *positions, 0}};
    abut_shape table = 0;
    assert_ok(own, abut_create_compound(own->solver, &children, r->axes == 2 ? 3 : 5, &table));
    rig_add(own, ABUT_STATIC,
            rig_ground(own, (ground){.cells = 700, .width = 3, .cell = 0.9f, .height = rough}), 0, 0);
    for (uint32_t i = 0; i < 300; i++)
        rig_add(own, ABUT_DYNAMIC, table, 2.03 * i - 305, 0.45);
    own->tick.sleep = 1;
    run(own, 600);
    assert_int_equal(rig_counters(own).awake_bodies, 0);
    rig_destroy(own);
}

static float step_up(float x, float z) { return 0 * z + (x > 0.55f ? 1.0f : 0.0f); }

// The floor that the crate stands on must not cost the wall its speculative contact.
TEST(a_shove_that_was_not_foreseen_stops_at_a_near_wall)
{
    rig_add(r, ABUT_STATIC,
            rig_ground(r, (ground){.cells = 400, .width = 40, .cell = 0.01f, .height = step_up}), 0, 0);
    body *crate = rig_add(r, ABUT_DYNAMIC, rig_box(r, 0.1f, 0.1f), 0.55 - 0.1 - 0.015, 0.1);
    crate->surface.friction = 0;
    run(r, 10);
    // A force changes the velocity only within the tick.
    crate->force[0] = (float)(2.4 / DT);
    run(r, 1);
    assert_near(crate->position[0], 0.45, 0.002);
}

// The edit makes the patches anew.
TEST(contacts_can_be_edited_after_a_solve_runs_out_of_memory)
{
    abut_status status = ABUT_OUT_OF_MEMORY;
    for (uint32_t refused = 1; status == ABUT_OUT_OF_MEMORY; refused++) {
        ledger book = {0};
        const abut_options options = ledger_options(&book);
        rig *own = rig_create(r->axes, &options, 2);
        rig_add(own, ABUT_STATIC, rig_ground(own, (ground){.cells = 8, .width = 8, .cell = 0.5f}), 0, 0);
        const body *slab = add_slab(own, 1, 0);
        assert_ok(own, rig_begin(own));
        assert_ok(own, rig_add_pairs(own));
        assert_ok(own, abut_collide(own->solver));
        book.refused_call = book.calls + refused;
        status = abut_solve(own->solver);
        book.refused_call = 0;
        if (status == ABUT_OUT_OF_MEMORY) {
            const abut_edits edit = {.size = sizeof edit, .friction.data = &(const float){0.5f}};
            (void)abut_edit_contacts(own->solver, 0, &edit, 1);
            assert_ok(own, abut_solve(own->solver));
        }
        assert_ok(own, rig_collect(own));
        assert_near(slab->position[1], 0.1, 1e-3);
        rig_destroy(own);
    }
}
