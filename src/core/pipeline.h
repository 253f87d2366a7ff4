// A bundle's pass gathers, solves and scatters. Each of these waits for the one before, which leaves most of
// a CPU idle. Bundles of one colour share no body, so the next can be gathered while this one is solved.
#ifndef ABUT_CORE_PIPELINE_H
#define ABUT_CORE_PIPELINE_H

#include "look_ahead.h"
#include "row_lanes.h"

// Each stage is called as stage(at, &flight), and leaves in the flight what the next one needs.
typedef struct bundle_at {
    const bundle_run *run;
    const step *step;
    size_t index, points;
    bool rare;
} bundle_at;

enum {
    BUNDLES_AHEAD = 3,
    LEAST_FETCHED = 1024 // bytes of a front: a CPU follows a stream of smaller ones by itself
};

// For a group that is too large to stay in cache. `back_floats` is 0 for a pass that reads no back.
INLINE void look_downstream(bundle_at at, size_t front_floats, size_t back_floats, size_t quarter)
{
    const size_t index = at.index + BUNDLES_AHEAD;
    if (front_floats * sizeof(wide) >= LEAST_FETCHED && at.run->streamed && index < at.run->count)
        fetch_bundle(at.run, index * LANES, front_floats, back_floats, quarter);
}

// Each point's bias and scale for the biased pass. A rare bundle's `ease` keeps the impulses from before it.
INLINE void aim_push(bundle_at at, const wide_softness *softness, const wide *separation, const wide *impulse,
                     wide_ease *ease, wide *bias, wide *scale)
{
    UNROLL
    for (size_t i = 0; i < at.points; i++) {
        bias[i] = push_bias(at.step, softness, separation[i]);
        scale[i] = push_scale(softness, separation[i]);
        if (at.rare)
            ease->unpushed[i] = impulse[i];
    }
}

#define OVERLAPPED_(points, flight, look, open, solve, close)            \
    flight next_ = {0};                                                  \
    for (size_t i_ = 0; i_ <= own_.count; i_++) {                        \
        const bundle_at at_ = {&own_, &step_, i_ - 1, points, false};    \
        flight this_ = next_;                                            \
        look(at_, 0);                                                    \
        if (i_ > 0)                                                      \
            solve(at_, &this_);                                          \
        look(at_, 1);                                                    \
        if (i_ < own_.count)                                             \
            open((bundle_at){&own_, &step_, i_, points, false}, &next_); \
        look(at_, 2);                                                    \
        if (i_ > 0)                                                      \
            close(at_, &this_);                                          \
        look(at_, 3);                                                    \
    }

#define IN_TURN_(points, rare, flight, look, open, solve, close) \
    for (size_t i_ = 0; i_ < own_.count; i_++) {                 \
        const bundle_at at_ = {&own_, &step_, i_, points, rare}; \
        flight this_;                                            \
        look(at_, 0);                                            \
        open(at_, &this_);                                       \
        look(at_, 1);                                            \
        solve(at_, &this_);                                      \
        look(at_, 2);                                            \
        close(at_, &this_);                                      \
        look(at_, 3);                                            \
    }

// Like FOR_EACH_BUNDLE, for a pass in three stages. After `most_points` come the flight's type, a function
// look(at, quarter) that prefetches, and the stages.
#define FOR_EACH_FLIGHT(run, most_points, ...)                           \
    do {                                                                 \
        const bundle_run own_ = *(run);                                  \
        const step step_ = own_.solver->step;                            \
        if (own_.contact_class == CLASS_RARE) {                          \
            IN_TURN_(most_points, true, __VA_ARGS__)                     \
        } else if (own_.contact_class == CLASS_POINT && own_.disjoint) { \
            OVERLAPPED_(1, __VA_ARGS__)                                  \
        } else if (own_.contact_class == CLASS_POINT) {                  \
            IN_TURN_(1, false, __VA_ARGS__)                              \
        } else if (own_.disjoint) {                                      \
            OVERLAPPED_(most_points, __VA_ARGS__)                        \
        } else {                                                         \
            IN_TURN_(most_points, false, __VA_ARGS__)                    \
        }                                                                \
    } while (0)

#endif
