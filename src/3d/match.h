// Storing a new 3D manifold in place of the old one.
#ifndef ABUT_3D_MATCH_H
#define ABUT_3D_MATCH_H

#include "core/match.h"
#include "place.h"

// `placed` and `news` have their sides in the order of `lanes`, and are used up.
void KERNEL(abut3_match)(abut_solver *solver, worker *worker, const pair_lanes *lanes, wide_placed3 *placed,
                         wide_news *news);

#endif
