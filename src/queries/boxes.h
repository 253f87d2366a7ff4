// The box with which a piece walks down another's tree.
#ifndef ABUT_QUERIES_BOXES_H
#define ABUT_QUERIES_BOXES_H

#include "search.h"
#include "shapes/composite.h"

INLINE float size_of_vector(const float a[3]) { return fabsf(a[0]) + fabsf(a[1]) + fabsf(a[2]); }

INLINE transform frame_of(const search *search, const piece *piece)
{
    return transform_of(search->axes, piece->where.position, piece->where.rotation, piece->where.scale);
}

// A piece's share of the tolerance of any of its leaves is no more than this.
INLINE float rounding_of_piece(const piece *piece)
{
    return QUERY_ROUNDING * size_of_vector(piece->where.position) +
           piece->where.scale * rounding_of(piece->shape);
}

INLINE piece probe_of(const search *search, const query *query)
{
    piece probe = {.where.scale = 1, .shape = query->probe.shape ? query->probe.shape : search->tests->point};
    memcpy(probe.where.rotation, query->probe.rotation, sizeof probe.where.rotation);
    return probe;
}

// An oriented box in the query's frame. It has world units, and the axes of `own`.
typedef struct piece_box {
    transform own; // its origin is the box's centre
    float half[3];
    float radius; // with the query's margin, and what the piece adds to the tolerance
} piece_box;

INLINE void box_piece(const search *search, const query *query, const piece *piece, piece_box *box)
{
    const float skin =
        query->margin + BOX_TOLERANCES * (QUERY_TOLERANCE * search->length_unit + rounding_of_piece(piece));
    if (piece->shape == search->tests->point) {
        *box = (piece_box){.own = no_transform(), .radius = skin};
        return;
    }
    boxed_shape boxed;
    if (is_composite(piece->shape))
        box_composite(as_composite(piece->shape), &boxed);
    else
        search->job->shapes->geometry->box(piece->shape, &boxed);
    const transform frame = frame_of(search, piece);
    transform own;
    chain_transforms(3, &frame, &boxed.own, &own);
    box->own = own;
    transform_point(3, &own, boxed.middle, box->own.origin);
    for (uint32_t i = 0; i < 3; i++)
        box->half[i] = own.scale * boxed.half[i];
    box->radius = own.scale * boxed.radius + skin;
}

// How far the box reaches from its centre along a unit axis.
INLINE float extent_along(const piece_box *box, const float axis[3])
{
    float extent = box->radius;
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        extent += box->half[i] * fabsf(dot(axis, box->own.axis[i]));
    return extent;
}

#endif
