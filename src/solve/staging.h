// The public stages. The caller sees a stage's work only through the bodies whose motion it gets or sets, so
// a group is left alone until one of its bodies is asked for. It is then *opened*: it catches up, in a
// workspace of its own, and takes each later stage as that is called. The groups that are still closed at the
// end are solved in cache, as abut_solve does it.
#ifndef ABUT_SOLVE_STAGING_H
#define ABUT_SOLVE_STAGING_H

#include "solve.h"

typedef struct staged_group {
    workspace space;
    atomic_bool open;
    atomic_bool asked; // for one of its bodies, in the latest tick; such a group is opened from the start
    bool deltas_set;   // by the caller, since the separations were computed
} staged_group;

typedef struct staging {
    ARRAY(staged_group) groups;
    uint32_t stages_taken; // in this tick, by the open groups
    uint32_t open_bodies;
    uint64_t open_floats; // of their bundles
} staging;

// After abut_reserve_solve, and with its scope.
abut_status abut_reserve_staging(const solve_view *view, staging *staging, scope *scratch);
// Runs the stage that is due.
void abut_take_next_stage(const solve_view *view, staging *staging);

// Notes that the caller asks for a row, and gives its group; null if the tick does not move it. Several
// threads may call this at once.
staged_group *abut_ask_for_row(const staging *staging, const schedule *schedule, const bodies *bodies,
                               uint32_t row);
static inline bool is_open(staged_group *own)
{
    return atomic_load_explicit(&own->open, memory_order_acquire);
}
// On the calling thread, and for one group at a time.
void abut_open_group(const solve_view *view, staging *staging, staged_group *own);

#endif
