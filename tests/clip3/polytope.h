// The signed distance between any two convex figures, between bounds that prove it.
#ifndef ABUT_TESTS_POLYTOPE3_H
#define ABUT_TESTS_POLYTOPE3_H

#include "curved.h"

typedef struct curved_meeting {
    const curved *a, *b;
    pose pose_a, pose_b;
} curved_meeting;

// Negative for the depth of an overlap.
typedef struct bracket {
    double least, most;
    point normal; // from A to B; the separation along it is `least`
} bracket;

// One of the two cores must have a volume. The bounds are within `precision`, unless the overlap is about as
// deep in many directions.
bracket bracket_distance(const curved_meeting *pair, double precision);
double separation_between(const curved_meeting *pair, point normal);

// Poses two figures about `size` across: apart, touching or overlapping, and often nearly or exactly aligned.
curved_meeting draw_curved_meeting(uint64_t *seed, const curved *a, const curved *b, double size);

static inline meeting plain_meeting(const curved_meeting *pair)
{
    return (meeting){&pair->a->base, &pair->b->base, pair->pose_a, pair->pose_b};
}

#endif
