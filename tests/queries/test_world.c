// Queries of the pair finder's world, against brute force over its bodies.
#include "judge.h"

#include <pthread.h>

enum {
    BODIES = 120,
    BODY_SURFACES = 8,
    SURFACES = BODY_SURFACES + 16, // with room for those of leaves
    QUERIES = 300,
    THREADS = 4
};

typedef struct body {
    figure figure;
    uint64_t id;
    abut_shape shape;
    uint32_t type, surface;
    float rotation[4], velocity[3];
} body;

typedef struct sieve {
    uint64_t ignored;
    uint32_t category, mask;
    int8_t group;
} sieve;

typedef struct level {
    body bodies[BODIES];
    uint32_t count;
    abut_surface surfaces[SURFACES];
    point centre;
    inquiry all[QUERIES];
    sieve sieves[QUERIES];
    abut_filter filter;
} level;

// Leaves each body's figure where the tick did.
static void run_tick(const bench *b, level *here, float dt)
{
    body *bodies = here->bodies;
    const uint32_t stride = sizeof *bodies;
    const abut_bodies in = {.size = sizeof in,
                            .id = {&bodies->id, stride, ABUT_64_BIT},
                            .type = {&bodies->type, stride, 0},
                            .position = {&bodies->figure.at.position, stride, ABUT_DOUBLE},
                            .rotation = {bodies->rotation, stride, 0},
                            .velocity = {bodies->velocity, stride, 0},
                            .shape = {&bodies->shape, stride, 0},
                            .surface = {&bodies->surface, stride, 0}};
    const abut_body_results out = {.size = sizeof out,
                                   .position = {&bodies->figure.at.position, stride, ABUT_DOUBLE},
                                   .rotation = {bodies->rotation, stride, 0}};
    const abut_search search = {.size = sizeof search,
                                .surfaces = here->surfaces,
                                .surface_count = SURFACES,
                                .surface_size = sizeof(abut_surface)};
    abut_tick tick;
    assert_ok(abut_default_tick(b->solver, &tick, sizeof tick));
    tick.dt = dt;
    assert_ok(abut_begin(b->solver, &tick));
    assert_ok(abut_add_bodies(b->solver, &in, here->count, NULL));
    assert_ok(abut_find_pairs(b->solver, &search, NULL));
    assert_ok(abut_solve(b->solver));
    assert_ok(abut_read_bodies(b->solver, 0, &out, here->count));
}

static void draw_bodies(bench *b, level *here, double spread)
{
    for (body *each = here->bodies; each < here->bodies + BODIES; each++) {
        const uint32_t index = (uint32_t)(each - here->bodies), kind = index % ANY_KINDS;
        // Some are copies of the last, in the same place, so that hits tie.
        const bool is_twin = index % 10 == 9;
        each->figure = is_twin ? each[-1].figure : (figure){draw_kind(b, kind), draw_pose(b, spread)};
        each->figure.at.position = plus(each->figure.at.position, times(!is_twin, here->centre));
        each->id = (uint64_t)draw_below(b, 1000) << 40 | index;
        each->shape = each->figure.model->shape;
        each->type = index % 10 >= 8     ? ABUT_STATIC
                     : kind < SOLE_KINDS ? draw_below(b, 3)
                                         : 1 + draw_below(b, 2);
        each->surface = draw_below(b, BODY_SURFACES);
        rotation_floats(b, each->figure.at.rotation, each->rotation);
        for (uint32_t i = 0; i < b->axes; i++)
            each->velocity[i] = (float)draw(b, -20, 20);
    }
}

// Its bodies have moved for a few ticks, and some have gone.
static level *draw_level(bench *b, double away, bool has_shapes)
{
    const double spread = b->axes == 2 ? 25 : 8;
    level *here = test_calloc(1, sizeof *here);
    here->centre = draw_point(b, away);
    for (abut_surface *each = here->surfaces; each < here->surfaces + SURFACES; each++) {
        assert_ok(abut_default_surface(b->solver, each, sizeof *each));
        each->category = 1U << draw_below(b, 4);
        each->mask = 15 & ~(1U << draw_below(b, 8));
        each->group = (int32_t)draw_below(b, 5) - 2;
        each->sensor = draw_below(b, 8) == 0;
    }
    draw_bodies(b, here, spread);
    for (here->count = BODIES; here->count > BODIES - 6; here->count--)
        run_tick(b, here, 1 / 60.0f);
    here->count++;
    for (uint32_t i = 0; i < QUERIES; i++) {
        const body *near = &here->bodies[draw_below(b, BODIES)];
        inquiry *each = &here->all[i];
        each->probe = (figure){has_shapes && i % 8 ? here->bodies[draw_below(b, BODIES)].figure.model : NULL,
                               draw_pose(b, 4)};
        each->path = mix(draw_point(b, 1), -draw(b, 0.5, 2), each->probe.at.position);
        each->probe.at.position = plus(each->probe.at.position, near->figure.at.position);
        each->margin = has_shapes && i % 3 == 0 ? draw(b, 0, 1) : 0;
        here->sieves[i].ignored = i % 4 ? UINT64_MAX : near->id;
        here->sieves[i].category = 1U << draw_below(b, 4);
        here->sieves[i].mask = 15 & ~(1U << draw_below(b, 8));
        here->sieves[i].group = (int8_t)((int)draw_below(b, 5) - 2);
    }
    const sieve *first = here->sieves;
    here->filter = (abut_filter){sizeof(abut_filter),
                                 away > 0,
                                 {&first->category, sizeof *first, 0},
                                 {&first->mask, sizeof *first, 0},
                                 {&first->group, sizeof *first, ABUT_8_BIT},
                                 {&first->ignored, sizeof *first, ABUT_64_BIT}};
    return here;
}

