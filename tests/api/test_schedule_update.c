// A schedule that is updated in place as contacts come and go gives the bits of one that is made anew in
// every tick, as it is after a restore.
#include "check.h"
#include "pool/pool.h"
#include "world/random.h"

enum {
    COURSES = 4,
    COLUMNS = 600,
    LOOSE = 8, // bricks that are moved about
    LIFT_TICK = 5,
    TICKS = 24
};

#define BRICK 0.2 // metres across

static double column_x(uint32_t column, uint32_t wall_width)
{
    const uint32_t wall = column / wall_width;
    return (BRICK + 0.001) * column + BRICK * wall - 80;
}

static void build(rig *r, uint32_t wall_width, bool sleep)
{
    const abut_shape brick = rig_box(r, (float)BRICK / 2, (float)BRICK / 2);
    rig_floor(r);
    for (uint32_t column = 0; column < COLUMNS; column++)
        for (uint32_t course = 0; course < COURSES; course++)
            rig_add(r, ABUT_DYNAMIC, brick, column_x(column, wall_width) + BRICK / 4 * (course % 2),
                    BRICK * (course + 0.5));
    for (uint32_t i = 0; i < LOOSE; i++)
        rig_add(r, ABUT_DYNAMIC, brick, -90.0 - i, BRICK / 2);
    rig_add(r, ABUT_DYNAMIC, rig_box(r, 3, (float)BRICK / 2), 90, BRICK / 2);
    r->tick.sleep = sleep;
    r->tick.sleep_time = 0.25f;
    r->tick.sleep_speed = 1;
}

// Puts a loose brick on a wall, on the floor or in the air; flat or on an edge, plain or resisting to roll.
static void move_a_brick(rig *r, uint32_t wall_width, uint64_t seed)
{
    body *loose = &r->bodies[r->count - 2 - random_below(&seed, LOOSE)];
    const uint32_t where = random_below(&seed, 4), on_edge = random_below(&seed, 3) == 0;
    const double half_height = on_edge ? BRICK * sqrt(0.5) : BRICK / 2;
    loose->position[0] =
        where < 2 ? column_x(random_below(&seed, COLUMNS), wall_width) : -90.0 - (double)(loose->id % LOOSE);
    loose->position[1] = half_height + (where < 2 ? COURSES * BRICK : where == 2 ? 0 : 5);
    loose->surface.rolling_resistance = random_below(&seed, 4) ? 0 : 0.01f;
    rig_tilt(r, loose, on_edge ? 0.7853982f : 0);
}

// That frees whole bundles at any width, which only an updated schedule keeps.
static void lift_a_course(rig *r)
{
    for (uint32_t column = 0; column < 40; column++)
        r->bodies[(size_t)COURSES * (column + 1)].position[1] += 10;
}

// It touches more bricks than there are colours.
static void lay_the_plank(rig *r)
{
    r->bodies[r->count - 1].position[0] = 0;
    r->bodies[r->count - 1].position[1] = BRICK * (COURSES + 0.5);
}

static void restore_in_place(rig *r)
{
    size_t bytes = 0;
    uint8_t *snapshot = rig_save(r, &bytes);
    assert_ok(r, abut_restore(r->solver, snapshot, bytes));
    free(snapshot);
}

static void compare(rig *remade, rig *updated, uint32_t wall_width, bool sleep)
{
    build(remade, wall_width, sleep);
    build(updated, wall_width, sleep);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        for (uint32_t i = 0; i < 2 && tick > 0 && tick != LIFT_TICK; i++) {
            move_a_brick(remade, wall_width, 2 * tick + i);
            move_a_brick(updated, wall_width, 2 * tick + i);
        }
        if (tick == LIFT_TICK) {
            lift_a_course(remade);
            lift_a_course(updated);
        }
        if (tick == TICKS - 3) {
            lay_the_plank(remade);
            lay_the_plank(updated);
        }
        restore_in_place(remade);
        run(remade, 1);
        run(updated, 1);
        const abut_counters expected = rig_counters(remade), found = rig_counters(updated);
        assert_int_equal(rig_hash(updated), rig_hash(remade));
        assert_int_equal(found.manifolds, expected.manifolds);
        assert_int_equal(found.solved_manifolds, expected.solved_manifolds);
        assert_int_equal(found.colours, expected.colours);
        assert_int_equal(found.events, expected.events);
        assert_true(tick != LIFT_TICK || found.solver_lanes > expected.solver_lanes);
    }
    assert_int_equal(rig_hash_readings(updated), rig_hash_readings(remade));
    assert_int_equal(rig_counters(updated).awake_bodies < COURSES * COLUMNS, sleep);
    assert_true(rig_counters(updated).overflow_manifolds > 0);
}

