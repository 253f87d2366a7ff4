// The three doors, the layouts of their points, and what each pair makes of its two surfaces.
#include "check.h"

static void assert_stands(rig *r, uint32_t crates, uint32_t ticks)
{
    const body *top = rig_stack(r, crates);
    for (uint32_t i = 1; i <= crates; i++)
        r->bodies[i].position[0] = 0.01 * (i % 3);
    run(r, ticks);
    assert_near(top->position[1], crates - 0.5, 0.001);
    assert_near(top->position[0], 0.01 * (crates % 3), 0.002 * crates);
    assert_near(length(from_floats(top->velocity)), 0, 0.002 * crates);
}

TEST(the_doors_mix_in_one_tick)
{
    r->door = DOOR_EACH_IN_TURN;
    r->shuffle = 1;
    assert_stands(r, 6, 180);
}

TEST(a_contact_keeps_its_warm_start_from_door_to_door)
{
    rig_stack(r, 1);
    run(r, 30);
    for (uint32_t tick = 0; tick < 9; tick++) {
        r->door = (door)((tick + tick / 3) % DOOR_EACH_IN_TURN);
        r->flipped = tick % 2;
        collide(r);
        const report contact = read_report(r, 0);
        assert_near(warm_start(&contact), GRAVITY * DT / 4, 1e-3);
        conclude(r);
    }
}

TEST(a_stack_needs_neither_speculative_points_nor_feature_ids)
{
    for (door through = DOOR_LOCAL; through <= DOOR_WORLD; through++) {
        rig *own = another(r, NULL);
        own->door = through;
        own->margin = 0;
        own->featureless = true;
        assert_stands(own, 5, 300);
    }
}

TEST(a_column_of_thirty_stands_at_the_manifold_doors)
{
    for (door through = DOOR_LOCAL; through <= DOOR_WORLD; through++) {
        rig *own = another(r, NULL);
        own->door = through;
        own->featureless = through == DOOR_WORLD;
        assert_stands(own, 30, 600);
    }
}

TEST(a_narrow_phase_that_looks_ahead_bears_a_heavy_load_that_is_dropped)
{
    for (uint32_t i = 0; i < 8; i++) {
        rig *own = another(r, NULL);
        own->door = i % 2 ? DOOR_LOCAL : DOOR_WORLD;
        body *top = rig_stack(own, 3);
        top->position[1] += (const double[]){0, 0.001, 0.03, 0.5}[i / 2];
        top->mass = 1000;
        for (size_t axis = 0; axis < 3; axis++)
            top->inertia[axis] *= top->mass;
        run(own, 120);
        assert_near(top->position[1], 2.5, 1e-3);
    }
}

TEST(a_pyramid_comes_to_rest_on_a_narrow_phase_that_reports_only_overlaps)
{
    r->door = DOOR_WORLD;
    r->margin = 0;
    rig_floor(r);
    for (uint32_t level = 0; level < 14; level++)
        for (uint32_t i = level; i < 14; i++)
            rig_crate(r, 1.02 * (i - 0.5 * level) - 7, 0.5 + level);
    run(r, 240);
    for (uint32_t tick = 0; tick < 60; tick++) {
        run(r, 1);
        for (const body *b = r->bodies; b < r->bodies + r->count; b++)
            assert_vector(from_floats(b->velocity), xyz(0, 0, 0), 0.005);
    }
}

static const float UP[3] = {0, 1, 0};

// Each manifold is between the first two bodies, under a part number of its own.
static void give(rig *r, abut_manifolds manifolds, uint32_t count)
{
    abut_pairs pairs = first_two(r);
    pairs.part_b.data = (const uint32_t[]){0, 1};
    manifolds.size = sizeof manifolds;
    manifolds.normal = (abut_column){UP, 0, ABUT_SHARED};
    assert_ok(r, abut_clear(r->solver));
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_manifolds(r->solver, &pairs, &manifolds, count));
    assert_ok(r, abut_collide(r->solver));
}

typedef struct given_point {
    float position[3], separation;
    uint16_t feature;
} given_point;

// Manifold 0 has the first of these points, and manifold 1 the other two.
static const given_point POINTS[3] = {
    {{0.1f, 0, 0}, -0.001f, 5}, {{-0.4f, 0, 0}, -0.002f, 6}, {{0.4f, 0, 0}, 0.003f, 7}};

static void assert_has_the_points(rig *r, abut_manifolds manifolds)
{
    manifolds.points.count = (abut_column){(const uint8_t[]){1, 2}, 0, ABUT_8_BIT};
    give(r, manifolds, 2);
    for (uint32_t i = 0; i < 3; i++) {
        const report contact = read_report(r, i > 0);
        const report_point *point = &contact.points[i / 2];
        assert_int_equal(contact.point_count, i > 0 ? 2 : 1);
        assert_vector(from_doubles(point->position), from_floats(POINTS[i].position), 1e-6);
        assert_near(point->separation, POINTS[i].separation, 1e-7);
        assert_int_equal(point->feature, manifolds.feature.data ? POINTS[i].feature : ABUT_NO_FEATURE);
    }
}

