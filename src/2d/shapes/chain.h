// What the chains that are cooked and those that are a shape a segment have in common.
#ifndef ABUT_2D_CHAIN_H
#define ABUT_2D_CHAIN_H

#include "build.h"

// Neighbours overlap by this many metres, so that rounding opens no crack between them.
#define SEAM_OVERLAP 2e-4

typedef struct chain {
    const abut_column *points;
    uint32_t point_count, segment_count;
    bool loop;
} chain;

// Refuses a segment that is too short.
abut_status abut2_check_segments(const environment *env, const chain *chain);

// A segment and its neighbours.
typedef struct chain_span {
    point2 ends[2];
    point2 beyond[2]; // the far end of the neighbour at each end
    bool joined[2];   // whether there is one
} chain_span;

void abut2_fill_segment(const chain_span *span, double overlap, shape2 *made);

#endif
