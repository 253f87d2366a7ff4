// The caller's tasks: any number, run in any way, give the bits of one thread.
#include "check.h"
#include "pool/pool.h"
#include "world/random.h"

#include <fenv.h>
#include <pthread.h>
#include <time.h>

enum {
    CRATES = 2100,
    TICKS = 4,
    LATE_NANOSECONDS = 300000
};

typedef enum manner {
    POOLED,
    ONE_AT_A_TIME,
    FEWER_THREADS, // two threads share all the calls
    LATE           // each on a thread of its own, which dawdles and has an odd rounding mode
} manner;

typedef struct runner {
    manner manner;
    pool *threads;
    uint32_t batches;
    abut_task_fn task;
    abut_work *work;
} runner;

static void *run_late(void *user)
{
    const runner *of = user;
    fesetround(FE_UPWARD);
    nanosleep(&(struct timespec){.tv_nsec = LATE_NANOSECONDS}, NULL);
    of->task(of->work);
    if (fegetround() != FE_UPWARD)
        abort();
    return NULL;
}

static void run_tasks(void *user, abut_task_fn task, abut_work *work, uint32_t count)
{
    runner *of = user;
    pthread_t threads[ABUT_MAX_WORKERS];
    of->batches++;
    of->task = task;
    of->work = work;
    if (of->threads)
        pool_run_tasks(of->threads, task, work, count);
    for (uint32_t i = 0; of->manner == ONE_AT_A_TIME && i < count; i++)
        task(work);
    for (uint32_t i = 0; of->manner == LATE && i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_late, of), 0);
    for (uint32_t i = 0; of->manner == LATE && i < count; i++)
        pthread_join(threads[i], NULL);
}

// Piles of three, apart; or one wall of overlapping courses, on a plank that overflows the colours.
static void build(rig *r, bool one_island)
{
    const abut_shape brick = rig_box(r, 0.1f, 0.1f), ball = rig_ball(r, 0.1f);
    rig_add(r, ABUT_STATIC, rig_box(r, 200, 1), 0, one_island ? -1.2 : -1);
    if (one_island)
        rig_add(r, ABUT_DYNAMIC, rig_box(r, 20, 0.1f), 0, -0.1)->mass = 1000;
    for (uint32_t i = 0, height = one_island ? 14 : 3; i < CRATES; i++) {
        const uint32_t column = i / height, course = i % height;
        const double x = one_island ? 0.23 * column + 0.115 * (course % 2) - 18 : 0.4 * column - 150;
        body *b = rig_add(r, ABUT_DYNAMIC, course == height - 1 ? ball : brick, x, 0.1 + 0.199 * course);
        b->surface.restitution = i % 7 ? 0 : 0.5f;
        b->velocity[1] = i % 50 == 41 ? -8 : 0;
    }
    r->tick.sleep = 1;
    r->tick.sleep_time = 0.03f;
    r->tick.sleep_speed = 0.3f;
    r->tick.reports |= ABUT_REPORT_TIMES;
}

static uint64_t hash_run(rig *r, bool one_island, bool staged)
{
    build(r, one_island);
    r->staged = staged;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        r->bodies[30].absent = tick == 2;
        run(r, 1);
        const abut_counters counters = rig_counters(r);
        if (tick == 0)
            assert_true(one_island ? counters.overflow_manifolds > 0
                                   : staged || r->axes == 2 || counters.groups > 1);
    }
    return rig_hash(r) ^ rig_hash_readings(r);
}

static void compare(const rig *r, manner manner, uint32_t least_workers, uint32_t most_workers, bool staged)
{
    for (uint32_t one_island = 0; one_island < 2; one_island++) {
        const uint64_t expected = hash_run(another(r, NULL), one_island, false);
        for (uint32_t workers = least_workers; workers <= most_workers; workers++) {
            runner of = {.manner = manner};
            if (manner == POOLED || manner == FEWER_THREADS)
                of.threads = pool_create(manner == POOLED ? workers : 2);
            const abut_options options = {.workers = workers, .run_tasks = run_tasks, .task_user = &of};
            const uint64_t hash = hash_run(another(r, &options), one_island, staged);
            pool_destroy(of.threads);
            assert_int_equal(hash, expected);
            assert_true(workers == 1 ? of.batches == 0 : of.batches >= TICKS);
        }
    }
}

