// What the queries rely on: after a tick, the trees hold every body once, where it is now.
#include "finding.h"
#include "trees.h"

static void assert_held(const rig *r)
{
    uint32_t present = 0;
    for (body *b = r->bodies; b < r->bodies + r->count; b++) {
        if (b->absent)
            continue;
        rig paused = *r;
        paused.tick.dt = 0;
        compute_bounds(&paused, b);
        // Those bounds have half the margin of a contact all round.
        for (uint32_t axis = 0; axis < r->axes; axis++) {
            b->lower[axis] += 0.01001;
            b->upper[axis] -= 0.01001;
        }
        assert_int_equal(count_holders(r->solver, b->id, b->position, b->lower, b->upper), 1);
        present++;
    }
    assert_int_equal(survey_trees(r->solver).proxies, present);
}

TEST(the_trees_follow_bodies_that_are_knocked_about)
{
    finding f = {.rig = r};
    uint64_t seed = seed_from(1);
    rig_churn(r, seed, 80);
    r->tick.sleep = 1;
    r->tick.sleep_time = 0.05f;
    r->tick.sleep_speed = 1;
    for (uint32_t tick = 0; tick < 120; tick++) {
        rig_stir(r, tick);
        // The finder does not foresee this.
        r->bodies[3 + random_below(&seed, 80)].gravity_scale = tick % 4 ? 1 : -300;
        run_found(&f, 1);
        assert_held(r);
    }
}

// Adding to one end of a line is what deepens a tree that never rebalances.
TEST(the_trees_stay_shallow_as_bodies_come_and_go_one_at_a_time)
{
    enum {
        WINDOW = 400
    };
    finding f = {.rig = rig_create(r->axes, NULL, WINDOW)};
    const abut_shape ball = rig_ball(f.rig, 0.4f);
    for (uint32_t i = 0; i < WINDOW; i++)
        rig_add(f.rig, ABUT_STATIC, ball, i, 0);
    for (uint32_t i = WINDOW; i < 4 * WINDOW; i++) {
        f.rig->bodies[i % WINDOW].id += WINDOW;
        f.rig->bodies[i % WINDOW].position[0] = i;
        run_found(&f, 1);
        const tree_survey found = survey_trees(f.rig->solver);
        assert_true(found.proxies == WINDOW && found.depth <= 8 && found.nodes < WINDOW / 2);
        if (i % 100 == 0)
            assert_held(f.rig);
    }
    rig_destroy(f.rig);
}
