// Snapshots of format 1, as commit 5bfe5f7 wrote them, which every later version must open. The scenes are in
// format1.h. What is expected follows from them and from physics, not from any version's bits.
#include "format1.h"

#include <stdio.h>

enum {
    MOST_SNAPSHOT_BYTES = 16384
};

// A share of a resting load. A wrong or missing field is off by far more.
#define LOAD_TOLERANCE 0.02
#define AT_REST 0.002 // m/s

// Restores the rest of the file, and closes it.
static void restore_from(rig *r, FILE *file)
{
    uint8_t snapshot[MOST_SNAPSHOT_BYTES];
    const size_t bytes = fread(snapshot, 1, sizeof snapshot, file);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(snapshot[FORMAT_AT], 1);
    assert_ok(r, abut_restore(r->solver, snapshot, bytes));
}

static rig *open_fixture(const rig *like, const scene *s)
{
    rig *r = build_scene(like, s);
    FILE *file = fopen(path_of(r, s).text, "rb");
    assert_non_null(file);
    for (body *b = r->bodies; b < r->bodies + r->count; b++) {
        saved_body in;
        assert_int_equal(fread(&in, sizeof in, 1, file), 1);
        memcpy(b->position, in.position, sizeof in.position);
        memcpy(b->rotation, in.rotation, sizeof in.rotation);
        memcpy(b->velocity, in.velocity, sizeof in.velocity);
        memcpy(b->spin, in.spin, sizeof in.spin);
        b->flags = in.flags;
        b->absent = in.absent;
    }
    restore_from(r, file);
    return r;
}

static report contact_of(const rig *r, uint32_t a, uint32_t b)
{
    return read_report(r, find_report(r, a, b));
}
static double speed_of(const rig *r, uint32_t index)
{
    return length(from_floats(r->bodies[index].velocity));
}
static uint32_t bit(uint32_t index) { return UINT32_C(1) << index; }

// A bit for each dynamic body that is awake.
static uint32_t awake_set(const rig *r)
{
    uint32_t set = 0;
    for (uint32_t i = 0; i < r->count; i++)
        set |= r->bodies[i].type == ABUT_DYNAMIC && !is_asleep(&r->bodies[i]) ? bit(i) : 0;
    return set;
}

// A bit for the side B of each event of this kind.
static uint32_t event_set(const rig *r, abut_event_kind kind)
{
    uint32_t set = 0;
    for (uint32_t i = 0; i < rig_counters(r).events; i++)
        for (uint32_t b = 0; b < r->count; b++)
            set |= read_event(r, i).kind == kind && read_event(r, i).id_b == r->bodies[b].id ? bit(b) : 0;
    return set;
}

// The oldest fixture is the poses of five bodies, and then the snapshot. The stack has just been told to
// wake, the crate beside it is asleep, and the first pair has a word.
TEST(a_stack_saved_in_format_1_carries_on_warm)
{
    FILE *file = fopen(r->axes == 2 ? "fixtures/format1_2d.bin" : "fixtures/format1_3d.bin", "rb");
    assert_non_null(file);
    rig_stack(r, 3);
    rig_crate(r, 5, 0.5);
    r->tick.sleep = 1;
    for (body *b = r->bodies; b < r->bodies + r->count; b++) {
        assert_int_equal(fread(b->position, sizeof b->position, 1, file), 1);
        assert_int_equal(fread(b->rotation, sizeof b->rotation, 1, file), 1);
    }
    restore_from(r, file);
    collide(r);
    for (uint32_t i = 0; i < 4; i++) {
        const report contact = read_report(r, i);
        const uint32_t crates_above = contact.row[1] == 4 ? 1 : 4 - contact.row[1];
        assert_near(warm_start(&contact), crates_above * GRAVITY * DT / 4, 0.002);
        assert_int_equal(contact.word, i ? 0 : 42);
    }
    conclude(r);
    assert_int_equal(rig_counters(r).events, 0);
    assert_true(rig_counters(r).awake_bodies == 3 && is_asleep(&r->bodies[4]));
    assert_near(length(from_floats(r->bodies[3].velocity)), 0, 0.002);
}

