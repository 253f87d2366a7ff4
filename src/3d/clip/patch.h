// The second half of clipping: where the two faces that lie most squarely across the axis cover each other.
// Face, edge and corner contacts all take this one way, so a manifold does not jump when the axis changes
// from one kind to another.
#ifndef ABUT_3D_PATCH_H
#define ABUT_3D_PATCH_H

#include "abut/abut3.h"
#include "axis.h"

typedef struct wide_corner3 {
    wide_vec3 at;
    wide_word index; // also names the edge that leaves it
} wide_corner3;

// A convex polygon, counter-clockwise from outside; or the core of a capsule, which has no normal.
// Lanes with fewer than `count` corners repeat their first, and so does corner[count].
typedef struct wide_face3 {
    wide_vec3 normal;
    wide offset;
    wide_word index;
    uint32_t count;
    wide_corner3 corner[ABUT3_MAX_VERTICES];
} wide_face3;

// The corners of a hull that are not its face's, but are almost level with it.
typedef struct wide_fringe3 {
    uint32_t count;
    wide_corner3 corner[MOST_FRINGE_CORNERS];
    wide_mask has[MOST_FRINGE_CORNERS];
} wide_fringe3;

// A point of the patch. x and y lie across the axis, and z along it, midway between the surfaces.
typedef struct wide_candidate3 {
    wide_vec3 at;
    wide separation; // NO_POINT in the lanes that do not have it
    wide_word feature;
} wide_candidate3;

// The faces of A and B that meet along `normal`, in A's frame. Only the lanes in `near` mean anything.
void KERNEL(abut3_find_faces)(const wide_clip_input3 *input, const wide_query3 *query, wide_face3 *a,
                              wide_face3 *b);

// The face of each hull that lies most squarely across `direction` and holds its farthest point that way.
// `side` is 0 for A and 1 for B, and `direction` is in that hull's frame.
void KERNEL(abut3_find_hull_face)(const wide_clip_input3 *input, const wide_query3 *query, uint32_t side,
                                  const wide_vec3 *direction, wide_face3 *face);

// For these lanes of one side, whose shapes are hulls. `face` and the fringe are in A's frame.
void KERNEL(abut3_find_fringe)(const wide_clip_input3 *input, const wide_query3 *query, uint32_t side,
                               const wide_face3 *face, wide_mask lanes, wide_fringe3 *fringe);

// Where GJK gave the axis, the normal of A's face or else B's replaces it if that is within the bias. A stack
// then keeps one exact normal, however rounding tilts its faces.
void KERNEL(abut3_prefer_faces)(const wide_clip_input3 *input, const wide_face3 *a, const wide_face3 *b,
                                wide_query3 *query);

// Writes the manifold's points. Uses up both faces.
void KERNEL(abut3_clip_faces)(const wide_clip_input3 *input, const wide_query3 *query, wide_face3 *a,
                              wide_face3 *b, wide_manifold3 *manifold);

// Keeps the deepest candidate and up to three that span the most area with it. `view` has their axes. The
// `uneven` lanes have too many to choose from by area alone, and prefer those that will land first.
void KERNEL(abut3_reduce_patch)(const wide_clip_input3 *input, const wide_query3 *query,
                                const wide_candidate3 *candidates, uint32_t count, const wide_mat3 *view,
                                wide_mask uneven, wide_candidate3 kept[4]);

#endif
