// Checks the bodies, and finds what has changed about each since the last tick.
#ifndef ABUT_BODIES_CHECK_H
#define ABUT_BODIES_CHECK_H

#include "base/params.h"
#include "base/tasks.h"
#include "bodies.h"

// Makes room for all that the check, and the tick's results, will write.
abut_status abut_reserve_check(bodies *bodies, const tick_params *params);

// Makes `now` the last set, once the rows have been moved. With `records_current`, rows that are inactive and
// come in unchanged keep their records. Gives what changed.
uint32_t abut_check_bodies(bodies *bodies, const tick_params *params, const tasks *tasks,
                           bool records_current);

// For a tick of no length instead: the results are the input, and all else stays as the last tick left it.
abut_status abut_pass_bodies_through(bodies *bodies);

// Whether these settings wake every sleeper. Ask before the check.
bool abut_wakes_all(const bodies *bodies, const tick_params *params);

#endif