TEST(points_may_be_a_list_nested_structs_split_or_offsets)
{
    rig_stack(r, 1);
    const uint32_t stride = sizeof *POINTS;
    assert_has_the_points(r, (abut_manifolds){.points.first_point.data = (const uint32_t[]){0, 1},
                                              .position = {POINTS->position, stride, 0},
                                              .separation = {&POINTS->separation, stride, 0},
                                              .feature = {&POINTS->feature, stride, ABUT_16_BIT}});
    const given_point nested[2][3] = {{POINTS[0]}, {POINTS[1], POINTS[2]}};
    assert_has_the_points(r, (abut_manifolds){.points = {.max_points = 3, .point_stride = stride},
                                              .position.data = nested[0]->position,
                                              .separation = {&nested[0]->separation, sizeof *nested, 0},
                                              .feature = {&nested[0]->feature, 0, ABUT_16_BIT}});
    const double x[4] = {0.1, NAN, -0.4, 0.4}, y[4] = {1, NAN, 1, 1}, z[4] = {0};
    assert_has_the_points(
        r,
        (abut_manifolds){.points.max_points = 2,
                         .position = {(const double *[]){x, y, z}, 0, ABUT_SPLIT | ABUT_DOUBLE | ABUT_FROM_A},
                         .separation.data = (const float[]){-0.001f, NAN, -0.002f, 0.003f}});
}

// Solves a tumbling crate on the points above, given from the floor's side or from its own.
static uint64_t hash_from_side(const rig *r, bool flipped, bool local)
{
    rig *own = another(r, NULL);
    body *crate = rig_stack(own, 1);
    abut_pairs pairs = first_two(own);
    if (flipped) {
        pairs.body_a = first_two(own).body_b;
        pairs.body_b = first_two(own).body_a;
    }
    const abut_point_layout layout = {.max_points = local ? 2 : 3, .point_stride = sizeof *POINTS};
    const abut_manifolds world = {.size = sizeof world,
                                  .points = layout,
                                  .normal.data = flipped ? (const float[]){0, -1, 0} : UP,
                                  .position.data = POINTS->position,
                                  .separation.data = &POINTS->separation};
    const abut_local_manifolds face = {.size = sizeof face,
                                       .points = layout,
                                       .kind.data = &(uint32_t){flipped ? ABUT_FACE_B : ABUT_FACE_A},
                                       .normal.data = UP,
                                       .point.data = UP,
                                       .clip_point.data = POINTS->position};
    crate->position[1] = local ? 0 : 0.5;
    crate->velocity[0] = crate->spin[2] = 0.7f;
    for (uint32_t tick = 0; tick < 5; tick++) {
        assert_ok(own, rig_begin(own));
        assert_ok(own, local ? abut_add_local_manifolds(own->solver, &pairs, &face, 1)
                             : abut_add_manifolds(own->solver, &pairs, &world, 1));
        conclude(own);
    }
    assert_true(read_report(own, 0).normal_impulse > 0);
    return rig_hash(own) ^ rig_hash_readings(own);
}

TEST(a_manifold_given_from_either_side_gives_the_same_bits)
{
    for (uint32_t local = 0; local < 2; local++)
        assert_int_equal(hash_from_side(r, false, local), hash_from_side(r, true, local));
}

TEST(many_points_reduce_to_the_deepest_and_the_widest)
{
    rig_stack(r, 1);
    given_point grid[ABUT_MAX_GIVEN_POINTS];
    for (uint32_t i = 0; i < COUNT_OF(grid); i++) {
        const uint32_t index = i * 77 % 256, across = index % 16, along = index / 16;
        grid[i] = (given_point){{(float)across / 15 - 0.5f, 0, (float)along / 15 - 0.5f}, 0, (uint16_t)i};
    }
    const abut_manifolds manifolds = {.points = {.max_points = COUNT_OF(grid), .point_stride = sizeof *grid},
                                      .position.data = grid->position,
                                      .separation.data = &grid->separation,
                                      .feature = {&grid->feature, 0, ABUT_16_BIT}};
    give(r, manifolds, 1);
    const report flat = read_report(r, 0);
    vector sum = {0};
    assert_int_equal(flat.point_count, 2 * r->axes - 2);
    for (uint32_t i = 0; i < flat.point_count; i++) {
        assert_near(length(from_doubles(flat.points[i].position)), 0.5 * sqrt(r->axes - 1), 1e-6);
        assert_near(flat.points[i].position[0], grid[flat.points[i].feature].position[0], 1e-6);
        sum = plus(sum, from_doubles(flat.points[i].position));
    }
    assert_near(length(sum), 0, 1e-6);
    grid[100].separation = -0.01f;
    give(r, manifolds, 1);
    assert_near(read_report(r, 0).separation, -0.01, 1e-7);
}

