// A seeded game that makes every kind of call: it spawns and reshapes bodies, changes materials, edits
// contacts, runs the stages, rolls back, pauses, gives ticks up, and makes calls that are refused.
#ifndef ABUT_TESTS_RECORD_GAME_H
#define ABUT_TESTS_RECORD_GAME_H

#include "reel.h"

enum {
    GAME_BODIES = 48,
    GAME_CHECKPOINTS = 3
};

// The game's own half of a snapshot or a checkpoint.
typedef struct saved_game {
    body bodies[GAME_BODIES];
    tie ties[RIG_MOST_TIES];
    uint64_t name;
} saved_game;

typedef struct game {
    rig *rig;
    uint64_t seed;
    uint32_t ticks;
    bool finds; // its pairs, with the pair finder
    named_pair excluded;
    bool has_excluded;
    abut_shape gallery[GALLERY_ROOM];
    uint32_t gallery_count, solids;
    saved_game checkpoints[GAME_CHECKPOINTS], saved;
    uint32_t checkpoint_count;
    uint8_t *snapshot;
    size_t snapshot_bytes;
} game;

// The low bits of `style` choose the door or the finder, and whether bodies are kept. `r` is empty.
game *start_game(rig *r, uint32_t style, uint64_t seed);
void end_game(game *g);

// Does something between ticks, and then finishes one.
void step_game(game *g);

#endif
