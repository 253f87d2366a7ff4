// Any two convex cores, known only by their support points.
#ifndef ABUT_3D_SUPPORT_H
#define ABUT_3D_SUPPORT_H

#include "frustum.h"
#include "hull_lanes.h"

// In its own frame. Each kind uses one of the other members.
typedef struct wide_core {
    shape_kind3 kind;
    wide_vec3 half; // of a box, a capsule or a sphere
    wide_frustum frustum;
    wide_vec3 corner[3]; // of a triangle
    const wide_vertices *vertices;
} wide_core;

typedef struct wide_cores {
    const wide_clip_input3 *input;
    wide_core a, b;
    wide precision; // a search ends when it can gain no more than this
} wide_cores;

INLINE wide search_precision(const wide_clip_input3 *input)
{
    return wide_add(wide_times(GJK_PRECISION, input->tolerance),
                    wide_times(GJK_ROUNDING, wide_add(input->reach_a, input->reach_b)));
}

// Only the pairs in `lanes` can be searched. `vertices` is room for those of both sides.
void KERNEL(abut3_gather_cores)(const wide_clip_input3 *input, uint32_t lanes, wide_vertices vertices[2],
                                wide_cores *cores);

// Replaces `best` where the cores are farther apart along this unit normal, by more than `bias`.
void KERNEL(abut3_try_normal)(const wide_cores *cores, const wide_vec3 *normal, const wide *bias,
                              wide_axis3 *best);

// Improves an axis until no other has a greater separation. It keeps its normal where that is as good as any,
// so one that is exact stays so. Past the margin the result may be any axis that shows so.
void KERNEL(abut3_search_axis)(const wide_cores *cores, uint32_t lanes, wide_axis3 *best);

#endif
