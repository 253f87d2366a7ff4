// One frame of the game.
#include "game.h"

#define THROW_SPEED 6.0f // m/s
#define THROW_FRAMES 6   // between one ball and the next

// Side A of an event has the lower id, so either may be the trigger.
static bool involves(const abut_event *event, entity id) { return event->id_a == id || event->id_b == id; }

static void fire_trigger(void *context, const abut_event *event)
{
    game *game = context;
    if (event->kind != ABUT_BEGIN || !event->sensor)
        return;
    game->progress.lift_calls += involves(event, LIFT_CALL);
    game->progress.gates += involves(event, GATE);
    if (involves(event, COIN) && world_exists(game->world, COIN)) {
        game->progress.coins++;
        physics_despawn(&game->physics, COIN);
        physics_detach(&game->physics, PRIZE);
    }
}

// Once it is called, the lift rises to the deck. Its last tick is a slower one, which ends there exactly.
static void move_lift(game *game)
{
    const pose *now = world_get(game->world, LIFT, POSE);
    motion *next = world_get(game->world, LIFT, MOTION);
    const float left = game->progress.lift_calls ? DECK - now->position[1] : 0;
    const float speed = left < 1e-4f ? 0 : fminf(LIFT_SPEED, left / game->physics.tick.dt);
    if (next->velocity[1] == speed)
        return;
    next->velocity[1] = speed;
    physics_change(&game->physics, LIFT);
}

static void throw_ball(game *game)
{
    const pose from = *(const pose *)world_get(game->world, HERO, POSE);
    const entity ball = spawn(game, 0, BALL_PREFAB, from.position[0] + 2 * HERO_RADIUS,
                              from.position[1] + 0.8f * HERO_HEIGHT, from.position[2]);
    world_set(game->world, ball, MOTION, &(motion){.velocity = {THROW_SPEED}});
    game->progress.balls++;
}

// The tick comes first. The hero's casts search the world as the last tick left it, and just after a rollback
// there is no such tick.
void play_frame(game *game, input input)
{
    physics_step(&game->physics, fire_trigger, game);
    move_lift(game);
    move_hero(game, input.walk);
    drive_car(game, input.speed, input.curvature);
    if (input.throws && game->progress.frame % THROW_FRAMES == 0)
        throw_ball(game);
    game->progress.frame++;
}