// A bit for each of a body's leaf surfaces that query i may find.
static uint64_t open_surfaces(const level *here, uint32_t i, const body *met)
{
    const sieve *own = &here->sieves[i];
    uint64_t bits = 0;
    for (uint32_t leaf = 0; met->id != own->ignored && met->surface + leaf < SURFACES; leaf++) {
        const abut_surface *theirs = &here->surfaces[met->surface + leaf];
        const bool by_masks = (own->mask & theirs->category) && (own->category & theirs->mask);
        const bool passes = own->group && own->group == theirs->group ? own->group > 0 : by_masks;
        bits |= (uint64_t)(passes && (here->filter.sensors || !theirs->sensor)) << leaf;
    }
    return bits;
}

static const body *body_with(const level *here, uint64_t id)
{
    assert_in_range((uint32_t)id, 0, here->count - 1);
    assert_int_equal(here->bodies[(uint32_t)id].id, id);
    return &here->bodies[(uint32_t)id];
}

static void judge_level(const bench *b, const level *here, uint32_t flags)
{
    uint32_t results[3] = {0};
    for (uint32_t i = 0; i < QUERIES; i++) {
        inquiry asked = here->all[i];
        results[asked.hit.result]++;
        if (asked.hit.result != ABUT_MISSED) {
            const body *met = body_with(here, asked.hit.id);
            asked.target = met->figure;
            asked.hit.surface -= met->surface;
            assert_true(open_surfaces(here, i, met) >> asked.hit.surface & 1);
            const uint32_t place = (uint32_t)met->id % 10;
            const body *twin = place == 9 ? met - 1 : met + 1;
            if (place >= 8 && twin < here->bodies + here->count && twin->id < met->id)
                assert_false(open_surfaces(here, i, twin) >> asked.hit.surface & 1);
        }
        judge_hit(b, &asked);
        for (const body *each = here->bodies; each < here->bodies + here->count; each++)
            if (norm(minus(each->figure.at.position, asked.probe.at.position)) < norm(asked.path) + 20)
                judge_way(b, &asked, &each->figure, open_surfaces(here, i, each), flags);
    }
    assert_true(results[ABUT_MISSED] > 0 && results[ABUT_STRUCK] > QUERIES / 10);
}

static abut_status cast_in(const bench *b, const level *here, inquiry *all, uint32_t flags)
{
    const abut_casts casts = casts_of(b, all, QUERIES, flags);
    const abut_hits hits = hits_of(all);
    return abut_cast_shapes_in_world(b->solver, &casts, &here->filter, &hits, QUERIES);
}

static void rays_hit_the_nearest_body_that_passes_the_filter(void **state)
{
    bench *b = *state;
    for (uint32_t trial = 0; trial < 4; trial++) {
        level *here = draw_level(b, trial / 2 ? 1e9 : 0, false);
        const abut_rays rays = rays_of(here->all, trial % 2);
        const abut_hits hits = hits_of(here->all);
        assert_ok(abut_cast_rays_in_world(b->solver, &rays, &here->filter, &hits, QUERIES));
        judge_level(b, here, trial % 2);
        test_free(here);
    }
}

static void casts_hit_the_nearest_body_that_passes_the_filter(void **state)
{
    bench *b = *state;
    for (uint32_t trial = 0; trial < 2; trial++) {
        level *here = draw_level(b, trial ? 1e9 : 0, true);
        assert_ok(cast_in(b, here, here->all, trial));
        judge_level(b, here, trial);
        test_free(here);
    }
}

