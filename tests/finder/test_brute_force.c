// The finder's pairs, against a comparison of the bounds of every two bodies.
#include "finding.h"

#include <string.h>

enum {
    BODIES = 240,
    SHAPES = 12,
    EXCLUDED = 300,
    TICKS = 40
};

// Bounds that are nearer than this to touching may go either way.
static const double DOUBT = 2e-3;

typedef struct crowd {
    finding f;
    uint64_t seed;
    double middle, width;
    abut_shape shapes[SHAPES];
    bool exact; // the finder's bounds of these shapes are those of abut_compute_bounds
    bool changed[BODIES];
    named_pair excluded[EXCLUDED];
} crowd;

static void scatter(crowd *all, body *b)
{
    const rig *r = all->f.rig;
    b->type = (const uint32_t[]){ABUT_STATIC, ABUT_KINEMATIC, ABUT_DYNAMIC,
                                 ABUT_DYNAMIC}[random_below(&all->seed, 4)];
    b->shape = all->shapes[random_below(&all->seed, SHAPES)];
    turn_at_random(r, b, &all->seed);
    for (uint32_t axis = 0; axis < r->axes; axis++) {
        b->position[axis] = all->middle + all->width * random_between(&all->seed, -0.5f, 0.5f);
        b->velocity[axis] = random_between(&all->seed, -1, 1);
        b->centre[axis] = random_between(&all->seed, -0.1f, 0.1f);
    }
    b->spin[2] = random_between(&all->seed, -0.2f, 0.2f);
}

static void choose_filter(crowd *all, abut_surface *surface)
{
    surface->category = UINT64_C(1) << 20 * random_below(&all->seed, 4);
    surface->mask = random_below(&all->seed, 4) ? UINT64_MAX : ~(UINT64_C(1) << 40);
    surface->group = random_below(&all->seed, 4) ? 0 : (int32_t)random_below(&all->seed, 3) - 1;
    surface->sensor = random_below(&all->seed, 12) == 0;
}

static void choose_excluded(crowd *all)
{
    for (named_pair *pair = all->excluded; pair < all->excluded + EXCLUDED; pair++) {
        pair->a = all->f.rig->bodies[random_below(&all->seed, 30)].id;
        pair->b = all->f.rig->bodies[random_below(&all->seed, BODIES)].id;
    }
}

static void gather(crowd *all)
{
    rig *r = all->f.rig;
    for (uint32_t i = 0; i < SHAPES; i++) {
        const float size = i == 0 ? 4 : random_between(&all->seed, 0.2f, 0.8f);
        all->shapes[i] = i % 2 ? rig_ball(r, size) : rig_box(r, size, 0.3f);
        if (!all->exact && i % 3 == 2)
            all->shapes[i] = rig_row_of(r, all->shapes[i], 3, 2, size);
    }
    for (uint32_t i = 0; i < BODIES; i++) {
        body *b = rig_add(r, ABUT_DYNAMIC, 0, 0, 0);
        b->id = random_bits(&all->seed);
        scatter(all, b);
        choose_filter(all, &b->surface);
        all->changed[i] = true;
    }
    choose_excluded(all);
    all->f.excluded = all->excluded;
    all->f.excluded_count = EXCLUDED;
}

// Bodies drift, jump, go, and come back under new ids. Some ticks change few of them, and some change most.
static void stir(crowd *all, uint32_t tick)
{
    rig *r = all->f.rig;
    for (uint32_t i = 0; i < BODIES; i++) {
        body *b = &r->bodies[i];
        const uint32_t luck = random_below(&all->seed, tick % 10 == 9 ? 5 : 200);
        all->changed[i] = luck == 0 || (luck == 1 && b->absent);
        if (luck == 0)
            scatter(all, b);
        if (luck == 1) {
            b->absent = !b->absent;
            b->id = random_bits(&all->seed);
        }
        // The edit of a body at rest would submit its filtered pairs too, for a tick.
        if (luck == 2 && b->type == ABUT_DYNAMIC && tick % 2)
            choose_filter(all, &b->surface);
        for (uint32_t axis = 0; axis < r->axes && b->type != ABUT_STATIC; axis++)
            b->position[axis] += 3 * DT * b->velocity[axis];
    }
    if (tick % 7 == 6)
        choose_excluded(all);
    all->f.flags = tick % 7 == 3 ? ABUT_FIND_SAME_EXCLUDED : 0U;
    r->tick.dt = tick % 12 < 6 ? 1 / 60.0f : 1 / 120.0f;
}

