// A triangle of a mesh in its own frame, and the axes between it and another shape.
#ifndef ABUT_3D_TRIANGLE_H
#define ABUT_3D_TRIANGLE_H

#include "axis.h"

// A corner, and the edge that leaves it. The vectors are of length 1.
typedef struct wide_triangle_edge {
    wide_vec3 corner, along, outward;
    wide_vec3 neighbour; // square to the edge, along the neighbour's surface; 0 if there is none
    wide_mask convex;
    wide_word spoke;
} wide_triangle_edge;

// Axes between the cores, other than the triangle's own normal.
typedef struct wide_triangle_axes {
    wide_axis3 edge;     // the best that is square to an edge and that the mesh has there
    wide_axis3 corner;   // the best of the rest; the mesh may not have it
    wide_axis3 any_edge; // the best that is square to an edge
} wide_triangle_axes;

// Whether a normal that is square to the edge, and points away from the triangle, stops short of the
// neighbour's. Beyond that the edge is hidden in the surface.
INLINE wide_mask edge_has_normal(wide_mask convex, wide along_neighbour, wide z)
{
    return mask_and(mask_and(convex, wide_at_most(along_neighbour, wide_splat(ANGLE_TOLERANCE))),
                    wide_greater(z, wide_splat(LEAST_NORMAL_Z)));
}

// For a vector `flat` that lies in the triangle's plane.
INLINE wide flat_dot(wide_vec3 flat, wide_vec3 a) { return wide_add_mul(wide_mul(flat.x, a.x), flat.y, a.y); }

// Where the line from a shape's lowest point to its centre passes through the plane; or that point, if it is
// in front.
INLINE wide_vec3 find_passage(wide_vec3 lowest, wide_vec3 centre)
{
    const wide_vec3 rise = wide_sub3(centre, lowest);
    return wide_add_scaled3(lowest, wide_div_or_zero(wide_positive_part(wide_neg(lowest.z)), rise.z), rise);
}

// No axis separates a shape by more than it does one of its points. So an edge has no axis that beats the
// plane's if the lowest point is inside it, and farther in than it is deep. The same must hold where the
// shape passes through the plane, or it might reach round the edge from behind without touching.
INLINE wide_mask may_beat_plane(const wide_triangle_edge *side, wide_vec3 lowest, wide_vec3 passage)
{
    const wide outside = wide_max(flat_dot(side->outward, wide_sub3(lowest, side->corner)),
                                  flat_dot(side->outward, wide_sub3(passage, side->corner)));
    return wide_greater(outside, wide_min(lowest.z, wide_zero()));
}

// Gives the height of each hull over the triangle's plane, and the other axes where they can be better.
// Puts its lowest vertex in the query.
wide KERNEL(abut3_triangle_hull_axes)(const wide_clip_input3 *input, const wide_triangle_edge sides[3],
                                      wide_query3 *query, wide_triangle_axes *axes);

#endif
