// The 3D members of leaf_tests, which says what each does.
#ifndef ABUT_3D_QUERIES_TESTS_H
#define ABUT_3D_QUERIES_TESTS_H

#include "queries/leaf_tests.h"

void KERNEL(abut3_cast_rays)(const shape *const shapes[LANES], const wide_ray *ray, wide_ray_hit *hit);
void KERNEL(abut3_pierce)(const wide_vec3 corner[3], const wide_ray *ray, bool two_sided, wide_ray_hit *hit);
void KERNEL(abut3_with_cores)(const wide_leaves side[2], pair_task *task, struct pair_bundle *bundle);

#endif