enum {
    SLEEPERS_CONTACTS = 17,
    AWAKE_AT_ONCE = 1 << WOKEN_LOWER | 1 << WOKEN_UPPER | 1 << FORGOTTEN | 1 << DOZING | 1 << DRIFTING
};

// Over the last tick, the contact cancelled this force on its side B.
static void assert_holds(const rig *r, uint32_t a, uint32_t b, vector force)
{
    const report contact = contact_of(r, a, b);
    const vector impulse = plus(times(contact.normal_impulse, from_floats(contact.normal)),
                                from_floats(contact.friction_impulse));
    assert_vector(times(-1 / DT, impulse), force, LOAD_TOLERANCE * length(force));
}

static void assert_every_load_is_held(const rig *r)
{
    const vector g = SLANTED_GRAVITY(r);
    assert_holds(r, FLOOR, STACK_BOTTOM, times(6, g));
    assert_holds(r, STACK_BOTTOM, STACK_MIDDLE, times(5, g));
    assert_holds(r, STACK_MIDDLE, STACK_TOP, times(3, g));
    assert_holds(r, FLOOR, LOADED, plus(times(LOADED_MASS * LOADED_GRAVITY_SCALE, g), LOADED_FORCE(r)));
    assert_holds(r, FLOOR, MARKED, g);
    assert_holds(r, FLOOR, BALL, g);
    assert_holds(r, SCALED_LOWER, SCALED_UPPER, times(1 / UPPER_MASS_SCALE, g));
    assert_holds(r, FLOOR, SCALED_LOWER, times(1 + LOWER_MASS_SCALE / UPPER_MASS_SCALE, g));
    assert_holds(r, FLOOR, LINKED_RIGHT, g);
    assert_holds(r, FLOOR, WOKEN_LOWER, times(2, g));

    // Rolling resistance cancels the moment of the ball's weight about the point that it stands on.
    const report ball = contact_of(r, FLOOR, BALL);
    const vector moment = cross(xyz(0, BALL_RADIUS, 0), g);
    assert_vector(times(-1 / DT, from_floats(ball.rolling_impulse)), moment, LOAD_TOLERANCE * length(moment));
}

TEST(sleepers_stay_asleep_and_their_pairs_hold_their_loads_whether_kept_or_submitted)
{
    for (uint32_t omitted = 0; omitted < 2; omitted++) {
        r = open_fixture(r, &SLEEPERS);
        r->omits_sleepers = omitted;
        for (uint32_t tick = 0; tick < 3; tick++) {
            scene_run(r, &SLEEPERS, 1);
            assert_int_equal(awake_set(r), AWAKE_AT_ONCE);
            assert_int_equal(rig_counters(r).events, 0);
            assert_int_equal(rig_counters(r).reports, SLEEPERS_CONTACTS);
            assert_int_equal(rig_counters(r).pairs, !omitted ? SLEEPERS_CONTACTS : tick == 0 ? 2 : 4);
            assert_every_load_is_held(r);
        }
    }
}

TEST(kept_pairs_are_solved_from_their_stored_manifolds_when_they_wake)
{
    r = open_fixture(r, &SLEEPERS);
    for (uint32_t i = 0; i < r->count; i++)
        assert_ok(r, abut_wake(r->solver, r->bodies[i].id));
    for (uint32_t tick = 0; tick < 3; tick++) {
        scene_run(r, &SLEEPERS, 1);
        assert_int_equal(rig_counters(r).solved_manifolds, SLEEPERS_CONTACTS - 1);
        assert_int_equal(rig_counters(r).events, 0);
        assert_every_load_is_held(r);
        for (uint32_t i = STACK_BOTTOM; i < FORGOTTEN; i++)
            assert_near(speed_of(r, i), 0, AT_REST);
    }
}

