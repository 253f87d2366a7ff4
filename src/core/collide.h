// The collide stage: which contacts get a new manifold, and the bundles that they are made in.
#ifndef ABUT_CORE_COLLIDE_H
#define ABUT_CORE_COLLIDE_H

#include "memory.h"
#include "pairs.h"

// A bundle of pairs of one kind, with the side that the kernel wants first in front.
typedef struct pair_lanes {
    uint32_t count;   // the other lanes repeat the first
    uint32_t swapped; // a bit for each lane whose first side is the contact's B
    uint32_t slot[MAX_LANES], state[MAX_LANES];
    uint32_t row[2][MAX_LANES];
    const shape *shape[2][MAX_LANES];
    const given_manifold *given[MAX_LANES]; // with shapes, the first is null
    // From the first origin to the second, as a sum: a bundle of floats for each axis.
    float high[3 * MAX_LANES], low[3 * MAX_LANES];
} pair_lanes;

#define FIRM_TURN 0.05f      // radians that a body on a loaded face may turn before it is clipped again
#define LOOSE_FRACTION 0.05f // of that turn, and of the slack, for any other contact

// A contact is a strike if it closes by this many times its slack in a tick.
#define SLACKS_A_STRIKE 5.0f

// How strikes are expected to change a body's velocity within the tick.
typedef struct kick {
    float velocity[3];
    float time;   // of the latest
    float lag[3]; // how far the body is behind one that had this velocity from the start
    uint32_t count;
} kick;

enum {
    KICK_FLOATS = sizeof(kick) / sizeof(float)
};

// Between ticks, `kick` and `round` are all zero.
typedef struct kicks {
    ARRAY(kick) kick;
    ARRAY(uint32_t) round; // by row: a bit for each round that kicked it
    // These two are in the scratch array.
    kick *next;     // by row: this round's, not yet added
    uint32_t *rows; // that any round kicked
    uint32_t row_count;
    bool in_use; // sweeps follow the kicked paths
} kicks;

// lanes.c: fills in `high` and `low` from the rows' positions.
void abut_find_offsets(pair_lanes *lanes, uint32_t width, const double *position, uint32_t axes);

enum {
    SHAPE_PAIR_KINDS = MAX_SHAPE_KINDS * (MAX_SHAPE_KINDS + 1) / 2
};

static inline uint32_t pair_kind(uint32_t a, uint32_t b)
{
    const uint32_t high = a > b ? a : b, low = a + b - high;
    return high * (high + 1) / 2 + low;
}

// collide.c
void abut_collide_contacts(abut_solver *solver);

// seams.c: turns the contacts with the hidden sides and corners of flush tiles.
abut_status abut_smooth_seams(abut_solver *solver);

// strikes.c: sweeps the pairs of struck bodies again, along the paths that they will take.
abut_status abut_follow_strikes(abut_solver *solver);

#endif
