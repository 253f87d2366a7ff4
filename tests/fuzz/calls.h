// The moves of the target that plays with the order and arguments of calls.
#ifndef ABUT_TESTS_FUZZ_CALLS_H
#define ABUT_TESTS_FUZZ_CALLS_H

#include "fuzz.h"
#include "ledger.h"
#include "readings.h"

enum {
    MOST_BODIES = 40,
    SURFACES = MOST_BODIES + ABUT_MAX_NESTING, // each level of a compound may add 1
    MOST_EXCLUDED = 6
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

    bool finds;  // ticks use the pair finder
    bool edited; // the finder may have been given two versions of a surface
    bool astray; // the bodies that the solver keeps may not be those that the rig leaves out
    abut_surface surfaces[SURFACES];
    uint64_t excluded[MOST_EXCLUDED][2];
    uint32_t excluded_count;
} game;

static inline body *draw_body(game *g) { return &g->r->bodies[draw_below(&g->input, g->r->count)]; }

// call_arguments.c: each makes one call, with arguments that may be wrong.
abut_status add_drawn_contact(game *g);
abut_status edit_drawn_contact(game *g);
abut_status move_drawn_body(game *g);
abut_status read_drawn_results(game *g);

// call_finder.c: the first two take the place of rig_begin and rig_add_pairs.
abut_status give_colliders(game *g);
abut_status find_pairs(game *g);
abut_status find_drawn_pairs(game *g);
abut_status change_search(game *g);

// call_queries.c
abut_status ask_drawn_queries(game *g);
// For when the finder's world is the rig's bodies.
void confirm_world(game *g);
extern uint32_t confirmed_hits, confirmed_overlaps;

#endif