// About the vertical through the centre of mass, twist and friction cancel the torque.
TEST(a_sleeper_reports_the_twist_that_holds_it_once_awake)
{
    r = open_fixture(r, &SLEEPERS);
    scene_run(r, &SLEEPERS, 1);
    const report asleep = contact_of(r, FLOOR, LOADED);
    assert_ok(r, abut_wake(r->solver, r->bodies[LOADED].id));
    scene_run(r, &SLEEPERS, 1);
    const report awake = contact_of(r, FLOOR, LOADED);
    const vector turning = cross(from_floats(awake.friction_anchor[1]), from_floats(awake.friction_impulse));
    const double torque = r->axes == 3 ? LOADED_TWIST : 0, tolerance = LOAD_TOLERANCE * LOADED_TWIST;
    assert_near(-(awake.twist_impulse + turning.y) / DT, torque, tolerance);
    assert_near(asleep.twist_impulse / DT, awake.twist_impulse / DT, tolerance);
}

TEST(each_island_wakes_whole_and_alone)
{
    static const uint32_t islands[][2] = {
        {STACK_BOTTOM, STACK_TOP},  {LOADED, LOADED}, {TABLE, TABLE},
        {MARKED, MARKED},           {BALL, BALL},     {SCALED_LOWER, SCALED_UPPER},
        {LINKED_LEFT, LINKED_RIGHT}};
    for (size_t i = 0; i < COUNT_OF(islands); i++)
        for (uint32_t woken = islands[i][0]; woken <= islands[i][1]; woken++) {
            r = open_fixture(r, &SLEEPERS);
            assert_ok(r, abut_wake(r->solver, r->bodies[woken].id));
            scene_run(r, &SLEEPERS, 1);
            assert_int_equal(awake_set(r), AWAKE_AT_ONCE | (bit(islands[i][1] + 1) - bit(islands[i][0])));
        }
}

TEST(a_sleeper_wakes_if_it_comes_back_with_another_pose_load_or_surface)
{
    static const size_t changed[] = {offsetof(body, mass),
                                     offsetof(body, inertia[2]),
                                     offsetof(body, centre),
                                     offsetof(body, force),
                                     offsetof(body, torque[2]),
                                     offsetof(body, gravity_scale),
                                     offsetof(body, surface.friction)};
    for (size_t i = 0; i <= COUNT_OF(changed); i++) {
        r = open_fixture(r, &SLEEPERS);
        r->omits_sleepers = false;
        if (i < COUNT_OF(changed))
            *(float *)((char *)&r->bodies[LOADED] + changed[i]) *= 1.01f;
        else
            r->bodies[LOADED].position[0] += 0.001;
        scene_run(r, &SLEEPERS, 1);
        assert_int_equal(awake_set(r), AWAKE_AT_ONCE | bit(LOADED));
    }
}

