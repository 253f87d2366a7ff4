// Ticks of the rig whose pairs come from the finder. A body's surface is the one at its own index.
#ifndef ABUT_TESTS_FINDER_FINDING_H
#define ABUT_TESTS_FINDER_FINDING_H

#include "check.h"
#include "world/random.h"

typedef struct named_pair {
    uint64_t a, b;
} named_pair;

typedef struct finding {
    rig *rig;
    uint32_t flags;
    const named_pair *excluded;
    uint32_t excluded_count;
    abut_search_counters counters; // of the latest search
} finding;

// A tick is give_bodies, find_pairs and end_tick.
abut_status give_bodies(rig *r);
abut_status find_pairs(finding *f);
abut_status end_tick(rig *r);
void run_found(finding *f, uint32_t ticks);

// The pairs that a tick which has collided was given. The caller frees them.
named_pair *read_pairs(const rig *r);
uint64_t hash_pairs(const rig *r);
bool has_pair(const rig *r, const body *a, const body *b);

// The bounds of abut_compute_bounds go into the body's `lower` and `upper`.
void compute_bounds(const rig *r, body *b);

// This plus ABUT_SEED, if that is set.
uint64_t seed_from(uint64_t seed);

// A turn about any axis that the dimension has.
void turn_at_random(const rig *r, body *b, uint64_t *seed);

#endif
