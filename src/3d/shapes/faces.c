// Merges the triangles of a hull into faces. A face grows by one triangle and one new corner at a time, and
// only while it stays convex, so however uneven the input is, the faces still tile the surface.
#include "polyhedron.h"

#include <stdbool.h>
#include <string.h>

// The triangle that has the edge from `from` to `to`, and its third corner.
static uint32_t find_triangle(const polyhedron *solid, uint8_t from, uint8_t to, uint8_t *apex)
{
    for (uint32_t i = 0; i < solid->triangle_count; i++)
        for (uint32_t side = 0; side < 3; side++) {
            const uint8_t *vertex = solid->triangles[i].vertex;
            if (vertex[side] == from && vertex[(side + 1) % 3] == to) {
                *apex = vertex[(side + 2) % 3];
                return i;
            }
        }
    return 0;
}

// Whether a new corner after the one at `place` keeps the face flat and convex.
static bool fits_face(const polyhedron *solid, const hull_face *face, uint32_t place, uint8_t apex)
{
    vector3 around[4];
    for (uint32_t i = 0; i < 4; i++)
        around[i] = solid->vertices[face->loop[(place + face->count + i - 1) % face->count]];
    const vector3 at = solid->vertices[apex];
    return !memchr(face->loop, apex, face->count) &&
           fabs(dot3(face->normal, sub3(at, solid->vertices[face->loop[0]]))) <= 2 * solid->tolerance &&
           dot3(face->normal, area3(around[0], around[1], at)) > 0 &&
           dot3(face->normal, area3(at, around[2], around[3])) > 0;
}

static void grow_face(const polyhedron *solid, uint32_t seed, bool *taken, hull_face *face)
{
    vector3 area = solid->triangles[seed].area;
    *face = (hull_face){.normal = unit3(area), .count = 3};
    memcpy(face->loop, solid->triangles[seed].vertex, 3);
    taken[seed] = true;
    for (uint32_t place = 0; place < face->count;) {
        uint8_t apex = 0;
        const uint32_t across =
            find_triangle(solid, face->loop[(place + 1) % face->count], face->loop[place], &apex);
        if (taken[across] || dot3(face->normal, solid->triangles[across].area) <= 0 ||
            !fits_face(solid, face, place, apex)) {
            place++;
            continue;
        }
        taken[across] = true;
        memmove(&face->loop[place + 2], &face->loop[place + 1], face->count++ - place - 1);
        face->loop[place + 1] = apex;
        area = add3(area, solid->triangles[across].area);
        face->normal = unit3(area);
    }
}

void abut3_merge_faces(polyhedron *solid)
{
    bool taken[MAX_HULL_FACES] = {false};
    for (solid->face_count = 0;; solid->face_count++) {
        // The largest triangle that is left has the surest plane.
        uint32_t seed = 0;
        double largest = -1;
        for (uint32_t i = 0; i < solid->triangle_count; i++) {
            const double size = dot3(solid->triangles[i].area, solid->triangles[i].area);
            if (!taken[i] && size > largest) {
                seed = i;
                largest = size;
            }
        }
        if (largest < 0)
            return;
        grow_face(solid, seed, taken, &solid->faces[solid->face_count]);
    }
}