TEST(kept_pairs_have_their_words_materials_and_geometry)
{
    r = open_fixture(r, &SLEEPERS);
    scene_run(r, &SLEEPERS, 1);
    for (uint32_t i = 0; i < SLEEPERS_CONTACTS; i++) {
        const report contact = read_report(r, i);
        const bool ball = contact.row[1] == BALL, sensor = contact.row[1] == SENSOR;
        assert_int_equal(contact.word, word_of(contact.row[0], contact.row[1]));
        assert_int_equal(contact.flags & (ABUT_CONTACT_TOUCHING | ABUT_CONTACT_SENSOR | ABUT_CONTACT_OFF),
                         ABUT_CONTACT_TOUCHING | (sensor ? ABUT_CONTACT_SENSOR : 0));
        assert_near(contact.friction, contact.row[1] == SCALED_UPPER ? EDITED_FRICTION : 0.6, 1e-6);
        assert_near(contact.restitution, ball ? BALL_RESTITUTION : 0, 0);
        assert_near(contact.restitution_threshold, ball ? BALL_THRESHOLD : 1, 0);
        assert_near(contact.rolling_resistance, ball ? BALL_ROLLING_RESISTANCE : 0, 0);
        assert_vector(from_floats(contact.normal), xyz(0, contact.row[0] == TABLE ? -1 : 1, 0), 0.005);
        assert_near(contact.separation, sensor ? -0.25 : 0, 0.01);
        assert_int_equal(contact.point_count, ball || sensor ? 1 : 2 * (r->axes - 1));
    }
    const report marked = contact_of(r, FLOOR, MARKED);
    uint32_t corners = 0;
    for (const report_point *point = marked.points; point < marked.points + marked.point_count; point++) {
        const uint32_t i = point->feature - FIRST_FEATURE;
        assert_in_range(i, 0, marked.point_count - 1);
        const vector corner = xyz(i & 1 ? 0.5 : -0.5, -0.5, r->axes == 2 ? 0 : i & 2 ? 0.5 : -0.5);
        const vector position = plus(from_doubles(r->bodies[MARKED].position), corner);
        assert_vector(from_doubles(point->position), position, 0.002);
        assert_vector(from_floats(point->anchor[0]), minus(position, xyz(0, -1, 0)), 0.002);
        assert_vector(from_floats(point->anchor[1]), corner, 0.002);
        assert_true(point->matched);
        corners |= bit(i);
    }
    assert_int_equal(corners, bit(marked.point_count) - 1);
}

TEST(each_part_of_a_compound_body_keeps_its_own_contact)
{
    for (uint32_t omitted = 0; omitted < 2; omitted++) {
        r = open_fixture(r, &SLEEPERS);
        r->omits_sleepers = omitted;
        scene_run(r, &SLEEPERS, 1);
        double weight = 0;
        uint32_t legs = 0;
        for (uint32_t i = 0; i < SLEEPERS_CONTACTS; i++) {
            const report contact = read_report(r, i);
            if (contact.row[0] != TABLE)
                continue;
            const uint32_t leg = contact.part[0] - FIRST_LEG_PART;
            assert_true(leg < 2 && contact.part[1] == FLOOR_PART);
            assert_near(fabs(contact.points->anchor[0][0] - (leg - 0.5)), 0.125, 0.002);
            weight += contact.normal_impulse / DT;
            legs += bit(leg);
        }
        assert_int_equal(legs, 3);
        assert_near(weight, -SLANTED_GRAVITY(r).y, LOAD_TOLERANCE * weight);
    }
}

TEST(a_waiting_forget_drops_the_warm_start_and_a_waiting_wake_does_not)
{
    r = open_fixture(r, &SLEEPERS);
    r->omits_sleepers = false;
    scene_collide(r, &SLEEPERS);
    const report forgotten = contact_of(r, FLOOR, FORGOTTEN), woken = contact_of(r, WOKEN_LOWER, WOKEN_UPPER);
    const double weight = -SLANTED_GRAVITY(r).y * DT / r->tick.substeps;
    assert_true(forgotten.point_count > 0);
    assert_near(warm_start(&forgotten), 0, 0);
    assert_near(warm_start(&woken), weight, LOAD_TOLERANCE * weight);
}

TEST(sleep_comes_when_the_saved_timers_run_out)
{
    r = open_fixture(r, &SLEEPERS);
    const uint32_t timed = bit(DOZING) | bit(DRIFTING), woken = bit(WOKEN_LOWER) | bit(WOKEN_UPPER);
    scene_run(r, &SLEEPERS, TICKS_TO_SLEEP - TICKS_RESTED - 1);
    assert_int_equal(awake_set(r) & (timed | woken), timed | woken);
    scene_run(r, &SLEEPERS, 1);
    assert_int_equal(awake_set(r) & (timed | woken), woken);
}

