// What a contact inherits from the last tick. After abut_collide, a report's last impulses are its warm
// start.
#include "check.h"

#define SUBSTEP_WEIGHT (GRAVITY * DT / 4) // of 1 kg

static report next_contact(rig *r)
{
    collide(r);
    return read_report(r, 0);
}

static void assert_inherits(rig *r, double expected)
{
    const report contact = next_contact(r);
    assert_int_equal(contact.point_count, 2 * r->axes - 2);
    assert_near(warm_start(&contact), expected, 0.02 * expected);
    for (uint32_t i = 0; i < contact.point_count; i++)
        assert_int_equal(contact.points[i].matched, expected > 0);
    conclude(r);
}

// With no feature ids, and its weight off centre, so that the points differ and only position can match them.
static body *lopsided_crate(rig *r)
{
    body *crate = rig_stack(r, 1);
    crate->centre[0] = 0.2f;
    r->door = DOOR_WORLD;
    r->featureless = true;
    return crate;
}

// By the lever rule, the side at x = 0.5 carries 0.7 of the weight.
static void assert_lever_rule(rig *r, const body *crate)
{
    const report contact = next_contact(r);
    double heavy_side = 0;
    for (uint32_t i = 0; i < contact.point_count; i++)
        heavy_side += contact.points[i].position[0] > crate->position[0] ? contact.points[i].last_impulse : 0;
    assert_false(contact.flags & ABUT_CONTACT_RECYCLED && crate->surface.friction == 0);
    assert_near(heavy_side, 0.7 * SUBSTEP_WEIGHT, 0.02 * SUBSTEP_WEIGHT);
    assert_inherits(r, SUBSTEP_WEIGHT);
}

TEST(a_box_riding_a_fast_platform_finds_its_points)
{
    body *crate = lopsided_crate(r);
    r->bodies[0].type = ABUT_KINEMATIC;
    r->bodies[0].velocity[0] = crate->velocity[0] = 60;
    run(r, 30);
    assert_lever_rule(r, crate);
}

TEST(a_box_sliding_its_own_length_each_tick_finds_its_points)
{
    body *crate = lopsided_crate(r);
    crate->surface.friction = 0;
    crate->velocity[0] = 60;
    run(r, 30);
    assert_lever_rule(r, crate);
}

TEST(a_swapped_pair_is_the_same_pair)
{
    rig_stack(r, 1);
    run(r, 30);
    r->flipped = true;
    assert_inherits(r, SUBSTEP_WEIGHT);
    assert_int_equal(rig_counters(r).events, 0);
}

TEST(a_new_id_in_an_old_row_inherits_nothing)
{
    body *crate = rig_stack(r, 1);
    run(r, 30);
    crate->id += UINT64_C(1) << 32;
    assert_inherits(r, 0);
    assert_int_equal(count_events(r, ABUT_END), 1);
    assert_int_equal(count_events(r, ABUT_BEGIN), 1);
}

TEST(an_old_id_in_a_new_row_keeps_its_warm_start)
{
    rig_add(r, ABUT_STATIC, 0, 0, 0);
    rig_stack(r, 1);
    run(r, 30);
    r->bodies[0].absent = true;
    assert_inherits(r, SUBSTEP_WEIGHT);
}

TEST(forgetting_a_body_drops_only_its_own_impulses_once)
{
    const body *crate = rig_stack(r, 1);
    rig_crate(r, 5, 0.5);
    run(r, 30);
    assert_ok(r, abut_forget(r->solver, crate->id));
    const report forgotten = next_contact(r), other = read_report(r, 1);
    assert_near(warm_start(&forgotten), 0, 0);
    assert_near(warm_start(&other), SUBSTEP_WEIGHT, 1e-3);
    conclude(r);
    assert_int_equal(rig_counters(r).events, 0);
    const report later = next_contact(r);
    assert_true(warm_start(&later) > SUBSTEP_WEIGHT / 2);
}

TEST(a_cleared_solver_is_as_good_as_new)
{
    rig *fresh = another(r, NULL);
    rig_churn(r, 3, 60);
    rig_churn(fresh, 3, 60);
    run(r, 20);
    assert_ok(r, abut_clear(r->solver));
    memcpy(r->bodies, fresh->bodies, r->count * sizeof(body));
    for (uint32_t tick = 0; tick < 20; tick++) {
        run(r, 1);
        run(fresh, 1);
        assert_int_equal(rig_hash(r), rig_hash(fresh));
        assert_int_equal(rig_hash_readings(r), rig_hash_readings(fresh));
    }
}

