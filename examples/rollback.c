// Rollback netcode. A remote player's input arrives 8 ticks late, so every tick the game goes back to the
// last state that it is sure of and replays. That state must be bit-identical to a game that never guessed.
#include "engine.h"

#include <string.h>

enum {
    TICKS = 240,
    DELAY = 8,
    BASE = 8
};

// All that a game has to keep: its own bodies, and Abut's snapshot.
typedef struct saved_game {
    body bodies[MAX_BODIES];
    uint8_t snapshot[1 << 18];
    size_t bytes;
} saved_game;

static engine world;
static saved_game confirmed;

static void save(saved_game *game)
{
    memcpy(game->bodies, world.bodies, world.body_count * sizeof(body));
    check(world.solver, abut_save(world.solver, game->snapshot, sizeof game->snapshot, &game->bytes));
}

static void restore(const saved_game *game)
{
    memcpy(world.bodies, game->bodies, world.body_count * sizeof(body));
    check(world.solver, abut_restore(world.solver, game->snapshot, game->bytes));
}

// FNV-1a.
static uint64_t hash_bodies(void)
{
    const uint8_t *bytes = (const uint8_t *)world.bodies;
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < world.body_count * sizeof(body); i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

// The remote player kicks the ball at the pyramid now and then.
static float kick_at(int tick) { return tick % 50 == 40 ? 6.0f : 0; }

static void step(float kick)
{
    world.bodies[0].velocity[0] += kick;
    begin_tick(&world);
    offer_all_pairs(&world);
    end_tick(&world);
}

static void start_game(void)
{
    open_engine(&world);
    world.tick.sleep = 1;
    add_ball(&world, ABUT_DYNAMIC, -4, 1.5f, 1.5f);
    add_box(&world, ABUT_STATIC, 0, -1, 200, 2);
    for (int row = 0; row < BASE; row++)
        for (int column = 0; column < BASE - row; column++)
            add_box(&world, ABUT_DYNAMIC, (float)column + 0.5f * (float)row, 0.5f + (float)row, 1, 1);
}

int main(void)
{
    static uint64_t straight[TICKS];
    start_game();
    for (int tick = 0; tick < TICKS; tick++) {
        step(kick_at(tick));
        straight[tick] = hash_bodies();
    }
    abut_destroy(world.solver);

    int wrong_guesses = 0;
    start_game();
    save(&confirmed);
    for (int tick = 0; tick + DELAY <= TICKS; tick++) {
        restore(&confirmed);
        step(kick_at(tick));
        expect(hash_bodies() == straight[tick], "the confirmed state has the bits of the straight run");
        save(&confirmed);
        // Catch up with the present, guessing that the player does nothing.
        for (int ahead = 1; ahead < DELAY; ahead++)
            step(0);
        bool guessed_right = true;
        for (int ahead = 1; ahead < DELAY; ahead++)
            guessed_right &= kick_at(tick + ahead) == 0;
        expect((hash_bodies() == straight[tick + DELAY - 1]) == guessed_right,
               "the present is right if the guess was");
        wrong_guesses += !guessed_right;
    }
    printf("Rolled back on every tick, %d times from a wrong guess; a snapshot has %zu bytes.\n",
           wrong_guesses, confirmed.bytes);
    abut_destroy(world.solver);
    return 0;
}