TEST(one_island_is_updated) { compare(r, another(r, NULL), COLUMNS, false); }
TEST(groups_of_islands_are_updated_and_fall_asleep) { compare(r, another(r, NULL), 20, true); }

TEST(the_slices_of_three_workers_are_updated)
{
    pool *threads = pool_create(3);
    rig *shared =
        another(r, &(abut_options){.workers = 3, .run_tasks = pool_run_tasks, .task_user = threads});
    shared->staged = true;
    compare(r, shared, COLUMNS, false);
    pool_destroy(threads);
}

// Takes away a crate of a wall, a loose one or the ground under it, or brings one back under a new id.
static void turn_over(rig *r, uint64_t seed)
{
    const uint32_t loose = r->count - 1 - random_below(&seed, 2 * LOOSE);
    body *own =
        &r->bodies[random_below(&seed, 2) ? loose
                                          : 1 + random_below(&seed, 8) * 297 + random_below(&seed, 2)];
    own->absent = !own->absent;
    own->id += own->absent ? 0 : 100000;
}

static void compare_turnover(rig *remade, rig *updated, uint32_t wall_width, bool sleep)
{
    rig *const both[2] = {remade, updated};
    uint32_t kept_lanes = 0;
    for (size_t i = 0; i < 2; i++) {
        build(both[i], wall_width, sleep);
        both[i]->tick.sleep_time = 0.5f;
        for (uint32_t j = 0; j < LOOSE / 2; j++) {
            body *ground =
                rig_add(both[i], j % 2 ? ABUT_KINEMATIC : ABUT_STATIC, rig_box(both[i], 1, 1), 5.0 * j, 10);
            ground->velocity[0] = j % 2 ? 0.1f : 0;
            rig_crate(both[i], 5.0 * j, 11.5);
        }
    }
    updated->shuffle = sleep;
    for (uint32_t tick = 0; tick < 2 * TICKS; tick++) {
        for (size_t i = 0; i < 2; i++) {
            for (uint32_t change = 0; tick > 2 && change <= tick % 3; change++)
                turn_over(both[i], 1000 * test_seed(0) + 3 * (uint64_t)tick + change);
            if (tick == LIFT_TICK)
                lift_a_course(both[i]);
        }
        restore_in_place(remade);
        run(remade, 1);
        run(updated, 1);
        const abut_counters expected = rig_counters(remade), found = rig_counters(updated);
        assert_int_equal(rig_hash(updated), rig_hash(remade));
        assert_int_equal(found.awake_bodies, expected.awake_bodies);
        assert_int_equal(found.manifolds, expected.manifolds);
        assert_int_equal(found.solved_manifolds, expected.solved_manifolds);
        kept_lanes += found.solver_lanes > expected.solver_lanes;
    }
    assert_int_equal(rig_hash_readings(updated), rig_hash_readings(remade));
    assert_true(kept_lanes > 0);
}

TEST(bodies_come_and_go_in_one_island) { compare_turnover(r, another(r, NULL), COLUMNS, false); }
TEST(bodies_come_and_go_in_groups_that_fall_asleep) { compare_turnover(r, another(r, NULL), 20, true); }

TEST(bodies_come_and_go_in_the_slices_of_three_workers)
{
    pool *threads = pool_create(3);
    compare_turnover(
        r, another(r, &(abut_options){.workers = 3, .run_tasks = pool_run_tasks, .task_user = threads}),
        COLUMNS, false);
    pool_destroy(threads);
}
