// The proxies that may be in a hard hit, within one search.
#ifndef ABUT_FINDER_MOVERS_H
#define ABUT_FINDER_MOVERS_H

#include "collide/hit_estimate.h"
#include "kernels.h"

// Its proxy's mark is its index + 1.
typedef struct mover {
    deflection pending, earlier; // with this round's, and without
    hit_side side;               // only if it is in a first hit
    swept_box box;               // before it grew
    uint32_t proxy;
} mover;

typedef struct movers {
    const finder_view *view;
    mover *all;
    uint32_t count, room;
    scope *scratch;
} movers;

// Adds to the pending deflections what these candidates do by hitting each other.
abut_status abut_add_hits(movers *movers, const uint32_t *hits);
// Adds what the sides of these pairs pass on, of deflections that grew in the last round.
abut_status abut_pass_on(movers *movers, pair_span pairs);
// Grows the boxes of those whose deflections grew, and flags them. False if none did.
bool abut_close_round(const movers *movers);
// Takes back all that was done to the proxies.
void abut_drop_movers(const movers *movers);

#endif
