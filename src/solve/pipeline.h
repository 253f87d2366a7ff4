// A bundle's pass gathers, solves and scatters. Each of these waits for the one before, which leaves most of
// a CPU idle. Bundles of one colour share no body, so the next can be gathered while this one is solved.
#ifndef ABUT_SOLVE_PIPELINE_H
#define ABUT_SOLVE_PIPELINE_H

#include "restitution.h"

// Each stage is called as stage(at, &state), and leaves in that state what the next one needs.
typedef struct bundle_at {
    const bundle_run *run;
    const tick_params *params;
    size_t index, points;
    bundle_kind kind;
    bool rare;
} bundle_at;

// For a group that is too large to stay in cache. `back_floats` is 0 for a pass that reads no back.
INLINE void prefetch_bundle_ahead(bundle_at at, size_t front_floats, size_t back_floats, size_t quarter)
{
    const size_t index = at.index + BUNDLES_AHEAD;
    if (front_floats * sizeof(wide) >= LEAST_FETCHED && index < at.run->fetched)
        fetch_bundle(at.run, index * LANES, front_floats, back_floats, quarter);
}

// Each point's bias and scale for the push. A bundle that is not plain also saves its impulses in `bounce`,
// so that the push can be undone.
INLINE void find_push_terms(bundle_at at, const wide_softness *softness, const wide *separation,
                            const wide *impulse, wide_bounce *bounce, wide *bias, wide *scale)
{
    UNROLL
    for (size_t i = 0; i < at.points; i++) {
        bias[i] = push_bias(at.params, softness, separation[i]);
        scale[i] = push_scale(softness, separation[i]);
        if (at.kind != KIND_PLAIN)
            bounce->point[i].unpushed = impulse[i];
    }
}

#define OVERLAPPED_(points, kind, state_type, prefetch, open, solve, close)      \
    state_type next_ = {0};                                                      \
    for (size_t i_ = 0; i_ <= own_.count; i_++) {                                \
        const bundle_at at_ = {&own_, &params_, i_ - 1, points, kind, false};    \
        state_type this_ = next_;                                                \
        prefetch(at_, 0);                                                        \
        if (i_ > 0)                                                              \
            solve(at_, &this_);                                                  \
        prefetch(at_, 1);                                                        \
        if (i_ < own_.count)                                                     \
            open((bundle_at){&own_, &params_, i_, points, kind, false}, &next_); \
        prefetch(at_, 2);                                                        \
        if (i_ > 0)                                                              \
            close(at_, &this_);                                                  \
        prefetch(at_, 3);                                                        \
    }

#define IN_TURN_(points, kind, state_type, prefetch, open, solve, close)                \
    for (size_t i_ = 0; i_ < own_.count; i_++) {                                        \
        const bundle_at at_ = {&own_, &params_, i_, points, kind, (kind) == KIND_RARE}; \
        state_type this_;                                                               \
        prefetch(at_, 0);                                                               \
        open(at_, &this_);                                                              \
        prefetch(at_, 1);                                                               \
        solve(at_, &this_);                                                             \
        prefetch(at_, 2);                                                               \
        close(at_, &this_);                                                             \
        prefetch(at_, 3);                                                               \
    }

#define IN_STAGES_(points, kind, ...)           \
    if ((kind) != KIND_RARE && own_.disjoint) { \
        OVERLAPPED_(points, kind, __VA_ARGS__)  \
    } else {                                    \
        IN_TURN_(points, kind, __VA_ARGS__)     \
    }

// Like FOR_EACH_BUNDLE, for a pass in three stages. After `most_points` come the state's type, a function
// prefetch(at, quarter), and the stages.
#define PIPELINE_BUNDLES(run, most_points, ...)                                \
    do {                                                                       \
        const bundle_run own_ = *(run);                                        \
        const tick_params params_ = *own_.params;                              \
        SWITCH_CLASS(own_.contact_class, most_points, IN_STAGES_, __VA_ARGS__) \
    } while (0)

#endif
