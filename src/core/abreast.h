// A bundle's pass is one long chain of dependent steps, which leaves most of a CPU idle. Bundles of one
// colour share no body, so several can take each step together.
#ifndef ABUT_CORE_ABREAST_H
#define ABUT_CORE_ABREAST_H

#include "row_lanes.h"

#define FOR_EACH_WAY(way, ways) \
    UNROLL                      \
    for (size_t way = 0; (way) < (ways); (way)++)

// Like FOR_EACH_BUNDLE, for body(run, step, index, points, rare, ways), which takes `ways` bundles from
// `index` on. That is `most_ways` where the bundles are plain patches of one colour, and otherwise 1.
#define FOR_EACH_ABREAST(run, most_points, most_ways, body)                            \
    do {                                                                               \
        const bundle_run own_ = *(run);                                                \
        const step step_ = own_.solver->step;                                          \
        size_t i_ = 0;                                                                 \
        if (own_.contact_class == CLASS_PATCH) {                                       \
            for (; own_.disjoint && i_ + (most_ways) <= own_.count; i_ += (most_ways)) \
                body(&own_, &step_, i_, most_points, false, most_ways);                \
            for (; i_ < own_.count; i_++)                                              \
                body(&own_, &step_, i_, most_points, false, 1);                        \
        }                                                                              \
        for (; own_.contact_class == CLASS_POINT && i_ < own_.count; i_++)             \
            body(&own_, &step_, i_, 1, false, 1);                                      \
        for (; i_ < own_.count; i_++)                                                  \
            body(&own_, &step_, i_, most_points, true, 1);                             \
    } while (0)

#endif
