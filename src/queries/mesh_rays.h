// A ray against a mesh, a height field or a chain.
#ifndef ABUT_QUERIES_MESH_RAYS_H
#define ABUT_QUERIES_MESH_RAYS_H

#include "search.h"

// It may leave the ray waiting.
void KERNEL(abut_cast_at_cooked)(search *search, const errand *errand, const piece *target);
void KERNEL(abut_test_waiting_rays)(search *search);

#endif