static uint32_t list_overlaps(const bench *b, level *here, abut_overlap *list, uint32_t capacity)
{
    const abut_casts casts = casts_of(b, here->all, QUERIES, 0);
    const abut_regions regions = {sizeof regions, casts.shape, casts.position, casts.rotation, casts.margin};
    uint32_t found = 0;
    assert_ok(abut_find_overlaps(b->solver, &regions, &here->filter, QUERIES, list, sizeof *list, capacity,
                                 &found));
    return found;
}

static void overlaps_are_those_of_brute_force_in_order(void **state)
{
    bench *b = *state;
    level *here = draw_level(b, 1e6, true);
    here->all[0].margin = 1000;
    const uint32_t count = list_overlaps(b, here, NULL, 0);
    abut_overlap *list = test_calloc(2 * (size_t)count + 1, sizeof *list), *part = list + count;
    assert_true(count > QUERIES / 4);
    assert_int_equal(list_overlaps(b, here, list, count), count);
    const abut_overlap *next = list;
    for (uint32_t i = 0; i < QUERIES; i++) {
        const inquiry *asked = &here->all[i];
        bool listed[BODIES] = {false};
        for (const abut_overlap *first = next; next < list + count && next->region == i; next++) {
            const body *met = body_with(here, next->id);
            const model leaf = {0, 1, &met->figure.model->pieces[next->part]},
                        earlier = {0, next->part, met->figure.model->pieces};
            const uint64_t surfaces = open_surfaces(here, i, met);
            assert_true(next == first || next[-1].id < next->id);
            assert_int_equal(next->surface, met->surface + leaf.pieces->surface);
            assert_true(least_distance(&(figure){&leaf, met->figure.at}, &asked->probe, surfaces, false) <
                        asked->margin + ALLOWED);
            assert_true(least_distance(&(figure){&earlier, met->figure.at}, &asked->probe, surfaces, true) >
                        fmax(asked->margin - ALLOWED, 1e-6));
            listed[met - here->bodies] = true;
        }
        for (const body *each = here->bodies; each < here->bodies + here->count; each++)
            if (!listed[each - here->bodies] &&
                norm(minus(each->figure.at.position, asked->probe.at.position)) < asked->margin + 20)
                assert_true(least_distance(&each->figure, &asked->probe, open_surfaces(here, i, each), true) >
                            fmax(asked->margin - ALLOWED, 1e-6));
    }
    assert_ptr_equal(next, list + count);
    for (uint32_t capacity = 1; capacity < count; capacity = 3 * capacity + 1) {
        assert_int_equal(list_overlaps(b, here, part, capacity), count);
        assert_memory_equal(part, list, capacity * sizeof *list);
        assert_int_equal(part[capacity].id, 0);
    }
    test_free(list);
    test_free(here);
}

static void hits_do_not_depend_on_the_history_of_the_trees(void **state)
{
    bench *b = *state;
    level *here = draw_level(b, 100, true);
    inquiry *again = memcpy(test_malloc(sizeof here->all), here->all, sizeof here->all);
    assert_ok(cast_in(b, here, here->all, ABUT_SKIP_INITIAL_OVERLAP));
    assert_ok(abut_clear(b->solver));
    for (uint32_t i = 0; i < here->count / 2; i++) {
        const body first = here->bodies[i];
        here->bodies[i] = here->bodies[here->count - 1 - i];
        here->bodies[here->count - 1 - i] = first;
    }
    run_tick(b, here, 0);
    assert_ok(cast_in(b, here, again, ABUT_SKIP_INITIAL_OVERLAP));
    assert_memory_equal(again, here->all, sizeof here->all);
    test_free(again);
    test_free(here);
}

typedef struct job {
    const bench *b;
    const level *here;
    inquiry all[QUERIES];
    abut_status good, bad;
} job;

static void *run_job(void *user)
{
    job *own = user;
    own->bad = abut_cast_rays_in_world(own->b->solver, NULL, NULL, NULL, 1);
    own->good = cast_in(own->b, own->here, own->all, 0);
    return NULL;
}

