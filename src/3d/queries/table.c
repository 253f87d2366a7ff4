// The table of one back end's 3D queries.
#include "3d/shapes/kinds.h"
#include "queries/search.h"
#include "tests.h"

static const shape3 point = {.base.kind = SPHERE3, .rotation = {0, 0, 0, 1}};

static const leaf_tests tests = {.point = &point.base,
                                 .rotation_at = FLOAT_AT(shape3, rotation),
                                 .round_kinds = 1 << SPHERE3 | 1 << CAPSULE3,
                                 .cast_rays = KERNEL(abut3_cast_rays),
                                 .pierce = KERNEL(abut3_pierce),
                                 .with_cores = KERNEL(abut3_with_cores)};

const query_kernels KERNEL(abut3_query_kernels) = {KERNEL(abut_answer_named), KERNEL(abut_answer_in_world),
                                                   KERNEL(abut_overlap_world), &tests};
