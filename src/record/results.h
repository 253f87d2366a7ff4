// The hash of a tick's results. It is a sum over the bodies that moved or fell asleep, so it depends neither
// on the order of the rows nor on which kept bodies have one.
#ifndef ABUT_RECORD_RESULTS_H
#define ABUT_RECORD_RESULTS_H

#include "base/params.h"
#include "bodies/bodies.h"

// The rows that get a short hash of their own, so that a player can name the body that differs.
static inline uint32_t rows_compared(const bodies *bodies, const tick_params *params)
{
    return is_paused(params) ? 0 : bodies->given_count;
}

// Of a finished tick. `by_row` receives those short hashes.
uint64_t abut_hash_results(const bodies *bodies, const tick_params *params, uint16_t *by_row);

#endif
