// The moves of the target that plays with the order and arguments of calls.
#ifndef ABUT_TESTS_FUZZ_CALLS_H
#define ABUT_TESTS_FUZZ_CALLS_H

#include "fuzz.h"
#include "ledger.h"
#include "readings.h"

enum {
    MOST_BODIES = 40
};

typedef struct game {
    tape input;
    rig *r;
    ledger book;
    abut_shape shapes[4];
    uint8_t *snapshot;
    size_t snapshot_bytes;
    bool rolls_back;
    bool paused;   // the latest tick has no length, so it checks no body
    uint64_t hash; // of all that has come out
} game;

static inline body *draw_body(game *g) { return &g->r->bodies[draw_below(&g->input, g->r->count)]; }

// call_arguments.c: each makes one call, with arguments that may be wrong.
abut_status add_drawn_contact(game *g);
abut_status edit_drawn_contact(game *g);
abut_status move_drawn_body(game *g);
abut_status read_drawn_results(game *g);

#endif
