// Calls that are refused: each says why, and changes nothing.
#include "check.h"

#include <float.h>

static const abut_bodies PLAIN = {.size = sizeof PLAIN};

TEST(a_null_solver_is_refused_by_every_call)
{
    abut_status (*const bare[])(abut_solver *) = {abut_solve,
                                                  abut_clear,
                                                  abut_collide,
                                                  abut_prepare,
                                                  abut_integrate_velocities,
                                                  abut_push,
                                                  abut_integrate_positions,
                                                  abut_relax,
                                                  abut_bounce,
                                                  abut_finish};
    for (size_t i = 0; i < COUNT_OF(bare); i++)
        assert_int_equal(bare[i](NULL), ABUT_BAD_ARGUMENT);
    for (uint32_t i = 0; i < 2; i++) {
        // With a solver, the other null pointers are refused instead.
        abut_solver *solver = i ? r->solver : NULL;
        rig_stack(r, i);
        run(r, 1);
        const abut_status statuses[] = {abut_default_tick(solver, NULL, sizeof(abut_tick)),
                                        abut_default_surface(solver, NULL, sizeof(abut_surface)),
                                        abut_read_bodies(solver, 0, NULL, 1),
                                        abut_find_row(solver, 100, NULL),
                                        abut_read_counters(solver, NULL),
                                        abut_read_reports(solver, 0, NULL, 1),
                                        abut_read_events(solver, 0, NULL, sizeof(abut_event), 1),
                                        abut_read_faults(solver, 0, NULL, sizeof(abut_fault), 1),
                                        abut_read_body_contacts(solver, 0, NULL, 0, 0, NULL),
                                        abut_find_ground(solver, 0, NULL, 0, NULL, 0, NULL),
                                        abut_destroy_shape(solver, 0),
                                        abut_compute_mass(solver, NULL, 1, 1, NULL),
                                        abut_compute_bounds(solver, NULL, NULL, 1),
                                        abut_clip(solver, NULL, NULL, NULL, 0, NULL, 1),
                                        abut_transform(solver, NULL, NULL, NULL, 1),
                                        abut_save(solver, NULL, 0, NULL),
                                        abut_restore(solver, NULL, 9),
                                        abut_add_manifolds(solver, NULL, NULL, 1),
                                        abut_add_local_manifolds(solver, NULL, NULL, 1),
                                        abut_begin(NULL, NULL),
                                        abut_add_bodies(NULL, NULL, 1, NULL),
                                        abut_add_pairs(NULL, NULL, 1),
                                        abut_add_links(NULL, NULL, NULL, 1),
                                        abut_wake(NULL, 0),
                                        abut_forget(NULL, 0),
                                        abut_edit_contacts(NULL, 0, NULL, 1),
                                        abut_get_motion(NULL, NULL, 1),
                                        abut_set_motion(NULL, NULL, 1)};
        for (size_t call = 0; call < COUNT_OF(statuses); call++)
            assert_int_equal(statuses[call], ABUT_BAD_ARGUMENT);
    }
    abut_destroy(NULL);
}

TEST(bad_options_make_no_solver)
{
    const uint32_t size = sizeof(abut_options);
    const abut_options bad[] = {{.size = 0},
                                {.size = size, .backend = 5},
                                {.size = size, .length_unit = NAN},
                                {.size = size, .length_unit = -1},
                                {.size = size, .length_unit = 2e4f},
                                {.size = size, .workers = 2}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        abut_solver *solver = r->solver;
        assert_int_equal((r->axes == 2 ? abut2_create : abut3_create)(&bad[i], &solver), ABUT_BAD_ARGUMENT);
        assert_null(solver);
    }
}

TEST(a_bad_setting_is_named_and_leaves_the_last_tick_readable)
{
    abut_tick tick = r->tick;
    const struct {
        float *value;
        const char *name;
    } numbers[] = {{&tick.dt, "dt"},
                   {&tick.gravity[0], "gravity[0]"},
                   {&tick.gravity[1], "gravity[1]"},
                   {&tick.contact_hertz, "contact_hertz"},
                   {&tick.damping_ratio, "damping_ratio"},
                   {&tick.push_speed, "push_speed"},
                   {&tick.hit_speed, "hit_speed"},
                   {&tick.sleep_speed, "sleep_speed"},
                   {&tick.sleep_time, "sleep_time"}};
    const float values[] = {NAN, INFINITY, FLT_MAX, -2e6f};
    rig_stack(r, 1);
    run(r, 1);
    for (size_t i = 0; i < COUNT_OF(numbers) * COUNT_OF(values); i++, tick = r->tick) {
        *numbers[i / COUNT_OF(values)].value = values[i % COUNT_OF(values)];
        assert_says(r, abut_begin(r->solver, &tick), ABUT_BAD_ARGUMENT, numbers[i / COUNT_OF(values)].name);
    }
    for (tick.substeps = 0; tick.substeps <= ABUT_MAX_SUBSTEPS + 1; tick.substeps += ABUT_MAX_SUBSTEPS + 1)
        assert_says(r, abut_begin(r->solver, &tick), ABUT_BAD_ARGUMENT, "substeps");
    assert_int_equal(count_events(r, ABUT_BEGIN), 1);
}

