// The fast search for the axis between a hull and another solid. It solves nearly all pairs that are apart
// or overlap a little, and leaves the rest to the separating axis tests.
#ifndef ABUT_3D_HULL_GJK_H
#define ABUT_3D_HULL_GJK_H

#include "axis.h"

typedef struct wide_gjk_result {
    wide_axis3 axis;    // between the cores; past the margin it may be any that shows so
    wide_word vertices; // that lie farthest along it: A's index, and in the next byte B's if it is a hull
    wide_mask solved;   // in the other lanes, the axis is only a lower bound
    wide_simplex3 simplex;
} wide_gjk_result;

// A is a hull. `guess` is of length 1.
void KERNEL(abut3_hull_gjk)(const wide_clip_input3 *input, const wide_vec3 *guess, uint32_t lanes,
                            wide_gjk_result *result);

#endif
