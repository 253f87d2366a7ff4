// The first half of clipping: the direction along which two shapes are farthest apart, or overlap least.
// The separation along any direction is a lower bound on the distance, so candidates are simply compared.
#ifndef ABUT_3D_AXIS_H
#define ABUT_3D_AXIS_H

#include "3d/shapes/kinds.h"
#include "clip.h"
#include "shapes/clip_lanes.h"
#include "tuning/geometry.h"

typedef struct wide_axis3 {
    wide_vec3 normal; // from A to B
    wide separation;
} wide_axis3;

// A bundle of pairs with the sizes that every stage needs.
typedef struct wide_clip_input3 {
    const wide_pair3 *pair;
    shape_kind3 kind_a, kind_b;
    wide radius_a, radius_b, reach_a, reach_b;
    wide_vec3 half_b; // of B's core, unless it is a hull
    wide tolerance;   // lengths that differ by less than this count as equal
    wide bias;        // how much better an axis must be to replace one of a preferred kind
} wide_clip_input3;

// What the search tells the second half.
typedef struct wide_query3 {
    wide_axis3 axis;       // of the contact
    wide_axis3 gap;        // the best axis found, even if a mesh does not have it
    wide limit;            // a lane whose deepest point has a greater separation gets none
    wide overhang;         // how far beside A's face a corner of B may be, and still be a point
    wide_mask near;        // lanes that may have points
    wide_mask needs_point; // those of them that must have a point with the axis's separation
    wide_mask by_plane;    // lanes where a triangle's plane stands in for a greater separation
    wide_mask by_gjk;      // lanes whose axis came from GJK, which prefers no kind of axis to another
    // In those, and where the axis is a triangle's normal: the hulls' farthest vertices along the axis, A's
    // and in the next byte B's.
    wide_word vertices;
    wide_simplex3 simplex;
} wide_query3;

INLINE wide_vec3 gather_half_extents(const shape *const boxes[LANES])
{
    return wide_first3(gather_shapes(boxes, FLOAT_AT(box3, half)));
}

INLINE wide_vec3 unit_z(void) { return (wide_vec3){wide_zero(), wide_zero(), wide_splat(1)}; }
INLINE wide_axis3 no_axis(void) { return (wide_axis3){unit_z(), wide_splat(-NO_POINT)}; }
INLINE wide separation_if(wide_mask valid, wide a) { return wide_select(valid, a, wide_splat(-NO_POINT)); }

INLINE wide_axis3 select_axis(wide_mask mask, wide_axis3 yes, wide_axis3 no)
{
    return (wide_axis3){wide_select3(mask, yes.normal, no.normal),
                        wide_select(mask, yes.separation, no.separation)};
}

// Takes the greater separation, but changes the normal only for a gain of more than `bias`.
INLINE void prefer_axis(wide_axis3 *best, wide_axis3 other, wide bias)
{
    const wide_mask better = wide_greater(other.separation, wide_add(best->separation, bias));
    best->normal = wide_select3(better, other.normal, best->normal);
    best->separation = wide_max(best->separation, other.separation);
}

INLINE void improve_axis(wide_axis3 *best, wide_axis3 other)
{
    best->normal = wide_select3(wide_greater(other.separation, best->separation), other.normal, best->normal);
    best->separation = wide_max(best->separation, other.separation);
}

// The greatest separation along this normal from which the shapes can come within the leeway.
INLINE wide closable_gap(const wide_pair3 *pair, wide_vec3 normal)
{
    return wide_min(wide_add(pair->leeway, wide_positive_part(wide_neg(wide_dot3(normal, pair->travel)))),
                    pair->margin);
}

INLINE wide_mask may_meet(const wide_pair3 *pair, wide_vec3 normal, wide separation)
{
    return wide_at_most(separation, closable_gap(pair, normal));
}

INLINE wide_pose3 invert_pose(const wide_pose3 *pose)
{
    return (wide_pose3){wide_neg3(wide_unrotate3(pose->rotation, pose->position)),
                        wide_transpose3(pose->rotation)};
}

// Each finds the axis between the cores, without B's radius. Past the margin it may be any that shows so.
wide_axis3 KERNEL(abut3_box_axis)(const wide_clip_input3 *input);
// Fills the query's axis, and if it takes GJK, `by_gjk`, `vertices` and `simplex`.
void KERNEL(abut3_hull_axis)(const wide_clip_input3 *input, wide_query3 *query);

void KERNEL(abut3_query_triangle)(const wide_clip_input3 *input, wide_query3 *query);

// An entry of the table in clip.c. The manifold comes in without points.
typedef void clipper3(const wide_clip_input3 *input, wide_manifold3 *manifold);

// Spheres and capsules need no second half.
clipper3 KERNEL(abut3_clip_round);
// For every pair that has a cylinder, a cone or a rounded shape.
clipper3 KERNEL(abut3_clip_curved);

#endif