static void threads_may_query_at_once_and_nothing_is_allocated(void **state)
{
    bench *b = *state;
    level *here = draw_level(b, 0, true);
    job *jobs = test_calloc(THREADS, sizeof *jobs);
    pthread_t threads[THREADS];
    const uint32_t calls = b->book.calls;
    for (uint32_t i = 0; i < THREADS; i++) {
        jobs[i].b = b;
        jobs[i].here = here;
        memcpy(jobs[i].all, here->all, sizeof here->all);
        assert_int_equal(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
    }
    const abut_status status = cast_in(b, here, here->all, 0);
    for (uint32_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (uint32_t i = 0; i < THREADS; i++) {
        assert_true(status == ABUT_OK && jobs[i].good == ABUT_OK && jobs[i].bad == ABUT_BAD_ARGUMENT);
        assert_memory_equal(jobs[i].all, here->all, sizeof here->all);
    }
    assert_string_equal(abut_error(b->solver), "abut_rays is null");
    assert_int_equal(b->book.calls, calls);
    test_free(jobs);
    test_free(here);
}

static void only_bodies_that_are_there_are_found(void **state)
{
    bench *b = *state;
    const abut_shape ball = make_ball(b, (point){0, 0, 0}, 1)->shape;
    const abut_bodies in = {.size = sizeof in, .shape.data = &ball};
    const abut_regions origin = {.size = sizeof origin};
    const abut_filter bad = {.size = sizeof bad, .sensors = 2};
    uint32_t found = 9;
    assert_ok(abut_find_overlaps(b->solver, &origin, NULL, 1, NULL, sizeof(abut_overlap), 0, &found));
    assert_int_equal(found, 0);
    assert_ok(abut_begin(b->solver, NULL));
    assert_ok(abut_add_bodies(b->solver, &in, 1, NULL));
    assert_ok(abut_find_pairs(b->solver, NULL, NULL));
    assert_ok(abut_find_overlaps(b->solver, &origin, NULL, 1, NULL, sizeof(abut_overlap), 0, &found));
    assert_int_equal(found, 1);
    assert_ok(abut_solve(b->solver));

    assert_int_equal(abut_find_overlaps(b->solver, &origin, &bad, 1, NULL, sizeof(abut_overlap), 0, &found),
                     ABUT_BAD_ARGUMENT);
    assert_int_equal(abut_find_overlaps(b->solver, &origin, NULL, 1, NULL, sizeof(abut_overlap), 1, &found),
                     ABUT_BAD_ARGUMENT);
    assert_int_equal(abut_find_overlaps(b->solver, &origin, NULL, 1, NULL, 8, 0, &found), ABUT_BAD_ARGUMENT);
    assert_int_equal(abut_find_overlaps(b->solver, &origin, NULL, 1, NULL, sizeof(abut_overlap), 0, NULL),
                     ABUT_BAD_ARGUMENT);
    assert_ok(abut_destroy_shape(b->solver, ball));
    assert_ok(abut_find_overlaps(b->solver, &origin, NULL, 1, NULL, sizeof(abut_overlap), 0, &found));
    assert_int_equal(found, 0);
}

static abut_status count_at_origin(const bench *b, uint32_t *found)
{
    const abut_regions origin = {.size = sizeof origin};
    return abut_find_overlaps(b->solver, &origin, NULL, 1, NULL, sizeof(abut_overlap), 0, found);
}

static void tick_with_ball(const bench *b, abut_shape ball, float x)
{
    const abut_bodies in = {.size = sizeof in, .position.data = (const float[3]){x}, .shape.data = &ball};
    assert_ok(abut_begin(b->solver, NULL));
    assert_ok(abut_add_bodies(b->solver, &in, 1, NULL));
    assert_ok(abut_find_pairs(b->solver, NULL, NULL));
    assert_ok(abut_solve(b->solver));
}

static void an_abandoned_world_gives_no_answers(void **state)
{
    bench *b = *state;
    const abut_shape ball = make_ball(b, (point){0, 0, 0}, 1)->shape;
    uint8_t snapshot[4096];
    size_t bytes = 0;
    uint32_t found = 0;
    tick_with_ball(b, ball, 5);
    assert_ok(abut_save(b->solver, snapshot, sizeof snapshot, &bytes));
    assert_ok(abut_save_checkpoint(b->solver, 1, 1));
    for (uint32_t way = 0; way < 3; way++) {
        tick_with_ball(b, ball, 0);
        assert_ok(abut_trim(b->solver));
        assert_ok(count_at_origin(b, &found));
        assert_int_equal(found, 1);
        assert_ok(way == 0   ? abut_restore_checkpoint(b->solver, 1)
                  : way == 1 ? abut_restore(b->solver, snapshot, bytes)
                             : abut_clear(b->solver));
        assert_int_equal(count_at_origin(b, &found), way < 2 ? ABUT_BAD_ORDER : ABUT_OK);
    }
    assert_int_equal(found, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOTH(rays_hit_the_nearest_body_that_passes_the_filter),
        IN_BOTH(casts_hit_the_nearest_body_that_passes_the_filter),
        IN_BOTH(overlaps_are_those_of_brute_force_in_order),
        IN_BOTH(hits_do_not_depend_on_the_history_of_the_trees),
        IN_BOTH(threads_may_query_at_once_and_nothing_is_allocated),
        IN_BOTH(only_bodies_that_are_there_are_found),
        IN_BOTH(an_abandoned_world_gives_no_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
