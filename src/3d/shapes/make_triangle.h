// Turning a triangle of a mesh, with what it meets, into the shape that the clippers take.
#ifndef ABUT_3D_MAKE_TRIANGLE_H
#define ABUT_3D_MAKE_TRIANGLE_H

#include "compiler.h"
#include "kinds.h"
#include "vector.h"

typedef struct mesh_triangle {
    vector3 at[3];
    vector3 normal;   // of length 1
    vector3 spoke[3]; // directions, of any length
    float bend[3];    // all COLLAPSED_BEND if it has no area; the normal and spokes are then not used
} mesh_triangle;

// Any direction square to a triangle without area, so that it can still be drawn and bounded.
static inline vector3 normal_of_sliver(const vector3 at[3])
{
    vector3 span = sub3(at[1], at[0]);
    for (uint32_t i = 1; i < 3; i++) {
        const vector3 other = sub3(at[(i + 1) % 3], at[i]);
        span = dot3(other, other) > dot3(span, span) ? other : span;
    }
    const vector3 normal =
        fabs(span.x) > fabs(span.z) ? (vector3){-span.y, span.x, 0} : (vector3){0, -span.z, span.y};
    return dot3(normal, normal) > 0 ? unit3(normal) : (vector3){0, 0, 1};
}

INLINE uint32_t pack_spoke_part(double part)
{
    return (uint32_t)((double)SPOKE_ZERO + 0.5 + (double)SPOKE_STEPS * part);
}

// A spoke that rises is laid flat, which shuts out no more than it would.
INLINE uint32_t pack_spoke(vector3 spoke)
{
    const double size = fabs(spoke.x) + fabs(spoke.y) + (fabs(spoke.z) - spoke.z) / 2;
    const vector3 scaled = scale3(size > 0 ? 1 / size : 0, spoke);
    return pack_spoke_part(scaled.x) | pack_spoke_part(scaled.y) << 16;
}

INLINE void make_triangle(const mesh_triangle *given, triangle3 *made)
{
    const vector3 *at = given->at;
    const bool solid = given->bend[0] != COLLAPSED_BEND;
    made->frame.base = (shape){.kind = TRIANGLE3};
    shape *base = &made->frame.base;
    store3(base->centre, add3(at[0], scale3(1.0 / 3, add3(sub3(at[1], at[0]), sub3(at[2], at[0])))));
    aim_z(made->frame.rotation, solid ? given->normal : normal_of_sliver(at));
    const basis3 basis = basis_of(made->frame.rotation);
    double reach_squared = 0;
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const vector3 local = unrotate3(&basis, sub3(at[i], load3(base->centre)));
        made->corner[i] = (triangle_corner){(float)local.x, (float)local.y, given->bend[i],
                                            solid ? pack_spoke(unrotate3(&basis, given->spoke[i])) : 0};
        reach_squared = larger(reach_squared, dot3(local, local));
    }
    base->reach = (float)sqrt(reach_squared);
}

#endif
