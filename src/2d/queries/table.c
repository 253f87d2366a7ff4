// The table of one back end's 2D queries.
#include "2d/shapes/shape2.h"
#include "queries/search.h"
#include "tests.h"

static const shape2 point = {.base.kind = SHAPE2_CIRCLE, .summary.count = 1, .corners = {{.normal = {1, 0}}}};

static const leaf_tests tests = {.point = &point.base,
                                 .round_kinds = 1 << SHAPE2_CIRCLE | 1 << SHAPE2_CAPSULE,
                                 .cast_rays = KERNEL(abut2_cast_rays),
                                 .pierce = KERNEL(abut2_pierce),
                                 .with_cores = KERNEL(abut2_with_cores)};

const query_kernels KERNEL(abut2_query_kernels) = {KERNEL(abut_answer_named), KERNEL(abut_answer_in_world),
                                                   KERNEL(abut_overlap_world), &tests};
