// A character that knows when it stands, and what it meets in a platformer: a one-way ledge, a moving
// platform, a conveyor and a coin.
#include "engine.h"

enum { // rows, in the order that the bodies are added
    HERO,
    FLOOR,
    LEDGE,
    PLATFORM,
    CONVEYOR,
    COIN
};

enum {
    PLAIN_SURFACE,
    BELT_SURFACE,
    SENSOR_SURFACE
};

#define HALF_HEIGHT 0.9f    // m
#define LEVEL_COSINE 0.7f   // of the steepest slope that the hero stands on
#define LANDING_DEPTH 0.01f // m; feet that are deeper in the ledge have not cleared it yet

static engine world;
static body *const hero = &world.bodies[HERO];
static abut_body_contact ground;
static uint32_t standing, coins;

// The ledge is solid only from above. The pair's `word` (user data) remembers that the hero is on the way
// through, because near the top the normal already points up.
static void edit_ledge(void)
{
    static struct {
        uint32_t other, passing;
        float normal[2], separation;
    } contacts[MAX_BODIES]; // every pair is the hero and another body
    const abut_reports reports = {.size = sizeof reports,
                                  .row_b = FIELD(contacts, other),
                                  .word = FIELD(contacts, passing),
                                  .normal = FIELD(contacts, normal),
                                  .separation = FIELD(contacts, separation)};
    const uint32_t count = counters_of(&world).reports;
    check(world.solver, abut_read_reports(world.solver, 0, &reports, count));
    for (uint32_t i = 0; i < count; i++) {
        if (contacts[i].other != LEDGE)
            continue;
        // The hero is side A, so the normal points down when it is on top.
        const uint32_t passing = -contacts[i].normal[1] < LEVEL_COSINE ||
                                 (contacts[i].passing && contacts[i].separation < -LANDING_DEPTH);
        const uint32_t flags = passing ? ABUT_EDIT_OFF : 0;
        const abut_edits edit = {.size = sizeof edit, .flags = {.data = &flags}, .word = {.data = &passing}};
        check(world.solver, abut_edit_contacts(world.solver, i, &edit, 1));
    }
}

static void collect_coins(void)
{
    for (uint32_t i = 0, count = counters_of(&world).events; i < count; i++) {
        abut_event event;
        check(world.solver, abut_read_events(world.solver, i, &event, sizeof event, 1));
        coins += event.kind == ABUT_BEGIN && event.sensor;
    }
}

// Plays for some ticks; a hero that is not walking is left to friction.
static void play(int ticks, float walk_speed)
{
    for (int tick = 0; tick < ticks; tick++) {
        if (standing && walk_speed != 0)
            hero->velocity[0] = ground.other_velocity[0] + walk_speed;
        begin_tick(&world);
        offer_all_pairs(&world);
        check(world.solver, abut_collide(world.solver));
        edit_ledge();
        end_tick(&world);
        collect_coins();
        check(world.solver, abut_find_ground(world.solver, HERO, (float[]){0, 1}, LEVEL_COSINE, &ground,
                                             sizeof ground, &standing));
    }
}

static void expect_standing(uint32_t row, float height)
{
    expect(standing && ground.other_row == row, "the hero knows what it stands on");
    expect_near(hero->position[1] - HALF_HEIGHT, height, 0.005, "the height of the hero's feet");
}

static void teleport_onto(uint32_t row, float x, float height)
{
    hero->position[0] = x;
    hero->position[1] = height + HALF_HEIGHT + 0.2f;
    hero->velocity[0] = hero->velocity[1] = 0;
    check(world.solver, abut_forget(world.solver, HERO));
    play(60, 0);
    expect_standing(row, height);
}

static void jump(float height)
{
    hero->velocity[1] = sqrtf(-2 * world.tick.gravity[1] * height);
    play(10, 0);
    expect(!standing, "the hero knows that it is in the air");
    play(110, 0);
}

static void build_level(void)
{
    abut_shape capsule;
    open_engine(&world);
    world.tick.reports = ABUT_REPORT_EVENTS | ABUT_REPORT_BODY_CONTACTS;
    world.surfaces[BELT_SURFACE].belt[0] = 2;
    world.surfaces[SENSOR_SURFACE].sensor = 1;
    check(world.solver, abut2_create_capsule(world.solver, (float[]){0, 0.3f - HALF_HEIGHT},
                                             (float[]){0, HALF_HEIGHT - 0.3f}, 0.3f, &capsule));
    add_body(&world, ABUT_DYNAMIC, capsule, 0, 1)->inertia = 0; // so it never falls over
    add_box(&world, ABUT_STATIC, 0, -0.5f, 20, 1);
    add_box(&world, ABUT_STATIC, 0, 2.4f, 3, 0.2f);
    add_box(&world, ABUT_KINEMATIC, 20, -0.25f, 4, 0.5f);
    add_box(&world, ABUT_STATIC, -30, -0.5f, 20, 1)->surface = BELT_SURFACE;
    add_ball(&world, ABUT_STATIC, 5, 1, 0.25f)->surface = SENSOR_SURFACE;
}

int main(void)
{
    build_level();
    teleport_onto(FLOOR, 0, 0);
    jump(2.3f); // the feet end up inside the ledge, whose top is at 2.5 m
    expect_standing(FLOOR, 0);
    jump(3);
    expect_standing(LEDGE, 2.5f);

    teleport_onto(FLOOR, 3, 0);
    play(60, 4);
    expect(coins == 1, "the coin is collected once");
    expect_near(hero->position[0], 7, 0.1, "where a second's walk through the coin ends");

    teleport_onto(CONVEYOR, -35, 0);
    expect_near(hero->velocity[0], 2, 0.01, "the speed on the conveyor");
    expect_near(ground.other_velocity[0], 2, 0.01, "the speed of the conveyor's surface");

    body *platform = &world.bodies[PLATFORM];
    teleport_onto(PLATFORM, 20, 0);
    platform->velocity[0] = 1;
    platform->velocity[1] = 0.5f;
    play(120, 0);
    expect_standing(PLATFORM, 1);
    expect_near(hero->velocity[0], 1, 0.01, "the speed on the platform");

    puts("The hero jumped through the ledge, took the coin, and rode the conveyor and the platform.");
    abut_destroy(world.solver);
    return 0;
}
