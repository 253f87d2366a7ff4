// The parts of clipping cylinders, cones and rounded shapes. In their input the kinds are those of the cores,
// and B's radius is the sum of both.
#ifndef ABUT_3D_CURVED_H
#define ABUT_3D_CURVED_H

#include "patch.h"
#include "triangle.h"

// The axis between the cores, where one or both are frustums. A frustum is A only against its own kind, a
// capsule or a sphere.
wide_axis3 KERNEL(abut3_frustum_axis)(const wide_clip_input3 *input);

// Gives the height of B's core over the triangle's plane, and completes the other axes where they can be
// better. For a box or a hull, `height` and `axes` come in as the separating axis test left them.
void KERNEL(abut3_curved_triangle_axes)(const wide_clip_input3 *input, const wide_triangle_edge sides[3],
                                        uint32_t lanes, wide *height, wide_triangle_axes *axes);

// Finishes the manifold between the cores where B's face is a line, or a capsule's core.
void KERNEL(abut3_touch_along_line)(const wide_clip_input3 *input, const wide_query3 *query,
                                    const wide_face3 *a, const wide_face3 *b, const wide rounding[2],
                                    wide_manifold3 *manifold);

#endif