TEST(a_sensor_that_was_touching_ends_when_its_body_leaves)
{
    r = open_fixture(r, &SLEEPERS);
    r->bodies[SENSOR].position[1] += 5;
    scene_run(r, &SLEEPERS, 1);
    assert_int_equal(rig_counters(r).events, 1);
    assert_true(event_set(r, ABUT_END) == bit(SENSOR) && read_event(r, 0).sensor);
    assert_int_equal(awake_set(r), AWAKE_AT_ONCE);
}

TEST(warm_starts_equal_the_weight_above_through_every_door_and_for_any_substep)
{
    for (uint32_t substeps = 4; substeps <= 8; substeps += 4) {
        r = open_fixture(r, &AWAKE);
        r->tick.substeps = substeps;
        scene_collide(r, &AWAKE);
        for (uint32_t upper = COLUMN_BOTTOM; upper <= COLUMN_TOP; upper++) {
            const report contact = contact_of(r, upper - 1, upper);
            const double weight = (COLUMN_TOP + 1 - upper) * GRAVITY * DT / substeps;
            assert_near(warm_start(&contact), weight, LOAD_TOLERANCE * weight);
            assert_int_equal(contact.word, word_of(upper - 1, upper));
            for (uint32_t i = 0; i < contact.point_count; i++)
                assert_true(contact.points[i].matched);
        }
        assert_true(contact_of(r, COLUMN_BOTTOM, COLUMN_BOTTOM + 1).flags & ABUT_CONTACT_RECYCLED);
    }
}

TEST(awake_bodies_carry_on_with_only_the_events_that_their_motion_calls_for)
{
    r = open_fixture(r, &AWAKE);
    uint32_t events[3] = {0};
    for (uint32_t tick = 0; tick < 4; tick++) {
        scene_run(r, &AWAKE, 1);
        for (abut_event_kind kind = ABUT_BEGIN; kind <= ABUT_HIT; kind++)
            events[kind] += event_set(r, kind);
        assert_near(speed_of(r, COLUMN_TOP), 0, AT_REST);
        assert_vector(from_floats(r->bodies[ON_BELT].velocity), xyz(BELT_SPEED, 0, 0), AT_REST);
        assert_vector(from_floats(r->bodies[CARRIED].velocity), xyz(BELT_SPEED, 0, 0), AT_REST);
        assert_near(r->bodies[BOUNCED].velocity[1], BOUNCE_RESTITUTION * IMPACT_SPEED, 0.05);
        assert_near(r->bodies[FALLING].velocity[1], BOUNCE_RESTITUTION * IMPACT_SPEED, 0.05);
        assert_int_equal(contact_of(r, FLOOR, VISITOR).flags & (ABUT_CONTACT_TOUCHING | ABUT_CONTACT_SENSOR),
                         ABUT_CONTACT_TOUCHING | ABUT_CONTACT_SENSOR);
    }
    assert_int_equal(events[ABUT_BEGIN], bit(FALLING));
    assert_int_equal(events[ABUT_HIT], bit(FALLING));
    assert_int_equal(events[ABUT_END], bit(FALLING) | bit(BOUNCED));
}

TEST(a_body_that_was_removed_or_set_aside_comes_back_as_new)
{
    r = open_fixture(r, &AWAKE);
    r->bodies[REMOVED].absent = false;
    r->bodies[FAULTY].velocity[0] = 0;
    scene_collide(r, &AWAKE);
    const report returned[] = {contact_of(r, FLOOR, REMOVED), contact_of(r, FLOOR, FAULTY)};
    for (size_t i = 0; i < COUNT_OF(returned); i++)
        assert_true(returned[i].point_count > 0 && returned[i].word == 0 && warm_start(&returned[i]) == 0);
    scene_solve(r);
    assert_int_equal(event_set(r, ABUT_BEGIN), bit(REMOVED) | bit(FAULTY) | bit(FALLING));
    scene_run(r, &AWAKE, 30);
    assert_near(speed_of(r, REMOVED) + speed_of(r, FAULTY) + speed_of(r, COLUMN_TOP), 0, AT_REST);
}

