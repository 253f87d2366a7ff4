// Plays the game from a script, and checks what happens. Then plays it again as a network client would, which
// guesses the input and rolls back when the true input arrives. docs/ecs.md is a guide to the files.
#include "game.h"

#include <inttypes.h>

// Frames.
enum {
    LAG = 8,     // whose input arrives together
    START = 160, // by when all is asleep; the hero and the car set off
    RIDE = 440,  // the hero stops on the lift
    LEAVE = 576, // it walks on to the deck
    THROW = 660, // it stops, and throws for a moment
    BEND = 760,  // the car turns left
    BRAKE = 840,
    LAST_FRAME = 1120
};

#define WALK_SPEED 3.0f // m/s
#define CAR_SPEED 8.0f  // m/s
#define CIRCLE 25.0f    // m, the radius of the bend

static input input_at(uint32_t frame)
{
    const bool walks = (frame >= START && frame < RIDE) || (frame >= LEAVE && frame < THROW);
    return (input){.walk = {walks ? WALK_SPEED : 0},
                   .speed = frame >= START && frame < BRAKE ? CAR_SPEED : 0,
                   .curvature = frame >= BEND && frame < BRAKE ? 1 / CIRCLE : 0,
                   .throws = frame >= THROW && frame <= THROW + 12};
}

static game played;
static uint64_t hashes[LAST_FRAME / LAG + 1]; // of the first run, every LAG frames

static void play_until(uint32_t frame)
{
    expect(played.progress.frame <= frame, "the script goes forwards");
    while (played.progress.frame < frame) {
        play_frame(&played, input_at(played.progress.frame));
        if (played.progress.frame % LAG == 0)
            hashes[played.progress.frame / LAG] = hash_game(&played);
    }
}

static const float *position_of(entity id)
{
    return ((const pose *)world_get(played.world, id, POSE))->position;
}
static const motion *motion_of(entity id) { return world_get(played.world, id, MOTION); }
static double length_of(const float v[3]) { return hypotf(hypotf(v[0], v[1]), v[2]); }
static double seconds(uint32_t frames) { return frames * (double)played.physics.tick.dt; }

static void count_bodies(void *context, const table *table) { *(uint32_t *)context += table->count; }

static void expect_all_kept(void)
{
    uint32_t bodies = 0;
    world_each(played.world, POSE, count_bodies, &bodies);
    expect(played.physics.given == 0, "no body is given while all are at rest");
    expect(played.physics.counters.stored_bodies == bodies, "Abut keeps every body");
}

static void climb_and_ride(void)
{
    const double start = position_of(HERO)[0];
    play_until(410);
    expect_near(position_of(HERO)[1], LANDING + SKIN, 1e-3, "the hero's height on the top step");
    // Input acts from the tick of the next frame.
    expect_near(position_of(HERO)[0] - start, WALK_SPEED * seconds(410 - START - 1), 0.05,
                "how far it walked");
    expect(played.physics.given == 2 + WHEELS, "only the hero and the car are given");

    play_until(480);
    const double height = position_of(HERO)[1];
    play_until(540);
    expect(played.progress.ground == LIFT, "the hero stands on the lift");
    expect_near(position_of(HERO)[1] - height, LIFT_SPEED * seconds(60), 1e-3, "how far the hero rose");
    expect_near(position_of(HERO)[1] - position_of(LIFT)[1], SKIN, 1e-3, "the gap under its feet");
}

static void cruise(void)
{
    play_until(LEAVE);
    const double speed = length_of(motion_of(CHASSIS)->velocity);
    expect_near(speed, CAR_SPEED, 0.01 * CAR_SPEED, "the car's speed");
    for (entity wheel = FIRST_WHEEL; wheel < FIRST_WHEEL + WHEELS; wheel++)
        expect_near(length_of(motion_of(wheel)->spin) * WHEEL_RADIUS, speed, 0.01 * speed,
                    "the speed of a tread");
}

static void take_coin(void)
{
    const double hanging = position_of(PRIZE)[1], gravity = -played.physics.tick.gravity[1];
    while (!played.progress.coins && played.progress.frame < THROW)
        play_until(played.progress.frame + 1);
    expect_near(position_of(HERO)[1], DECK + SKIN, 1e-3, "the hero's height on the deck");
    expect(position_of(PRIZE)[1] == hanging, "the prize hangs until the coin is taken");
    play_until(played.progress.frame + 30);
    expect_near(hanging - position_of(PRIZE)[1], gravity * seconds(30) * seconds(30) / 2, 0.02,
                "how far it fell");
}

static void play_by_script(void)
{
    open_game(&played);
    play_until(START);
    expect_all_kept();
    const float table_x = position_of(TARGET)[0], crate_x = position_of(TOP_CRATE)[0];
    climb_and_ride();
    cruise();
    take_coin();

    play_until(BRAKE);
    const motion *car = motion_of(CHASSIS);
    expect_near(length_of(car->velocity) / car->spin[1], CIRCLE, 0.05 * CIRCLE,
                "the radius of the car's bend");

    play_until(LAST_FRAME);
    const progress *end = &played.progress;
    expect(end->lift_calls == 1 && end->coins == 1 && end->gates == 1, "each trigger fires once");
    expect(end->balls == 3 && position_of(TARGET)[0] > table_x, "the balls wake the table, and push it");
    expect(position_of(TOP_CRATE)[0] > crate_x + 1, "the car wakes the stack, and carries it along");
    expect_all_kept();
    close_game(&played);
}

// Every frame is played twice: first as if the input had not changed, and then with the true one.
static void play_with_rollback(void)
{
    static saved_game confirmed;
    uint32_t wrong_guesses = 0, unthrown_balls = 0;
    open_game(&played);
    for (uint32_t first = 0; first < LAST_FRAME; first += LAG) {
        const uint64_t expected = hashes[first / LAG + 1];
        save_game(&played, &confirmed);
        for (uint32_t i = 0; i < LAG; i++)
            play_frame(&played, input_at(first ? first - 1 : 0));
        wrong_guesses += hash_game(&played) != expected;
        const uint32_t guessed_balls = played.progress.balls;

        restore_game(&played, &confirmed);
        for (uint32_t i = 0; i < LAG; i++)
            play_frame(&played, input_at(first + i));
        expect(hash_game(&played) == expected, "a run that is rolled back has the same hash");
        unthrown_balls += guessed_balls > played.progress.balls;
    }
    expect(wrong_guesses > 0 && unthrown_balls > 0, "rollbacks undo wrong moves and spawns");
    printf("After %d rollbacks, %u of them from a wrong guess, the hash is %016" PRIx64 ".\n",
           LAST_FRAME / LAG, wrong_guesses, hash_game(&played));
    close_game(&played);
}

int main(void)
{
    play_by_script();
    play_with_rollback();
    return EXIT_SUCCESS;
}