// Makes every call that the tick is not ready for. `done` counts the stages since abut_prepare.
static void call_out_of_order(rig *r, uint32_t done)
{
    abut_status (*const stages[])(abut_solver *) = {abut_integrate_velocities,
                                                    abut_push,
                                                    abut_integrate_positions,
                                                    abut_relax,
                                                    abut_bounce,
                                                    abut_finish,
                                                    abut_collide,
                                                    abut_prepare};
    const uint32_t substep_stages = 4 * r->tick.substeps;
    const uint32_t due = done < substep_stages ? done % 4 : 4 + done - substep_stages;
    const abut_pairs pairs = first_two(r);
    size_t bytes = 0;
    for (uint32_t i = 0; i < COUNT_OF(stages); i++)
        if (i != due)
            assert_says(r, stages[i](r->solver), ABUT_BAD_ORDER, "is next");
    assert_says(r, abut_add_bodies(r->solver, &PLAIN, 1, NULL), ABUT_BAD_ORDER, "abut_add_bodies");
    assert_says(r, abut_add_pairs(r->solver, &pairs, 1), ABUT_BAD_ORDER, "abut_add_pairs");
    assert_says(r, abut_edit_contacts(r->solver, 0, NULL, 0), ABUT_BAD_ORDER, "abut_edit_contacts");
    assert_says(r, abut_read_bodies(r->solver, 0, NULL, 0), ABUT_BAD_ORDER, "abut_read_bodies");
    assert_says(r, abut_read_events(r->solver, 0, NULL, 0, 0), ABUT_BAD_ORDER, "abut_read_events");
    assert_says(r, abut_save(r->solver, NULL, 0, &bytes), ABUT_BAD_ORDER, "abut_save");
}

TEST(calls_out_of_order_say_what_is_next_and_change_nothing)
{
    rig *plain = another(r, NULL);
    assert_says(r, abut_solve(r->solver), ABUT_BAD_ORDER, "abut_begin is next");
    rig_stack(r, 3);
    rig_stack(plain, 3);
    r->joints = call_out_of_order;
    run(r, 5);
    run(plain, 5);
    assert_says(r, abut_solve(r->solver), ABUT_BAD_ORDER, "abut_begin is next");
    assert_says(r, abut_set_motion(r->solver, NULL, 0), ABUT_BAD_ORDER, "abut_set_motion");
    assert_int_equal(rig_hash(r), rig_hash(plain));
}

TEST(reports_that_were_not_asked_for_are_refused)
{
    report read;
    uint32_t count = 0;
    const abut_reports columns = report_columns(r, &read, true);
    rig_stack(r, 1);
    r->tick.reports = 0;
    run(r, 1);
    assert_says(r, abut_read_reports(r->solver, 0, &columns, 1), ABUT_BAD_ORDER, "ABUT_REPORT_IMPULSES");
    assert_says(r, abut_read_body_contacts(r->solver, 0, NULL, 0, 0, &count), ABUT_BAD_ORDER,
                "BODY_CONTACTS");
}

