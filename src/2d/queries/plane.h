// Between the plane's vectors and those of the queries, which have z = 0.
#ifndef ABUT_2D_QUERIES_PLANE_H
#define ABUT_2D_QUERIES_PLANE_H

#include "vec2.h"
#include "vec3.h"

INLINE wide_vec2 to_plane(wide_vec3 a) { return (wide_vec2){a.x, a.y}; }
INLINE wide_vec3 to_space(wide_vec2 a) { return (wide_vec3){a.x, a.y, wide_zero()}; }

#endif