TEST(each_kind_of_local_manifold_gives_the_midpoint_between_the_skins)
{
    // A's skin is at y = 0 and B's at y = -0.01. B is turned a quarter, so its -x points down.
    rig_tilt(r, rig_stack(r, 1), 1.57079633f);
    const float on_a[3] = {0, 0.9f, 0}, on_b[3] = {-0.31f, 0, 0};
    for (uint32_t kind = ABUT_CIRCLES; kind <= ABUT_FACE_B; kind++) {
        const abut_pairs pairs = first_two(r);
        const abut_local_manifolds local = {.size = sizeof local,
                                            .points.max_points = 1,
                                            .kind.data = &kind,
                                            .normal.data =
                                                kind == ABUT_FACE_B ? (const float[]){-1, 0, 0} : UP,
                                            .point.data = kind == ABUT_FACE_B ? on_b : on_a,
                                            .radius_a.data = &(float){0.1f},
                                            .radius_b.data = &(float){0.2f},
                                            .clip_point.data = kind == ABUT_FACE_B ? on_a : on_b,
                                            .feature.data = &(uint32_t){0x01000203}};
        assert_ok(r, rig_begin(r));
        assert_ok(r, abut_add_local_manifolds(r->solver, &pairs, &local, 1));
        assert_ok(r, abut_collide(r->solver));
        const report contact = read_report(r, 0);
        assert_vector(from_floats(contact.normal), xyz(0, 1, 0), 1e-6);
        assert_vector(from_doubles(contact.points[0].position), xyz(0, -0.005, 0), 1e-6);
        assert_near(contact.separation, -0.01, 1e-6);
        assert_int_equal(contact.points[0].feature, 0x01000203);
    }
}

TEST(surfaces_mix_unless_the_pair_comes_ready_mixed)
{
    rig_stack(r, 1);
    const abut_surface surfaces[2] = {{1, 1, 0, 0, 0.2f, 0.3f, 2, 0.04f, {0}, 0},
                                      {1, 1, 0, 0, 0.8f, 0.1f, 3, 0.05f, {0}, 0}};
    abut_pairs pairs = first_two(r);
    pairs.surfaces = surfaces;
    pairs.surface_count = 2;
    pairs.surface_size = sizeof *surfaces;
    pairs.surface_b.data = &(uint32_t){1};
    for (uint32_t ready = 0; ready < 2; ready++) {
        pairs.friction.data = pairs.restitution_threshold.data = ready ? &(const float){0.9f} : NULL;
        assert_ok(r, rig_begin(r));
        assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
        conclude(r);
        const report contact = read_report(r, 0);
        assert_near(contact.friction, ready ? 0.9 : 0.4, 1e-6);
        assert_near(contact.restitution_threshold, ready ? 0.9 : 2, 1e-6);
        assert_true(contact.restitution == 0.3f && contact.rolling_resistance == 0.05f);
    }
}

TEST(a_group_decides_before_the_masks_at_every_door)
{
    body *crate = rig_stack(r, 1), *ground = r->bodies;
    ground->surface.category = UINT64_C(1) << 63;
    for (uint32_t i = 0; i < 54; i++) {
        const bool masks_agree = i / 9 % 2;
        r->door = (door)(i / 18);
        ground->surface.group = (int32_t)(i % 3) - 1;
        crate->surface.group = (int32_t)(i / 3 % 3) - 1;
        crate->surface.mask = masks_agree ? ground->surface.category : ~ground->surface.category;
        const bool grouped = crate->surface.group && crate->surface.group == ground->surface.group;
        collide(r);
        assert_int_equal(read_report(r, 0).point_count > 0, grouped ? crate->surface.group > 0 : masks_agree);
    }
}

TEST(duplicate_pairs_count_once_and_their_order_picks_nothing)
{
    float winner[2];
    for (uint32_t order = 0; order < 2; order++) {
        rig *own = another(r, NULL);
        rig_stack(own, 1);
        abut_pairs pairs = first_two(own);
        pairs.friction.data = (const float[]){0.5f, 0.25f, 0.5f} + order;
        for (uint32_t tick = 0; tick < 30; tick++) {
            assert_ok(own, rig_begin(own));
            assert_ok(own, abut_add_pairs(own->solver, &pairs, 2));
            conclude(own);
        }
        const uint32_t won = (read_report(own, 0).flags & ABUT_CONTACT_IGNORED) != 0;
        assert_int_equal(read_report(own, 1 - won).flags, ABUT_CONTACT_IGNORED);
        assert_near(read_report(own, won).normal_impulse, GRAVITY * DT, 1e-3);
        winner[order] = read_report(own, won).friction;
    }
    assert_true(winner[0] == winner[1]);
}
