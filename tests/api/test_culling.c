// The pairs of fast bodies that cannot meet get no contacts, which a caller must not be able to tell.
#include "check.h"
#include "world/random.h"

#define FLIGHT 90.0f // m/s

// Submits every pair of the rig's bodies, however far apart, and takes the tick through abut_collide.
static void collide_all(rig *r)
{
    assert_ok(r, rig_begin(r));
    for (const body *a = r->bodies; a < r->bodies + r->count; a++)
        for (const body *b = a + 1; b < r->bodies + r->count; b++) {
            const abut_pairs pairs = {.size = sizeof pairs,
                                      .body_a = {&a->id, 0, ABUT_64_BIT},
                                      .body_b = {&b->id, 0, ABUT_64_BIT},
                                      .shape_a.data = &a->shape,
                                      .shape_b.data = &b->shape};
            assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
        }
    assert_ok(r, abut_collide(r->solver));
}

static void tick_all(rig *r)
{
    collide_all(r);
    conclude(r);
}

static body *add_flier(rig *r, abut_shape shape, double x, double y)
{
    body *flier = rig_add(r, ABUT_DYNAMIC, shape, x, y);
    flier->gravity_scale = 0;
    flier->velocity[0] = FLIGHT;
    return flier;
}

TEST(bodies_that_fly_together_are_reported_but_not_clipped)
{
    const abut_shape ball = rig_ball(r, 0.1f);
    for (uint32_t i = 0; i < 20; i++)
        add_flier(r, ball, 0.3 * i, 0);
    run(r, 1);
    const abut_counters counters = rig_counters(r);
    assert_true(counters.pairs > 50);
    assert_int_equal(counters.reports, counters.pairs);
    assert_int_equal(counters.clipped, 0);
    for (uint32_t i = 0; i < counters.pairs; i++) {
        const report culled = read_report(r, i);
        assert_int_equal(culled.id[0], r->bodies[r->pairs[i].a].id);
        assert_int_equal(culled.id[1], r->bodies[r->pairs[i].b].id);
        assert_int_equal(culled.flags, 0);
        assert_int_equal(culled.point_count, 0);
        assert_near(culled.friction, 0.6, 1e-6);
        assert_near(culled.normal_impulse, 0, 0);
    }
}

// A shot drives a small ball at a heavy one, while all three fly sideways.
TEST(a_hard_hit_revives_a_culled_pair)
{
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 20; i++) {
        rig *own = another(r, NULL);
        body *heavy = add_flier(own, rig_ball(own, 0.2f), 0, 0);
        heavy->mass = 1000;
        const body *ball = add_flier(own, rig_ball(own, 0.1f), 0, random_between(&seed, 0.4f, 0.6f));
        body *shot = add_flier(own, ball->shape, 0, random_between(&seed, 2, 4));
        shot->velocity[1] = -random_between(&seed, 100, 200);
        for (uint32_t tick = 0; tick < 4; tick++) {
            tick_all(own);
            assert_true(ball->position[1] > heavy->position[1]);
        }
        assert_true(heavy->velocity[1] < 0);
    }
}

TEST(a_culled_pair_keeps_its_edits_and_its_word)
{
    const abut_shape ball = rig_ball(r, 0.1f);
    add_flier(r, ball, 0, 0);
    add_flier(r, ball, 1, 0);
    const uint32_t word = 77;
    const float friction = 0.25f;
    collide_all(r);
    const abut_edits edits = {.size = sizeof edits, .friction.data = &friction, .word.data = &word};
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 1));
    conclude(r);
    assert_near(read_report(r, 0).friction, friction, 0);
    for (uint32_t tick = 0; tick < 3; tick++) {
        tick_all(r);
        assert_int_equal(read_report(r, 0).word, word);
        assert_near(read_report(r, 0).friction, 0.6, 1e-6);
    }
}

TEST(a_touching_pair_that_is_culled_ends_with_its_report)
{
    const abut_shape ball = rig_ball(r, 0.1f);
    add_flier(r, ball, 0, 0);
    body *other = add_flier(r, ball, 0, 0.2);
    tick_all(r);
    assert_int_equal(count_events(r, ABUT_BEGIN), 1);
    other->position[1] = 5;
    tick_all(r);
    assert_int_equal(count_events(r, ABUT_END), 1);
    assert_int_equal(read_event(r, 0).report, 0);
    tick_all(r);
    assert_int_equal(rig_counters(r).events, 0);
    assert_int_equal(rig_counters(r).clipped, 0);
}

