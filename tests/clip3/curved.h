// Cylinders, cones and rounded shapes, each beside the plain geometry that it was made from.
#ifndef ABUT_TESTS_CURVED3_H
#define ABUT_TESTS_CURVED3_H

#include "reference.h"

typedef enum curved_kind {
    CYLINDER = FIGURE_KINDS,
    CONE,
    ROUNDED_BOX,
    ROUNDED_HULL,
    ROUNDED_CYLINDER,
    ROUNDED_CONE,
    ALL_KINDS
} curved_kind;

// Any figure. If `disc_radius[0]` is not 0, its core is the hull of a disc about each of its two vertices.
typedef struct curved {
    figure base;
    double disc_radius[2];
    abut_shape core; // if it was rounded
} curved;

curved make_cylinder(abut_solver *solver, point from, point to, double radius);
curved make_cone(abut_solver *solver, point base, point tip, double radius);
curved make_rounded(abut_solver *solver, curved core, double rounding);
// About `size` across. `kind` is a figure_kind or a curved_kind.
curved draw_curved(abut_solver *solver, uint64_t *seed, uint32_t kind, double size);

// How far the posed figure reaches along a unit direction.
double extent_along(const curved *source, pose at, point along);
// From a point in the figure's body frame to its surface; negative inside.
double distance_to_curved(const curved *source, point at);

#endif
