// Which of a cloud of points are the corners of its hull.
#include "base/error.h"
#include "base/memory.h"
#include "check.h"
#include "polyhedron.h"
#include "tuning/geometry.h"
#include "wrap.h"

// Rounding: to the grid, as a fraction of the hull's size, and to floats, as one of its coordinates.
#define GRID_NOISE (4 / (double)GRID_STEPS)
#define FLOAT_NOISE (2.0 * FLT_EPSILON)

typedef struct cloud {
    double size, noise;
} cloud;

static int32_t snap(double offset, double step) { return step > 0 ? (int32_t)(offset / step + 0.5) : 0; }

static cloud lay_grid(wrapping *wrap, const vector3 *points, uint32_t count, site *sites)
{
    vector3 lower = points[0], upper = points[0];
    for (uint32_t i = 1; i < count; i++) {
        lower = smaller3(lower, points[i]);
        upper = larger3(upper, points[i]);
    }
    const vector3 step = wrap->step = scale3(1 / (double)GRID_STEPS, sub3(upper, lower));
    for (uint32_t i = 0; i < count; i++) {
        const vector3 offset = sub3(points[i], lower);
        sites[i] = (site){.at = {snap(offset.x, step.x), snap(offset.y, step.y), snap(offset.z, step.z)},
                          .source = i};
    }
    const double size = largest3(sub3(upper, lower));
    return (cloud){size, GRID_NOISE * size + FLOAT_NOISE * largest3(larger3(abs3(lower), abs3(upper)))};
}

// Lists the vertices that are on the surface, each with the sum of its facets' normals.
static uint32_t list_vertices(const wrapping *wrap, site *corners, vector3 *outward)
{
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < wrap->vertex_count; vertex++) {
        bool used = false;
        outward[count] = (vector3){0, 0, 0};
        for (const facet *face = wrap->facets; face < wrap->facets + wrap->facet_count; face++)
            if (face->alive &&
                (face->vertex[0] == vertex || face->vertex[1] == vertex || face->vertex[2] == vertex)) {
                outward[count] = add3(outward[count], unit3(abut3_facet_area(wrap, face)));
                used = true;
            }
        corners[count] = wrap->vertices[vertex];
        count += used;
    }
    return count;
}

// Whether a point is outside the hull of the others by more than the tolerance. Overwrites the wrapping.
static bool stands_out(wrapping *wrap, site point, vector3 outward, site *others, uint32_t count,
                       double tolerance)
{
    const vector3 at = abut3_site_position(wrap, &point), direction = unit3(outward);
    double lead = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        lead = smaller(lead, dot3(direction, sub3(at, abut3_site_position(wrap, &others[i]))));
    if (lead > tolerance || abut3_start_wrapping(wrap, others, count) <= tolerance ||
        !abut3_finish_wrapping(wrap, others, count, 0))
        return true;
    abut3_place_site(wrap, &point);
    return point.height > tolerance;
}

// A point that was the farthest when it was added may end up on an edge or a face.
static uint32_t keep_corners(wrapping *wrap, site corners[MAX_WRAPPED], double tolerance)
{
    vector3 outward[MAX_WRAPPED];
    site others[MAX_WRAPPED];
    uint32_t count = list_vertices(wrap, corners, outward);
    for (uint32_t i = count; i-- > 0;) {
        for (uint32_t j = 0; j + 1 < count; j++)
            others[j] = corners[j == i ? count - 1 : j];
        if (!stands_out(wrap, corners[i], outward[i], others, count - 1, tolerance))
            corners[i] = corners[--count];
    }
    return count;
}

static void copy_surface(const wrapping *wrap, const vector3 *points, polyhedron *solid)
{
    uint8_t number[MAX_WRAPPED] = {0}; // from 1
    solid->vertex_count = solid->triangle_count = 0;
    for (const facet *face = wrap->facets; face < wrap->facets + wrap->facet_count; face++) {
        if (!face->alive)
            continue;
        hull_triangle *triangle = &solid->triangles[solid->triangle_count++];
        triangle->area = abut3_facet_area(wrap, face);
        for (uint32_t i = 0; i < 3; i++) {
            const uint8_t vertex = face->vertex[i];
            if (!number[vertex]) {
                solid->vertices[solid->vertex_count++] = points[wrap->vertices[vertex].source];
                number[vertex] = (uint8_t)solid->vertex_count;
            }
            triangle->vertex[i] = (uint8_t)(number[vertex] - 1);
        }
    }
}

static abut_status wrap_corners(const shape_table *table, const vector3 *points, site *sites, uint32_t count,
                                polyhedron *solid)
{
    wrapping wrap;
    const cloud given = lay_grid(&wrap, points, count, sites);
    const double thickness = abut3_start_wrapping(&wrap, sites, count);
    if (thickness <= FLAT_NOISES * given.noise)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "hull: the points are flat: they lie in one plane");
    const double bump = smaller(smaller(BUMP_OF_SIZE * given.size, BUMP_OF_THICKNESS * thickness),
                                BUMP_METRES * table->env->length_unit);
    solid->tolerance = larger(given.noise, bump);

    site corners[MAX_WRAPPED];
    const uint32_t corner_count = abut3_finish_wrapping(&wrap, sites, count, solid->tolerance)
                                      ? keep_corners(&wrap, corners, solid->tolerance)
                                      : UINT32_MAX;
    if (corner_count > ABUT3_MAX_VERTICES)
        return abut_fail(table->env, ABUT_OVER_LIMIT, "hull: it has more than %d corners",
                         ABUT3_MAX_VERTICES);
    abut3_start_wrapping(&wrap, corners, corner_count);
    abut3_finish_wrapping(&wrap, corners, corner_count, 0);
    copy_surface(&wrap, points, solid);
    return ABUT_OK;
}

abut_status abut3_find_corners(shape_table *table, const vector3 *points, uint32_t count, polyhedron *solid)
{
    site *sites = abut_allocate_items(table->env, count, sizeof *sites);
    if (!sites)
        return ABUT_OUT_OF_MEMORY;
    const abut_status status = wrap_corners(table, points, sites, count, solid);
    abut_release(table->env, sites, count * sizeof *sites);
    return status;
}
