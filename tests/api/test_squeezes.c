// Bodies under loads of many times their weight: they stay in front of a one-sided surface, and are not
// thrown when the load is taken away.
#include "check.h"

static void add_ground(rig *r, float cell)
{
    if (cell == 0)
        rig_floor(r);
    else
        rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 20, .width = 20, .cell = cell}), 0.013, 0);
}

static body *add_block(rig *r, abut_body_type type, float half_width, float half_height, double y, float mass)
{
    body *b = rig_add(r, type, rig_box(r, half_width, half_height), 0, y);
    b->mass = mass;
    for (uint32_t i = 0; i < 3; i++)
        b->inertia[i] =
            mass *
            (half_width * half_width + (i == 1 ? half_width * half_width : half_height * half_height)) / 3;
    return b;
}

static double highest(rig *r, const body *b, uint32_t ticks)
{
    double most = b->position[1];
    for (uint32_t tick = 0; tick < ticks; tick++) {
        run(r, 1);
        most = fmax(most, b->position[1]);
    }
    return most;
}

typedef enum release {
    WITHDRAWN_SLOWLY,
    WITHDRAWN,
    WITHDRAWN_FAST,
    REMOVED,
    TELEPORTED,
    FORGOTTEN,
    RELEASES
} release;

TEST(crates_stay_down_when_a_press_lets_go)
{
    static const float speeds[RELEASES] = {0.6f, 2, 10};
    for (uint32_t variant = 0; variant < 16 * RELEASES; variant++) {
        const release how = variant / 16;
        const uint32_t crates = variant & 1 ? 3 : 1;
        rig *own = rig_create(r->axes, NULL, 8);
        own->tick.soft_stacks = variant >> 3 & 1;
        add_ground(own, variant & 2 ? 0.2f : 0);
        const body *top = NULL;
        for (uint32_t i = 0; i < crates; i++)
            top = add_block(own, ABUT_DYNAMIC, 0.25f, 0.25f, 0.25 + 0.5 * i, 1);
        body *press = add_block(own, ABUT_KINEMATIC, 1, 0.5f, 0.5 + 0.5 * crates, 1);
        press->velocity[1] = variant & 4 ? -0.1f : -0.02f;
        run(own, 60);
        press->velocity[1] = 0;
        run(own, 30);
        // Rigid crates do not give way, so the press sinks into the top one.
        assert_true(own->tick.soft_stacks ? top->position[1] < 0.5 * crates - 0.251
                                          : press->position[1] < top->position[1] + 0.749);
        press->velocity[1] = speeds[how];
        press->absent = how == REMOVED;
        press->position[1] += how >= TELEPORTED ? 10 : 0;
        if (how == FORGOTTEN)
            assert_ok(own, abut_forget(own->solver, press->id));
        assert_near(highest(own, top, 60), 0.5 * crates - 0.25, 0.01);
        rig_destroy(own);
    }
}

TEST(a_light_crate_stays_down_when_a_heavy_body_jumps_off)
{
    for (uint32_t variant = 0; variant < 8; variant++) {
        rig *own = rig_create(r->axes, NULL, 8);
        add_ground(own, 0);
        const body *crate = add_block(own, ABUT_DYNAMIC, 0.25f, 0.25f, 0.25, variant & 1 ? 0.2f : 1);
        body *player = add_block(own, ABUT_DYNAMIC, 0.2f, 0.9f, 1.4, 80);
        player->locks = ABUT_LOCK_ROTATION;
        run(own, 120);
        player->velocity[1] = (float)(2 + (variant & 6));
        assert_near(highest(own, crate, 20), 0.25, 0.01);
        rig_destroy(own);
    }
}

TEST(a_small_item_that_is_trodden_into_a_one_sided_floor_comes_back)
{
    static const float halves[] = {0.01f, 0.03f, 0.05f}, drops[] = {0.3f, 1, 3};
    uint32_t sunk = 0;
    for (uint32_t variant = 0; variant < 36; variant++) {
        const float half = halves[variant / 4 % 3];
        rig *own = rig_create(r->axes, NULL, 8);
        own->tick.soft_stacks = 1; // or the item would bear the player
        add_ground(own, variant & 1 ? 0.2f : 5);
        const body *item = add_block(own, ABUT_DYNAMIC, 0.15f, half, half, variant & 2 ? 0.1f : 0.5f);
        body *player = add_block(own, ABUT_DYNAMIC, 0.3f, 0.5f, 2 * half + 0.5 + drops[variant / 12], 80);
        player->locks = ABUT_LOCK_ROTATION;
        bool behind = false;
        for (uint32_t tick = 0; tick < 90; tick++) {
            run(own, 1);
            behind |= item->position[1] < 0;
        }
        sunk += behind;
        player->absent = true;
        run(own, 90);
        assert_near(item->position[1], half, 0.001);
        rig_destroy(own);
    }
    assert_true(sunk > 0);
}

TEST(the_underside_of_a_floor_does_not_take_an_item_that_is_trodden_in)
{
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 3, .width = 3, .cell = 5, .two_sided = true}), 0,
            0);
    const body *item = add_block(r, ABUT_DYNAMIC, 0.15f, 0.01f, 0.01, 0.1f);
    body *player = add_block(r, ABUT_DYNAMIC, 0.3f, 0.5f, 1.52, 80);
    player->locks = ABUT_LOCK_ROTATION;
    run(r, 90);
    player->absent = true;
    run(r, 90);
    assert_true(item->position[1] > 0);
}

TEST(a_body_that_falls_past_the_edge_of_a_one_sided_floor_is_let_go)
{
    rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 2, .width = 20, .cell = 1}), 0, 0);
    body *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 1.499, 0.2), *crate = rig_crate(r, -1.499, 0.2);
    ball->surface.friction = crate->surface.friction = 0;
    run(r, 60);
    assert_near(ball->position[1], 0.2 - GRAVITY / 2, 0.1);
    assert_near(crate->position[1], 0.2 - GRAVITY / 2, 0.1);
}
