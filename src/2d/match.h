// Storing a new 2D manifold in place of the old one.
#ifndef ABUT_2D_MATCH_H
#define ABUT_2D_MATCH_H

#include "core/match.h"
#include "place.h"

// `made` and `news` have their sides in the order of `lanes`.
void KERNEL(abut2_match)(abut_solver *solver, worker *worker, const pair_lanes *lanes,
                         const wide_placed2 *made, wide_news *news);

#endif
