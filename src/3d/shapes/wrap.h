// A triangulated convex hull that grows one point at a time, farthest first (Barber, Dobkin and Huhdanpaa,
// "The Quickhull Algorithm for Convex Hulls", 1996). Points lie on an integer grid, where the side of a plane
// that a point is on is exact. So no input can tear or fold the surface.
#ifndef ABUT_3D_WRAP_H
#define ABUT_3D_WRAP_H

#include "vector.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    GRID_STEPS = 1 << 20, // a product of three coordinates fits 64 bits
    MAX_WRAPPED = 255,    // points added; some of them end up inside, or in the middle of a face
    MAX_FACETS = 2 * MAX_WRAPPED
};

typedef struct site {
    int32_t at[3];   // 0 to GRID_STEPS
    uint32_t source; // the caller's index
    uint32_t facet;  // while it waits: the facet that it is highest above
    double height;   // and how high
} site;

typedef struct facet {
    int64_t normal[3], offset; // on the grid
    double scale;              // from those to a height in world units
    uint8_t vertex[3];         // counter-clockwise from outside
    bool alive;
} facet;

typedef struct wrapping {
    vector3 step; // of the grid, in world units
    uint32_t vertex_count, facet_count;
    site vertices[MAX_WRAPPED];
    facet facets[MAX_FACETS];
} wrapping;

// Starts from a large tetrahedron, and gives its height; 0 if the sites are coplanar. `step` must be set.
double abut3_start_wrapping(wrapping *wrap, const site *sites, uint32_t count);

// Adds sites until none is more than `tolerance` above a facet, and reorders them. False if it runs out of
// room.
bool abut3_finish_wrapping(wrapping *wrap, site *sites, uint32_t count, double tolerance);

// Sets the site's facet and height.
void abut3_place_site(const wrapping *wrap, site *point);

// In world units, from the grid's origin.
vector3 abut3_site_position(const wrapping *wrap, const site *point);

// Twice the facet's area in world units, along its normal.
vector3 abut3_facet_area(const wrapping *wrap, const facet *face);

#endif