static double gap_between(const rig *r, const body *a, const body *b)
{
    double gap = -INFINITY;
    for (uint32_t axis = 0; axis < r->axes; axis++)
        gap = fmax(gap, fmax(a->lower[axis] - b->upper[axis], b->lower[axis] - a->upper[axis]));
    return gap;
}

static bool is_wanted(const crowd *all, const body *a, const body *b)
{
    const body *first = all->f.rig->bodies;
    for (const named_pair *pair = all->excluded; pair < all->excluded + EXCLUDED; pair++)
        if ((pair->a == a->id && pair->b == b->id) || (pair->a == b->id && pair->b == a->id))
            return false;
    if (a->type == ABUT_STATIC && b->type == ABUT_STATIC && !all->changed[a - first] &&
        !all->changed[b - first])
        return false;
    return a->type == ABUT_DYNAMIC || b->type == ABUT_DYNAMIC || a->surface.sensor || b->surface.sensor;
}

static bool is_filtered(const abut_surface *a, const abut_surface *b)
{
    if (a->group && a->group == b->group)
        return a->group < 0;
    return !(a->category & b->mask) || !(b->category & a->mask);
}

static int compare_pairs(const void *left, const void *right)
{
    const named_pair *one = left, *other = right;
    if (one->a != other->a)
        return one->a < other->a ? -1 : 1;
    return (one->b > other->b) - (one->b < other->b);
}

// Gives how many pairs there are.
static uint32_t compare_with_every_pair(const crowd *all)
{
    const rig *r = all->f.rig;
    const uint32_t count = all->f.counters.pairs;
    named_pair *pairs = read_pairs(r);
    assert_int_equal(count, rig_counters(r).pairs);
    assert_int_equal(all->f.counters.deflected, 0);
    for (uint32_t i = 0; i < count; i++)
        assert_true(pairs[i].a < pairs[i].b && (i == 0 || compare_pairs(&pairs[i - 1], &pairs[i]) < 0));

    uint32_t seen = 0;
    for (body *a = r->bodies; a < r->bodies + r->count; a++)
        compute_bounds(r, a);
    for (const body *a = r->bodies; a < r->bodies + r->count; a++)
        for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
            if (a->absent || b->absent || a->id >= b->id)
                continue;
            const bool found =
                bsearch(&(named_pair){a->id, b->id}, pairs, count, sizeof *pairs, compare_pairs);
            const double gap = gap_between(r, a, b);
            if (!found && gap > -DOUBT)
                continue;
            seen += found;
            assert_int_equal(found, is_wanted(all, a, b) && !is_filtered(&a->surface, &b->surface));
            assert_true(gap < DOUBT || !all->exact);
        }
    assert_int_equal(seen, count);
    free(pairs);
    return count;
}

static void play(rig *r, uint64_t seed, double middle, double width, bool exact)
{
    crowd all = {{r, 0, NULL, 0, {0}}, seed_from(seed), middle, width, .exact = exact};
    gather(&all);
    uint32_t pairs = 0;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        r->shuffle = tick % 4 == 3 ? all.seed : 0;
        assert_ok(r, give_bodies(r));
        assert_ok(r, find_pairs(&all.f));
        assert_ok(r, abut_solve(r->solver));
        pairs += compare_with_every_pair(&all);
        stir(&all, tick);
    }
    assert_true(pairs > TICKS * BODIES / 4);
}

