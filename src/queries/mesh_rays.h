// A ray against a mesh, a height field or a chain.
#ifndef ABUT_QUERIES_MESH_RAYS_H
#define ABUT_QUERIES_MESH_RAYS_H

#include "search.h"

void KERNEL(abut_cast_at_cooked)(const search *search, const errand *errand, const piece *target);

#endif