TEST(impulses_follow_the_length_of_the_substep)
{
    rig_stack(r, 1);
    run(r, 30);
    r->tick.substeps = 8;
    assert_inherits(r, SUBSTEP_WEIGHT / 2);
    run(r, 30);
    r->tick.dt *= 3;
    assert_inherits(r, SUBSTEP_WEIGHT * 3 / 2);
}

// Two points under the crate, at these x, through the world door.
static report give_points(rig *r, const float x[2], const uint32_t *features, const float normal[3])
{
    float points[6] = {x[0]};
    points[r->axes] = x[1];
    const abut_pairs pairs = first_two(r);
    const abut_manifolds given = {.size = sizeof given,
                                  .points = {.max_points = x[0] == x[1] ? 1 : 2},
                                  .normal.data = normal,
                                  .position.data = points,
                                  .separation.data = (const float[2]){0},
                                  .feature.data = features};
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_manifolds(r->solver, &pairs, &given, 1));
    assert_ok(r, abut_collide(r->solver));
    return read_report(r, 0);
}

static const float UP[3] = {0, 1, 0};

// Solves from one pose, sliding too fast to be recycled, until the impulses have converged.
static report settle_on(rig *r, const float x[2], const uint32_t *features, float friction)
{
    body *crate = rig_stack(r, 1);
    const abut_edits edits = {.size = sizeof edits, .friction.data = &friction};
    crate->velocity[0] = 3;
    for (uint32_t tick = 0; tick < 20; tick++) {
        give_points(r, x, features, UP);
        assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 1));
        assert_ok(r, abut_solve(r->solver));
    }
    return read_report(r, 0);
}

TEST(feature_ids_come_before_distance)
{
    const float x[2] = {-0.1f, 0.4f};
    const report old = settle_on(r, x, (const uint32_t[]){0, 7}, 0);
    assert_near(old.points[0].last_impulse, 0.8 * SUBSTEP_WEIGHT, 0.02 * SUBSTEP_WEIGHT);
    const report crossed = give_points(r, x, (const uint32_t[]){7, 0}, UP);
    assert_near(crossed.points[0].last_impulse, old.points[1].last_impulse, 0);
    assert_near(crossed.points[1].last_impulse, old.points[0].last_impulse, 0);
}

TEST(new_feature_ids_fall_back_on_distance)
{
    const report old = settle_on(r, (const float[]){-0.1f, 0.4f}, (const uint32_t[]){0, 7}, 0);
    const report reversed = give_points(r, (const float[]){0.38f, -0.12f}, (const uint32_t[]){3, 4}, UP);
    assert_near(reversed.points[0].last_impulse, old.points[1].last_impulse, 0);
    assert_near(reversed.points[1].last_impulse, old.points[0].last_impulse, 0);
}

TEST(one_old_point_seeds_only_the_nearest_new_one)
{
    settle_on(r, (const float[]){0, 0}, NULL, 0);
    const report split = give_points(r, (const float[]){-0.3f, 0.01f}, NULL, UP);
    assert_near(split.points[0].last_impulse, 0, 0);
    assert_near(split.points[1].last_impulse, SUBSTEP_WEIGHT, 1e-3);
    assert_true(!split.points[0].matched && split.points[1].matched);
}

TEST(friction_is_carried_as_a_world_vector)
{
    const float x[2] = {-0.5f, 0.5f}, tilted[3] = {0.28f, 0.96f, 0};
    const report old = settle_on(r, x, NULL, 0.5f);
    assert_vector(from_floats(old.last_friction_impulse), xyz(-0.5 * SUBSTEP_WEIGHT, 0, 0), 1e-3);
    const report turned = give_points(r, x, NULL, tilted);
    conclude(r);
    const vector carried = from_floats(turned.last_friction_impulse), tangent = xyz(0.96, -0.28, 0);
    // Its part along the new normal is dropped, at the latest when the rows are built.
    assert_near(carried.x * tangent.x + carried.y * tangent.y, 0.96 * old.last_friction_impulse[0], 1e-6);
    assert_near(carried.z, 0, 1e-6);
}

TEST(a_normal_that_has_swung_away_inherits_nothing)
{
    const float x[2] = {-0.5f, 0.5f};
    settle_on(r, x, NULL, 0.5f);
    const report turned = give_points(r, x, NULL, (const float[]){0.6f, 0.8f, 0});
    assert_near(warm_start(&turned), 0, 0);
    assert_near(length(from_floats(turned.last_friction_impulse)), 0, 0);
}