TEST(one_to_eight_workers_agree) { compare(r, POOLED, 1, 8, false); }
TEST(the_stages_agree_on_threads) { compare(r, POOLED, 2, 2, true); }
TEST(tasks_may_run_inline_one_at_a_time)
{
    compare(r, ONE_AT_A_TIME, ABUT_MAX_WORKERS, ABUT_MAX_WORKERS, false);
}
TEST(there_may_be_fewer_threads_than_promised) { compare(r, FEWER_THREADS, 7, 7, false); }
TEST(tasks_may_start_late_in_any_rounding_mode) { compare(r, LATE, 3, 3, false); }

// Slices follow the rows where neighbours have near ones, and else the bodies' positions.
TEST(an_island_whose_rows_are_in_no_order_is_shared_too)
{
    runner of = {.manner = POOLED, .threads = pool_create(3)};
    rig *shuffled = another(r, &(abut_options){.workers = 3, .run_tasks = run_tasks, .task_user = &of});
    shuffled->shuffle = 7;
    const uint64_t hash = hash_run(shuffled, true, false);
    pool_destroy(of.threads);
    assert_int_equal(hash, hash_run(r, true, false));
}

TEST(large_calls_are_shared_and_their_time_is_counted)
{
    runner of = {.manner = ONE_AT_A_TIME};
    rig *large = another(r, &(abut_options){.workers = 4, .run_tasks = run_tasks, .task_user = &of});
    build(large, true);
    build(r, true);
    assert_ok(large, rig_begin(large));
    assert_int_equal(of.batches, 1);
    assert_ok(large, rig_add_pairs(large));
    assert_int_equal(of.batches, 2);
    conclude(large);
    run(r, 1);
    assert_true(rig_counters(large).shared_ms > 0 && rig_counters(r).shared_ms == 0);
}

TEST(a_small_tick_asks_for_no_tasks)
{
    runner of = {.manner = ONE_AT_A_TIME};
    rig *small = another(r, &(abut_options){.workers = 4, .run_tasks = run_tasks, .task_user = &of});
    rig_stack(small, 10);
    run(small, 2);
    assert_int_equal(of.batches, 0);
}

enum {
    LISTED = 3 * CRATES
};

// A pair of the floor and a crate, with a manifold for the world door.
typedef struct listed_pair {
    uint64_t id[2];
    uint32_t shape[2], surface[2];
    float normal[3], position[3], separation;
} listed_pair;

// Most crates, in any order and from either side. Some come twice, with the same surface or another.
static uint32_t draw_pairs(const rig *r, uint64_t *seed, listed_pair *list)
{
    uint32_t count = 0;
    for (const body *crate = r->bodies + 1; crate < r->bodies + r->count; crate++)
        for (uint32_t copies = (random_below(seed, 30) + 26) / 27; copies > 0; copies--) {
            const uint32_t side = random_below(seed, 2), at = random_below(seed, count + 1);
            listed_pair pair = {.normal = {0, side ? 1.0f : -1.0f, 0},
                                .position = {(float)crate->position[0], 0, 0},
                                .separation = (float)crate->position[1] - 0.5f};
            pair.id[side] = crate->id;
            pair.shape[side] = crate->shape;
            pair.surface[side] = random_below(seed, 400) ? random_below(seed, 2) : 2;
            pair.id[1 - side] = r->bodies->id;
            pair.shape[1 - side] = r->bodies->shape;
            list[count++] = pair;
            list[count - 1] = list[at];
            list[at] = pair;
        }
    return count;
}

static abut_status give_list(rig *r, const listed_pair *list, uint32_t count, bool manifolds)
{
    // The last resists rolling, so its contacts have extras.
    static const abut_surface surfaces[3] = {
        {1, 1, .friction = 0.6f}, {1, 1, .friction = 0.2f}, {1, 1, .rolling_resistance = 0.01f}};
    const uint32_t stride = sizeof *list;
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {list->id, stride, ABUT_64_BIT},
                              .body_b = {list->id + 1, stride, ABUT_64_BIT},
                              .shape_a = {list->shape, stride, 0},
                              .shape_b = {list->shape + 1, stride, 0},
                              .surface_a = {list->surface, stride, 0},
                              .surface_b = {list->surface + 1, stride, 0},
                              .surfaces = surfaces,
                              .surface_count = COUNT_OF(surfaces),
                              .surface_size = sizeof *surfaces};
    const abut_manifolds world = {.size = sizeof world,
                                  .points.max_points = 1,
                                  .normal = {list->normal, stride, 0},
                                  .position = {list->position, stride, 0},
                                  .separation = {&list->separation, stride, 0}};
    return manifolds ? abut_add_manifolds(r->solver, &pairs, &world, count)
                     : abut_add_pairs(r->solver, &pairs, count);
}