static void offer_bad_pairs(rig *r)
{
    enum {
        COUNT = 300 // so that the bad one is in a later block than the first
    };
    uint64_t values[COUNT];
    const struct {
        size_t column;
        uint32_t format;
        uint64_t good, bad;
        const char *words;
    } cases[] = {{offsetof(abut_pairs, body_a), 0, 100, 77, "element 299: the tick has no body with id 77"},
                 {offsetof(abut_pairs, body_b), ABUT_ROWS, 1, 4, "element 299: row 4 is out of range"},
                 {offsetof(abut_pairs, body_b), ABUT_ROWS, 1, (UINT64_C(1) << 32) + 1, "out of range"},
                 {offsetof(abut_pairs, body_a), 0, 100, 101, "pair 299 has body 101 on both sides"},
                 {offsetof(abut_pairs, shape_b), 0, r->bodies[1].shape, 0, "pair 299, side B"},
                 {offsetof(abut_pairs, part_a), 0, 0, UINT64_C(1) << 32, "32 bits"},
                 {offsetof(abut_pairs, surface_a), 0, 0, 1, "pair 299 names surfaces 1 and 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        abut_pairs pairs = first_two(r);
        pairs.surfaces = &r->bodies->surface;
        pairs.surface_count = 1;
        pairs.surface_size = sizeof *pairs.surfaces;
        for (size_t j = 0; j < COUNT; j++)
            values[j] = j < COUNT - 1 ? cases[i].good : cases[i].bad;
        memcpy((uint8_t *)&pairs + cases[i].column, &(abut_column){values, 0, ABUT_64_BIT | cases[i].format},
               sizeof(abut_column));
        assert_says(r, abut_add_pairs(r->solver, &pairs, COUNT), ABUT_BAD_ARGUMENT, cases[i].words);
    }
}

TEST(one_bad_pair_refuses_its_whole_call)
{
    rig *plain = another(r, NULL);
    rig_stack(r, 3);
    rig_stack(plain, 3);
    for (uint32_t tick = 0; tick < 4; tick++) {
        assert_ok(r, rig_begin(r));
        offer_bad_pairs(r);
        assert_ok(r, abut_add_bodies(r->solver, &PLAIN, 0, NULL));
        assert_ok(r, rig_add_pairs(r));
        offer_bad_pairs(r);
        conclude(r);
        run(plain, 1);
        assert_int_equal(rig_hash(r) ^ rig_hash_readings(r), rig_hash(plain) ^ rig_hash_readings(plain));
    }
}

TEST(a_self_pair_is_refused_even_if_the_last_tick_let_it_pass_as_two_bodies_with_one_id)
{
    body *crate = rig_stack(r, 1);
    abut_pairs pairs = first_two(r);
    pairs.body_a = pairs.body_b;
    crate->id = r->bodies[0].id;
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
    assert_says(r, abut_solve(r->solver), ABUT_SET_ASIDE, "same id");
    crate->id++;
    assert_ok(r, rig_begin(r));
    assert_says(r, abut_add_pairs(r->solver, &pairs, 1), ABUT_BAD_ARGUMENT, "on both sides");
}

TEST(a_destroyed_shape_is_refused_even_in_an_unchanged_list)
{
    const body *crate = rig_stack(r, 1);
    const abut_pairs pairs = first_two(r);
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
    assert_says(r, abut_destroy_shape(r->solver, crate->shape), ABUT_BAD_ORDER, "abut_collide");
    conclude(r);
    assert_ok(r, abut_destroy_shape(r->solver, crate->shape));
    assert_int_not_equal(rig_ball(r, 1), crate->shape);
    assert_ok(r, rig_begin(r));
    assert_says(r, abut_add_pairs(r->solver, &pairs, 1), ABUT_BAD_ARGUMENT, "not a shape");
}

TEST(bad_sizes_formats_and_ranges_are_named)
{
    float values[9] = {0};
    const abut_bodies bad[] = {
        {.size = offsetof(abut_bodies, shape) - 1},
        {.size = sizeof *bad, .id = {values, 0, ABUT_8_BIT | ABUT_16_BIT}},
        {.size = sizeof *bad, .mass = {values, 0, ABUT_64_BIT}},
        {.size = sizeof *bad, .rotation = {values, 0, r->axes == 2 ? ABUT_WXYZ : ABUT_ANGLE}},
        {.size = sizeof *bad, .force = {(const float *[3]){values}, 0, ABUT_SPLIT}}};
    const char *const words[] = {"size of abut_bodies", ".id", ".mass", ".rotation", ".force is split"};
    assert_ok(r, abut_begin(r->solver, NULL));
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_says(r, abut_add_bodies(r->solver, &bad[i], 1, NULL), ABUT_BAD_ARGUMENT, words[i]);
    assert_ok(r, abut_add_bodies(r->solver, &PLAIN, 2, NULL));
    assert_ok(r, abut_solve(r->solver));
    abut_body_results results = {.size = sizeof results, .velocity.data = values};
    assert_says(r, abut_read_bodies(r->solver, 1, &results, 2), ABUT_BAD_ARGUMENT, "the tick has 2");
    assert_says(r, abut_read_bodies(r->solver, UINT32_MAX, &results, 2), ABUT_BAD_ARGUMENT, "out of range");
    results.velocity.format = ABUT_SHARED;
    assert_says(r, abut_read_bodies(r->solver, 0, &results, 1), ABUT_BAD_ARGUMENT, ".velocity");
    assert_near(values[1], 0, 0);
}

TEST(limits_are_refused_before_anything_is_read_or_allocated)
{
    rig_stack(r, 1);
    const abut_pairs pairs = first_two(r);
    const abut_manifolds crowded = {.size = sizeof crowded, .points.max_points = ABUT_MAX_GIVEN_POINTS + 1};
    assert_ok(r, rig_begin(r));
    const uint64_t bytes = rig_counters(r).bytes;
    assert_says(r, abut_add_bodies(r->solver, &PLAIN, ABUT_MAX_BODIES - 1, NULL), ABUT_OVER_LIMIT,
                "16777216");
    assert_says(r, abut_add_bodies(r->solver, &PLAIN, UINT32_MAX, NULL), ABUT_OVER_LIMIT, "16777216");
    assert_says(r, abut_add_pairs(r->solver, &pairs, ABUT_MAX_PAIRS + 1), ABUT_OVER_LIMIT, "33554432");
    assert_says(r, abut_add_links(r->solver, &pairs.body_a, &pairs.body_b, UINT32_MAX), ABUT_OVER_LIMIT,
                "33554432");
    assert_says(r, abut_add_manifolds(r->solver, &pairs, &crowded, 0), ABUT_OVER_LIMIT, "max_points");
    const abut_sweeps sweeps = {.size = sizeof sweeps, .shape = pairs.shape_a};
    assert_says(r, abut_compute_bounds(r->solver, NULL, &sweeps, UINT32_MAX), ABUT_OVER_LIMIT, "33554432");
    assert_int_equal(rig_counters(r).bytes, bytes);
}
