// A bundle's pass gathers, solves and scatters. Each of these waits for the one before, which leaves most of
// a CPU idle. Bundles of one colour share no body, so the next can be gathered while this one is solved.
#ifndef ABUT_CORE_PIPELINE_H
#define ABUT_CORE_PIPELINE_H

#include "row_lanes.h"

// Each stage is called as stage(at, &flight), and leaves in the flight what the next one needs.
typedef struct bundle_at {
    const bundle_run *run;
    const step *step;
    size_t index, points;
    bool rare;
} bundle_at;

#define OVERLAPPED_(points, flight, open, solve, close)                  \
    flight next_ = {0};                                                  \
    for (size_t i_ = 0; i_ <= own_.count; i_++) {                        \
        const bundle_at at_ = {&own_, &step_, i_ - 1, points, false};    \
        flight this_ = next_;                                            \
        if (i_ > 0)                                                      \
            solve(at_, &this_);                                          \
        if (i_ < own_.count)                                             \
            open((bundle_at){&own_, &step_, i_, points, false}, &next_); \
        if (i_ > 0)                                                      \
            close(at_, &this_);                                          \
    }

#define IN_TURN_(points, rare, flight, open, solve, close)       \
    for (size_t i_ = 0; i_ < own_.count; i_++) {                 \
        const bundle_at at_ = {&own_, &step_, i_, points, rare}; \
        flight this_;                                            \
        open(at_, &this_);                                       \
        solve(at_, &this_);                                      \
        close(at_, &this_);                                      \
    }

// Like FOR_EACH_BUNDLE, for a pass in three stages.
#define FOR_EACH_FLIGHT(run, most_points, flight, open, solve, close)    \
    do {                                                                 \
        const bundle_run own_ = *(run);                                  \
        const step step_ = own_.solver->step;                            \
        if (own_.contact_class == CLASS_RARE) {                          \
            IN_TURN_(most_points, true, flight, open, solve, close)      \
        } else if (own_.contact_class == CLASS_POINT && own_.disjoint) { \
            OVERLAPPED_(1, flight, open, solve, close)                   \
        } else if (own_.contact_class == CLASS_POINT) {                  \
            IN_TURN_(1, false, flight, open, solve, close)               \
        } else if (own_.disjoint) {                                      \
            OVERLAPPED_(most_points, flight, open, solve, close)         \
        } else {                                                         \
            IN_TURN_(most_points, false, flight, open, solve, close)     \
        }                                                                \
    } while (0)

#endif