static uint64_t hash_shuffled_lists(rig *r)
{
    static listed_pair list[LISTED];
    uint64_t seed = test_seed(1), hash = 0;
    rig_add(r, ABUT_STATIC, rig_box(r, 3 * CRATES, 1), 0, -1);
    for (uint32_t i = 0; i < CRATES + CRATES / 10; i++)
        rig_crate(r, 2.0 * i, 0.5)->velocity[0] = 1;
    for (uint32_t tick = 0; tick < 2 * TICKS; tick++) {
        const uint32_t count = draw_pairs(r, &seed, list);
        const bool manifolds = tick % 4 >= 2;
        assert_ok(r, rig_begin(r));
        // The first mistake is the one that is told of, and the call leaves nothing behind.
        list[1000].id[1] += 50000;
        list[count - 1].id[0] += 50000;
        assert_says(r, give_list(r, list, count, manifolds), ABUT_BAD_ARGUMENT, "body_b, element 1000");
        list[1000].id[1] -= 50000;
        list[count - 1].id[0] -= 50000;
        assert_ok(r, give_list(r, list, count, manifolds));
        conclude(r);
        const abut_counters counters = rig_counters(r);
        assert_true(counters.pairs == count && counters.conflicting_pairs > 0);
        hash = hash_bytes(hash ^ rig_hash(r) ^ rig_hash_readings(r), &counters.conflicting_pairs,
                          sizeof(uint32_t));
    }
    return hash;
}

TEST(workers_agree_on_shuffled_lists_with_duplicates_and_mistakes)
{
    runner of = {.manner = POOLED, .threads = pool_create(4)};
    const uint64_t hash = hash_shuffled_lists(
        another(r, &(abut_options){.workers = 4, .run_tasks = run_tasks, .task_user = &of}));
    pool_destroy(of.threads);
    assert_int_equal(hash, hash_shuffled_lists(r));
}

typedef struct reader {
    const rig *of;
    uint64_t hash;
} reader;

// The row is out of range, so the readers also race to write the message.
static void *read_everything(void *user)
{
    reader *self = user;
    self->hash = rig_hash_readings(self->of);
    self->hash += abut_read_bodies(self->of->solver, UINT32_MAX, NULL, 1) != ABUT_BAD_ARGUMENT;
    return NULL;
}

TEST(a_finished_tick_can_be_read_from_several_threads)
{
    rig_churn(r, 1, 200);
    run(r, 20);
    pthread_t threads[3];
    reader readers[3] = {{r, 0}, {r, 0}, {r, 0}};
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_everything, &readers[i]), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(readers[i].hash, rig_hash_readings(r));
}

static void *get_all_motion(void *user)
{
    reader *self = user;
    for (const body *b = self->of->bodies; b < self->of->bodies + self->of->count; b++) {
        float velocity[3] = {0}, normal[3] = {0};
        const abut_motion_outputs motion = {
            sizeof motion, {&b->row, 0, ABUT_ROWS}, .velocity = {velocity, 0, 0}};
        const abut_reports report = {sizeof report, .normal = {normal, 0, 0}};
        self->hash += abut_get_motion(self->of->solver, &motion, 1) != ABUT_OK;
        if (b->row % 64 == 0)
            self->hash += abut_read_reports(self->of->solver, b->row / 2, &report, 1) != ABUT_OK;
        self->hash = hash_bytes(hash_bytes(self->hash, velocity, sizeof velocity), normal, sizeof normal);
    }
    return NULL;
}

static void read_from_threads(rig *r, uint32_t stage)
{
    if (stage != 6)
        return;
    pthread_t threads[3];
    reader readers[3] = {{r, 0}, {r, 0}, {r, 0}}, alone = {r, 0};
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, get_all_motion, &readers[i]), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    (void)get_all_motion(&alone);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(readers[i].hash, alone.hash);
}

TEST(motion_can_be_got_from_several_threads_between_the_stages)
{
    r = another(&(rig){.axes = r->axes, .capacity = RIG_MANY_BODIES}, NULL);
    rig *plain = another(r, NULL);
    rig_many_groups(r);
    rig_many_groups(plain);
    r->joints = read_from_threads;
    run(r, 1);
    run(plain, 1);
    assert_true(rig_counters(r).groups > 4);
    assert_int_equal(rig_hash(r), rig_hash(plain));
}