TEST(it_finds_the_pairs_whose_bounds_overlap_and_no_others_on_every_back_end)
{
    for (uint32_t backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++)
        if (abut_backend_lanes(backend))
            play(another(r, &(abut_options){.backend = backend}), backend, 0, r->axes == 2 ? 24 : 11, true);
}

TEST(it_is_as_exact_a_million_kilometres_from_the_origin) { play(r, 10, 1e9, r->axes == 2 ? 24 : 11, true); }

TEST(it_misses_no_pair_of_compounds) { play(r, 20, 0, r->axes == 2 ? 30 : 14, false); }

// Sensors are never deflected, so their pairs follow from their paths alone.
TEST(fast_balls_are_paired_if_they_meet_and_not_if_they_fly_side_by_side)
{
    finding f = {.rig = r};
    uint64_t seed = seed_from(30);
    const abut_shape ball = rig_ball(r, 0.3f);
    uint32_t met = 0, spared = 0;
    r->tick.gravity[1] = 0;
    for (uint32_t i = 0; i < BODIES; i++) {
        body *b = rig_add(r, ABUT_DYNAMIC, ball, 0, 0);
        b->surface.sensor = 1;
        for (uint32_t axis = 0; axis < r->axes; axis++)
            b->position[axis] = random_between(&seed, 0, r->axes == 2 ? 20 : 8);
    }
    for (uint32_t tick = 0; tick < 12; tick++) {
        for (body *b = r->bodies; b < r->bodies + r->count; b++) {
            const float speed = random_below(&seed, 3) ? 1 : 40;
            for (uint32_t axis = 0; axis < r->axes; axis++)
                b->velocity[axis] = speed * random_between(&seed, 0.5f, 1);
            compute_bounds(r, b);
        }
        assert_ok(r, give_bodies(r));
        assert_ok(r, find_pairs(&f));
        assert_ok(r, abut_solve(r->solver));
        named_pair *pairs = read_pairs(r);
        for (const body *a = r->bodies; a < r->bodies + r->count; a++)
            for (const body *b = a + 1; b < r->bodies + r->count; b++) {
                const vector offset = minus(from_doubles(b->position), from_doubles(a->position)),
                             velocity = minus(from_floats(b->velocity), from_floats(a->velocity));
                double nearest = length(offset);
                for (uint32_t i = 1; i <= 50 && nearest < 3; i++)
                    nearest = fmin(nearest, length(plus(offset, times(1.25 * DT * i / 50, velocity))));
                const bool found = bsearch(&(named_pair){a->id, b->id}, pairs, f.counters.pairs,
                                           sizeof *pairs, compare_pairs),
                           fast = fmax(a->velocity[0], b->velocity[0]) > 1;
                assert_true(found || nearest > 0.6);
                assert_true(!found || !fast || nearest < 0.65);
                met += fast && found;
                spared += !found && gap_between(r, a, b) < 0;
            }
        free(pairs);
        assert_ok(r, rig_collect(r));
    }
    assert_true(met > 100 && spared > 100);
}

// Floats cannot tell the bodies of the far heap apart, so its loose boxes all overlap.
TEST(two_heaps_that_are_far_apart_each_get_their_own_pairs)
{
    enum {
        ROW = 1300
    };
    finding f = {.rig = r};
    const abut_shape ball = rig_ball(r, 0.5f);
    r->tick.gravity[1] = 0;
    for (uint32_t i = 0; i < 2 * ROW; i++)
        rig_add(r, ABUT_DYNAMIC, ball, (i < ROW ? 0 : 1e11) + i, 0);
    for (uint32_t tick = 0; tick < 3; tick++) {
        run_found(&f, 1);
        assert_int_equal(f.counters.pairs, 2 * (ROW - 1));
        assert_int_equal(f.counters.candidates, f.counters.pairs);
    }
}