TEST(a_hub_in_centimetres_carries_on_warm)
{
    r = open_fixture(r, &HUB);
    const double unit_weight = HUB.length_unit * GRAVITY * DT / r->tick.substeps;
    for (uint32_t tick = 0; tick < 3; tick++) {
        scene_collide(r, &HUB);
        for (uint32_t i = 0; i <= HUB_BALLS; i++) {
            const report contact = read_report(r, i);
            const double weight = unit_weight * (contact.row[1] == TRAY ? TRAY_MASS + HUB_BALLS : 1);
            assert_near(warm_start(&contact), weight, LOAD_TOLERANCE * weight);
            assert_int_equal(contact.word, 0);
        }
        scene_solve(r);
        assert_int_equal(rig_counters(r).overflow_manifolds, HUB_BALLS);
        assert_int_equal(rig_counters(r).events, 0);
        for (uint32_t i = TRAY; i < r->count; i++)
            assert_near(speed_of(r, i), 0, AT_REST * HUB.length_unit);
    }
}

// A crate rocks as it is first dragged, so its centre lags.
static vector foot_velocity(const body *crate)
{
    return plus(from_floats(crate->velocity), cross(from_floats(crate->spin), xyz(0, -0.5, 0)));
}

TEST(saved_belts_and_surface_velocities_carry_kept_pairs)
{
    r = open_fixture(r, &BELTS);
    scene_run(r, &BELTS, 1);
    assert_true(rig_counters(r).pairs == 0 && rig_counters(r).events == 0);
    // A belt on a body drives that body the other way.
    assert_vector(foot_velocity(&r->bodies[BELTED_LOW_ID]), xyz(BELT_SPEED, 0, 0), BELT_SPEED / 10);
    assert_vector(foot_velocity(&r->bodies[BELTED_HIGH_ID]), xyz(-BELT_SPEED, 0, 0), BELT_SPEED / 10);
    assert_vector(foot_velocity(&r->bodies[PUSHED]), xyz(BELT_SPEED / 2, 0, 0), BELT_SPEED / 10);
}

// The second solver gets the state in this version's own format. It has run before, so nothing that the
// snapshot lacks can come from a fresh solver's zeros.
TEST(a_fixture_saved_again_at_once_gives_another_solver_the_same_bits)
{
    const scene *const scenes[] = {&SLEEPERS, &AWAKE, &HUB, &BELTS};
    for (size_t i = 0; i < 4 * COUNT_OF(scenes); i++) {
        const scene *s = scenes[i / 4];
        rig *both[] = {open_fixture(r, s), build_scene(r, s)};
        scene_run(both[1], s, 5);
        size_t bytes = 0;
        uint8_t *snapshot = rig_save(both[0], &bytes);
        assert_ok(both[1], abut_restore(both[1]->solver, snapshot, bytes));
        free(snapshot);
        for (uint32_t row = 0; row < both[0]->count; row++) {
            body copy = both[0]->bodies[row];
            copy.shape = both[1]->bodies[row].shape;
            both[1]->bodies[row] = copy;
        }
        for (uint32_t tick = 0; tick < 2 * TICKS_TO_SLEEP; tick++) {
            for (uint32_t side = 0; side < 2; side++) {
                both[side]->omits_sleepers = i & 1;
                both[side]->tick.sleep &= tick > 0 || !(i & 2); // a tick without sleep wakes all
                scene_run(both[side], s, 1);
            }
            assert_int_equal(rig_hash(both[0]), rig_hash(both[1]));
            assert_int_equal(rig_hash_readings(both[0]), rig_hash_readings(both[1]));
        }
    }
}