static uint32_t read_integer(const rig *r, uint32_t index, size_t field)
{
    uint32_t value = 0;
    abut_reports reports = {.size = sizeof reports};
    *(abut_output *)((uint8_t *)&reports + field) = (abut_output){.data = &value};
    assert_ok(r, abut_read_reports(r->solver, index, &reports, 1));
    return value;
}

// Two dumbbells touch end to end over a strip of ground, a third lies far off, and a ball rests on the
// ground.
TEST(each_route_of_a_composite_pair_reports_its_own_leaves)
{
    const abut_shape ball = rig_ball(r, 0.2f), dumbbell = rig_row_of(r, ball, 2, 1, 1);
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 40, .width = 4, .cell = 0.5f}), 0, 0);
    rig_add(r, ABUT_DYNAMIC, dumbbell, 0, 3);
    rig_add(r, ABUT_DYNAMIC, dumbbell, 1.4, 3);
    add_flier(r, dumbbell, 0, 20);
    rig_add(r, ABUT_DYNAMIC, ball, 5.1, 0.2);
    tick_all(r);
    const abut_counters counters = rig_counters(r);
    uint32_t leaves = 0, touching = 0;
    for (uint32_t pair = 0; pair < counters.pairs; pair++) {
        const report own = read_report(r, pair);
        const uint32_t first = read_integer(r, pair, offsetof(abut_reports, first_leaf_report)),
                       count = read_integer(r, pair, offsetof(abut_reports, leaf_report_count));
        assert_true(own.flags & ABUT_CONTACT_COMPOSITE && !(own.flags & ABUT_CONTACT_IGNORED));
        if (own.id[0] == r->bodies[3].id || own.id[1] == r->bodies[3].id)
            assert_int_equal(count, 0);
        for (uint32_t leaf = first; leaf < first + count; leaf++) {
            assert_int_equal(read_integer(r, leaf, offsetof(abut_reports, pair)), pair);
            assert_memory_equal(read_report(r, leaf).id, own.id, sizeof own.id);
        }
        leaves += count;
        touching += (own.flags & ABUT_CONTACT_TOUCHING) != 0;
    }
    assert_int_equal(counters.reports, counters.pairs + leaves);
    assert_int_equal(touching, 2);
}

// Bouncy bodies of which some are compounds, all on their way to one place.
static void build_swarm(rig *r, uint64_t seed)
{
    const abut_shape shapes[] = {rig_ball(r, 0.3f), rig_box(r, 0.3f, 0.2f),
                                 rig_row_of(r, rig_ball(r, 0.2f), 2, 1, 0.3f)};
    for (uint32_t column = 0; column < 12; column++)
        for (uint32_t row = 0; row < 12; row++) {
            body *flier = add_flier(r, shapes[random_below(&seed, 3)], column, row);
            flier->velocity[0] += 20 - 4.0f * (float)column + random_between(&seed, -9, 9);
            flier->velocity[1] = 20 - 4.0f * (float)row + random_between(&seed, -9, 9);
            flier->surface.restitution = 0.5f;
        }
}

static void give_words(rig *r)
{
    const uint32_t word = 1;
    const abut_edits edits = {.size = sizeof edits, .word = {&word, 0, ABUT_SHARED}};
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, rig_counters(r).pairs));
}

TEST(a_swarm_has_the_same_bits_in_any_order_with_words_and_after_a_restore)
{
    rig *shuffled = another(r, NULL), *worded = another(r, NULL), *restored = another(r, NULL);
    rig *const all[] = {r, shuffled, worded, restored};
    shuffled->shuffle = 5;
    worded->edit = give_words;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        build_swarm(all[i], 3);
    uint32_t pairs = 0, clipped = 0, manifolds = 0;
    for (uint32_t tick = 0; tick < 30; tick++) {
        for (size_t i = 0; i < COUNT_OF(all); i++) {
            run(all[i], 1);
            assert_int_equal(rig_hash(all[i]), rig_hash(r));
        }
        assert_int_equal(rig_hash_readings(shuffled), rig_hash_readings(r));
        size_t bytes = 0;
        uint8_t *snapshot = rig_save(shuffled, &bytes);
        assert_ok(restored, abut_restore(restored->solver, snapshot, bytes));
        free(snapshot);
        pairs += rig_counters(r).pairs;
        clipped += rig_counters(r).clipped;
        manifolds += rig_counters(r).manifolds;
    }
    assert_true(manifolds > 500 && clipped < pairs / 2);
}
