#include "wrap.h"

#include <string.h>

vector3 abut3_site_position(const wrapping *wrap, const site *point)
{
    return (vector3){point->at[0] * wrap->step.x, point->at[1] * wrap->step.y, point->at[2] * wrap->step.z};
}

vector3 abut3_facet_area(const wrapping *wrap, const facet *face)
{
    const vector3 step = wrap->step;
    return (vector3){(double)face->normal[0] * step.y * step.z, (double)face->normal[1] * step.z * step.x,
                     (double)face->normal[2] * step.x * step.y};
}

static int64_t volume_above(const facet *face, const site *point)
{
    return face->normal[0] * point->at[0] + face->normal[1] * point->at[1] + face->normal[2] * point->at[2] -
           face->offset;
}

static double height_above(const facet *face, const site *point)
{
    return face->scale * (double)volume_above(face, point);
}

static facet facet_through(const wrapping *wrap, uint8_t first, uint8_t second, uint8_t third)
{
    const int32_t *a = wrap->vertices[first].at, *b = wrap->vertices[second].at,
                  *c = wrap->vertices[third].at;
    facet face = {.vertex = {first, second, third}, .alive = true};
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        face.normal[i] = (int64_t)(b[j] - a[j]) * (c[k] - a[k]) - (int64_t)(b[k] - a[k]) * (c[j] - a[j]);
        face.offset += face.normal[i] * a[i];
    }
    const double area = length3(abut3_facet_area(wrap, &face));
    face.scale = area > 0 ? wrap->step.x * wrap->step.y * wrap->step.z / area : 0;
    return face;
}

// How far a site is from the point, line or plane through the first `known` vertices, times a constant.
static double distance_from_known(const wrapping *wrap, uint32_t known, const site *point)
{
    if (known == 3)
        return fabs(height_above(&wrap->facets[0], point));
    const vector3 at = abut3_site_position(wrap, point),
                  first = abut3_site_position(wrap, &wrap->vertices[0]);
    const vector3 away =
        known == 2 ? area3(first, abut3_site_position(wrap, &wrap->vertices[1]), at) : sub3(at, first);
    return dot3(away, away);
}

double abut3_start_wrapping(wrapping *wrap, const site *sites, uint32_t count)
{
    // The site that is farthest from any other is a corner.
    wrap->vertices[0] = sites[0];
    double farthest = 0;
    for (uint32_t known = 0; known < 4; known++) {
        if (known == 3)
            wrap->facets[0] = facet_through(wrap, 0, 1, 2);
        uint32_t best = 0;
        farthest = 0;
        for (uint32_t i = 0; i < count; i++) {
            const double distance = distance_from_known(wrap, known, &sites[i]);
            best = distance > farthest ? i : best;
            farthest = larger(distance, farthest);
        }
        wrap->vertices[known] = sites[best];
    }
    const bool turned = volume_above(&wrap->facets[0], &wrap->vertices[3]) > 0;
    const uint8_t second = turned ? 2 : 1, third = turned ? 1 : 2;
    wrap->facets[0] = facet_through(wrap, 0, second, third);
    wrap->facets[1] = facet_through(wrap, second, 0, 3);
    wrap->facets[2] = facet_through(wrap, third, second, 3);
    wrap->facets[3] = facet_through(wrap, 0, third, 3);
    wrap->vertex_count = wrap->facet_count = 4;
    return farthest;
}

void abut3_place_site(const wrapping *wrap, site *point)
{
    point->height = -INFINITY;
    for (uint32_t i = 0; i < wrap->facet_count; i++) {
        const double height = height_above(&wrap->facets[i], point);
        if (wrap->facets[i].alive && height > point->height) {
            point->height = height;
            point->facet = i;
        }
    }
}

// Replaces the facets that see the site by a cone from their rim, and marks their slots in `replaced`.
static void add_vertex(wrapping *wrap, const site *point, bool replaced[MAX_FACETS])
{
    const uint8_t apex = (uint8_t)wrap->vertex_count++;
    wrap->vertices[apex] = *point;
    // The rim is a simple loop, made of the edges whose reverse is in no facet that sees the site.
    uint8_t edges[3 * MAX_FACETS][2];
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < wrap->facet_count; i++) {
        facet *face = &wrap->facets[i];
        replaced[i] = face->alive && volume_above(face, point) > 0;
        face->alive &= !replaced[i];
        for (uint32_t side = 0; replaced[i] && side < 3; side++) {
            const uint8_t from = face->vertex[side], to = face->vertex[(side + 1) % 3];
            uint32_t reverse = 0;
            while (reverse < edge_count && (edges[reverse][0] != to || edges[reverse][1] != from))
                reverse++;
            if (reverse < edge_count)
                memmove(edges[reverse], edges[--edge_count], sizeof edges[0]);
            else
                memcpy(edges[edge_count++], (const uint8_t[2]){from, to}, sizeof edges[0]);
        }
    }
    for (uint32_t i = 0, slot = 0; i < edge_count; i++) {
        while (slot < wrap->facet_count && wrap->facets[slot].alive)
            slot++;
        wrap->facet_count += slot == wrap->facet_count;
        wrap->facets[slot] = facet_through(wrap, edges[i][0], edges[i][1], apex);
    }
}

// Moves the sites that are still outside to the front, the highest first, and gives their number.
// Only those whose facet is marked are placed again, or all if `replaced` is null.
static uint32_t sift_sites(const wrapping *wrap, site *sites, uint32_t count, const bool *replaced,
                           double tolerance)
{
    uint32_t outside = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!replaced || replaced[sites[i].facet])
            abut3_place_site(wrap, &sites[i]);
        const site point = sites[i];
        if (point.height <= tolerance)
            continue;
        const uint32_t place = point.height > sites[0].height ? 0 : outside;
        sites[i] = sites[outside];
        sites[outside++] = sites[place];
        sites[place] = point;
    }
    return outside;
}

bool abut3_finish_wrapping(wrapping *wrap, site *sites, uint32_t count, double tolerance)
{
    bool replaced[MAX_FACETS];
    // A site that was close to the old facets may be well above a new one, so all get another look.
    for (uint32_t outside; (outside = sift_sites(wrap, sites, count, NULL, tolerance)) > 0;)
        for (; outside > 0; outside = sift_sites(wrap, sites, outside, replaced, tolerance)) {
            if (wrap->vertex_count == MAX_WRAPPED)
                return false;
            add_vertex(wrap, &sites[0], replaced);
        }
    return true;
}
