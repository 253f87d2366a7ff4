// How a circle's centre meets a face or its end, and the manifold of one point that this makes.
#ifndef ABUT_2D_CIRCLE_H
#define ABUT_2D_CIRCLE_H

#include "outline.h"

// B is the circle.
typedef struct wide_nearest {
    wide_vec2 normal;
    wide height; // of B's centre along the normal, from A's core
    wide_word feature;
} wide_nearest;

// Along the face's normal; or, in the lanes of `round`, from the face's nearer end.
INLINE wide_nearest nearest_on_face(const wide_face *face, wide_projection projection, wide_mask round)
{
    const wide distance = wide_length2(projection.offset);
    const wide_word end = word_select(projection.at_to, face->next, face->index);
    round = mask_and(round, wide_greater(distance, wide_splat(LEAST_OFFSET)));
    return (wide_nearest){wide_select2(round, wide_unit2(projection.offset), face->normal),
                          wide_select(round, distance, projection.height),
                          word_select(round, pack_feature(end, word_splat(0), ABUT_VERTEX, ABUT_VERTEX),
                                      pack_feature(face->index, word_splat(0), ABUT_FACE, ABUT_VERTEX))};
}

INLINE void finish_circle(const wide_pair2 *pair, wide_nearest nearest, wide radius_a, wide radius_b,
                          wide_manifold2 *manifold)
{
    const wide separation = wide_sub(nearest.height, wide_add(radius_a, radius_b)),
               none = wide_splat(NO_POINT);
    const wide_vec2 point = midway(pair->b_in_a.position, nearest.normal, nearest.height, radius_b, radius_a);
    *manifold = (wide_manifold2){
        .normal = nearest.normal,
        .point = {point, point},
        .separation = {wide_select(wide_at_most(separation, pair->margin), separation, none), none},
        .feature = {nearest.feature, nearest.feature},
        .gap = wide_positive_part(separation),
    };
}

#endif
