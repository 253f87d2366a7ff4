// The bodies' velocities and deltas between the public stages, for the caller's joints.
#ifndef ABUT_SOLVE_STAGED_MOTION_H
#define ABUT_SOLVE_STAGED_MOTION_H

#include "staging.h"

// A body's motion records, or null if the tick does not move it. Here and below, its group must be open.
const float *abut_staged_velocity(const staging *staging, const schedule *schedule, const bodies *bodies,
                                  uint32_t row);
const float *abut_staged_delta(const staging *staging, const schedule *schedule, const bodies *bodies,
                               uint32_t row);

// Half of one of those records.
typedef struct motion_part {
    bool angular, delta;
} motion_part;

// Bodies that are not dynamic and awake, and locked axes, ignore the values.
void abut_set_staged_motion(const staging *staging, const schedule *schedule, const bodies *bodies,
                            uint32_t row, motion_part part, const float *values);

#endif
