// A game loop whose ticks cost only what is awake. A ball rolls into one of a thousand sleeping stacks, and
// another stack loses its lower crate. Then the game rolls back, and plays the same frames again.
#include "check.h"

#include <abut/abut2.h>
#include <string.h>

enum {
    STACKS = 1000,
    HISTORY = 8,      // frames that can be rolled back
    DESPAWN = 100,    // the frame in which a crate goes
    MOST_AWAKE = 5,   // the ball and two stacks
    LAST_FRAME = 600, // by when all is calm again
};

// A body's id is its place in the game's array. Each stack is a lower crate and then an upper one.
enum {
    GROUND,
    BALL,
    STRUCK_CRATE,
    DESPAWNED_CRATE = STRUCK_CRATE + STACKS,
    BODIES = STRUCK_CRATE + 2 * STACKS
};

typedef struct body {
    uint32_t id, type;
    uint32_t active; // 1 if it is awake or the game has changed it: the tag of an ECS
    abut_shape shape;
    float inertia, position[2], angle, velocity[2], spin;
} body;

typedef struct game {
    uint32_t frame;
    body bodies[BODIES];
} game;

static abut_solver *solver;
static body batch[BODIES]; // on their way to Abut or back

static void load_level(game *state)
{
    abut_shape ground, ball, crate;
    check(solver, abut2_create_box(solver, (float[]){3 * STACKS, 1}, NULL, NULL, &ground));
    check(solver, abut2_create_box(solver, (float[]){0.5f, 0.5f}, NULL, NULL, &crate));
    check(solver, abut2_create_circle(solver, NULL, 0.5f, &ball));
    state->bodies[GROUND] = (body){GROUND, ABUT_STATIC, 1, ground, .position = {2 * STACKS, -1}};
    state->bodies[BALL] = (body){BALL, ABUT_DYNAMIC, 1, ball, 0.125f, {-6, 0.5f}, 0, {3, 0}, -6};
    for (uint32_t i = 0; i < 2 * STACKS; i++) {
        const uint32_t id = STRUCK_CRATE + i, stack = i / 2, layer = i % 2;
        state->bodies[id] =
            (body){id, ABUT_DYNAMIC, 1, crate, 1 / 6.0f, .position = {4 * (float)stack, 0.5f + (float)layer}};
    }
}

// An ECS would have the tagged bodies together already.
static void give_active_bodies(game *state)
{
    uint32_t count = 0;
    for (body *own = state->bodies; own < state->bodies + BODIES; own++)
        if (own->active) {
            batch[count++] = *own;
            own->active = 0;
        }
    const abut_bodies in = {.size = sizeof in,
                            .id = FIELD(batch, id),
                            .type = FIELD(batch, type),
                            .position = FIELD(batch, position),
                            .rotation = {&batch->angle, sizeof *batch, ABUT_ANGLE},
                            .velocity = FIELD(batch, velocity),
                            .spin = FIELD(batch, spin),
                            .inertia = FIELD(batch, inertia),
                            .shape = FIELD(batch, shape)};
    check(solver, abut_add_bodies(solver, &in, count, NULL));
}

static abut_counters read_counters(void)
{
    abut_counters counters = {.size = sizeof counters};
    check(solver, abut_read_counters(solver, &counters));
    return counters;
}

// These include the kept bodies that have just woken.
static void take_moved_bodies(game *state)
{
    static uint32_t flags[BODIES];
    const uint32_t count = read_counters().moved_bodies;
    const abut_body_results out = {.size = sizeof out,
                                   .id = FIELD(batch, id),
                                   .position = FIELD(batch, position),
                                   .rotation = {&batch->angle, sizeof *batch, ABUT_ANGLE},
                                   .velocity = FIELD(batch, velocity),
                                   .spin = FIELD(batch, spin),
                                   .flags.data = flags};
    check(solver, abut_read_moved_bodies(solver, 0, &out, count));
    for (uint32_t i = 0; i < count; i++) {
        body *own = &state->bodies[batch[i].id];
        memcpy(own->position, batch[i].position, sizeof own->position);
        memcpy(own->velocity, batch[i].velocity, sizeof own->velocity);
        own->angle = batch[i].angle;
        own->spin = batch[i].spin;
        own->active = !(flags[i] & ABUT_BODY_ASLEEP);
    }
}

static void play_frame(game *state)
{
    abut_tick tick;
    check(solver, abut_default_tick(solver, &tick, sizeof tick));
    tick.sleep = tick.keep_bodies = 1;
    check(solver, abut_begin(solver, &tick));
    if (state->frame == DESPAWN) {
        state->bodies[DESPAWNED_CRATE].active = 0;
        check(solver, abut_remove(solver, DESPAWNED_CRATE));
    }
    give_active_bodies(state);
    check(solver, abut_find_pairs(solver, NULL, NULL));
    check(solver, abut_solve(solver));
    take_moved_bodies(state);
    state->frame++;
}

// Once the level has fallen asleep, the memory that its first ticks needed can go.
static void settle(game *state)
{
    while (state->frame < 60)
        play_frame(state);
    const abut_counters before = read_counters();
    expect(before.moved_bodies == 1, "only the ball is awake");
    check(solver, abut_trim(solver));
    expect(read_counters().bytes < before.bytes, "trimming gives memory back");
}

// A checkpoint holds Abut's half of a frame, and the game holds its own.
static void play_and_remember(game *state, game *history, uint32_t until)
{
    while (state->frame < until) {
        history[state->frame % HISTORY] = *state;
        check(solver, abut_save_checkpoint(solver, state->frame, HISTORY));
        play_frame(state);
        expect(read_counters().bodies <= MOST_AWAKE + 2, "a tick has rows only for what it needs");
    }
}

int main(void)
{
    static game state, history[HISTORY], first_time;
    check(NULL, abut2_create(NULL, &solver));
    load_level(&state);
    settle(&state);

    // These frames hold both the ball's hit and the despawn.
    const uint32_t from = DESPAWN - HISTORY / 2, until = from + HISTORY;
    play_and_remember(&state, history, until);
    first_time = state;
    expect(state.bodies[STRUCK_CRATE].active, "the ball wakes the stack that it hits");
    expect(state.bodies[DESPAWNED_CRATE + 1].active, "a crate wakes when the one under it is removed");

    check(solver, abut_restore_checkpoint(solver, from));
    state = history[from % HISTORY];
    expect(!state.bodies[STRUCK_CRATE].active, "the rollback goes back to before the hit");
    play_and_remember(&state, history, until);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point
    expect(!memcmp(&state, &first_time, sizeof state), "the same frames give the same bits");
    check(solver, abut_drop_checkpoints(solver));

    while (state.frame < LAST_FRAME)
        play_frame(&state);
    const body *fallen = &state.bodies[DESPAWNED_CRATE + 1];
    expect_near(fallen->position[1], 0.5, 0.005, "the height of the crate that fell");
    expect(!fallen->active, "that crate is asleep again");
    expect(state.bodies[STRUCK_CRATE].position[0] > 0.01f, "the ball has pushed its stack");
    printf("The last tick had rows for %u of %d bodies.\n", read_counters().bodies, BODIES - 1);
    abut_destroy(solver);
    return EXIT_SUCCESS;
}
