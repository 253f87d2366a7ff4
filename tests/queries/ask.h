// Makes the queries from arrays of structs in double precision, and draws shapes to make them of.
#ifndef ABUT_TESTS_QUERIES_ASK_H
#define ABUT_TESTS_QUERIES_ASK_H

#include "../composites/model.h"

// With no model it is a point.
typedef struct figure {
    const model *model;
    pose at;
} figure;

typedef struct hit {
    uint64_t id;
    uint32_t result, part, surface, cast_part;
    double fraction;
    point at, normal;
} hit;

typedef struct gap {
    double distance;
    point on[2], normal;
    uint32_t part[2];
} gap;

// One query, and what the library answered.
typedef struct inquiry {
    figure target, probe;
    point path;
    double margin;
    hit hit;
    gap gap;

    abut_shape shape[2]; // of the target and the probe
    float rotation[2][4];
} inquiry;

// Each fills in what its columns need.
abut_posed_shapes targets_of(const bench *b, inquiry *all, uint32_t count);
abut_casts casts_of(const bench *b, inquiry *all, uint32_t count, uint32_t flags);
abut_rays rays_of(const inquiry *all, uint32_t flags);
abut_hits hits_of(inquiry *all);

void ask_rays(const bench *b, inquiry *all, uint32_t count, uint32_t flags);
void ask_casts(const bench *b, inquiry *all, uint32_t count, uint32_t flags);
void ask_distances(const bench *b, inquiry *all, uint32_t count, float range);

enum {
    ROUNDED_BOX = CONVEX_KINDS,
    ROUNDED_CYLINDER, // in 2D, these three are rounded polygons
    ROUNDED_CONE,
    SOLE_KINDS,
    GROUND = SOLE_KINDS,
    SHEET, // two-sided ground
    HEIGHTS,
    COMPOUND,
    ANY_KINDS
};

// Of a convex_kind or one of the above, within a few metres of its origin. A 2D segment that collides on both
// sides is `two_sided`.
const model *draw_kind(bench *b, uint32_t kind);

#endif
