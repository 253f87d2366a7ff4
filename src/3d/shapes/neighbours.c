#include "neighbours.h"

#include "base/vector.h"
#include "bend.h"
#include "junctions.h"
#include "shapes/cooked_format.h"

#include <float.h>

enum {
    // Triangles without area are looked through, up to this many in a row.
    MAX_SLIVERS = 8,
    // These keep the work linear where very many triangles share a vertex or an edge. Any spoke is a sound
    // one.
    MAX_SPOKE_SEARCH = 32,
    MAX_EDGE_SEARCH = 256,
    SPOKE_LANES = 8
};

typedef struct links {
    uint32_t *first;   // vertex_count + 1 places in `around`
    uint32_t *around;  // the corners at each vertex, in their order
    uint32_t *twin;    // for each edge, the first that runs against it, or NONE
    uint32_t *sibling; // for each edge, the next that runs with it, or NONE
    uint32_t *mark;    // for each vertex; NONE between uses
    bool *is_open;     // for each vertex: some edge that leaves it has no twin
} links;

static void find_normals(mesh3 *mesh, float length_unit)
{
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *vertex = mesh->corners + 3 * (size_t)triangle;
        double area[3];
        const bool solid = triangle_area(mesh_vertex(mesh, vertex[0]), mesh_vertex(mesh, vertex[1]),
                                         mesh_vertex(mesh, vertex[2]), length_unit, area);
        mesh->normals[triangle] = solid ? unit3((vector3){area[0], area[1], area[2]}) : (vector3){0, 0, 0};
    }
}

// A triangle that names a vertex twice joins nothing: the two on either side of it share its one edge.
static bool has_three_vertices(const uint32_t vertex[3])
{
    return vertex[0] != vertex[1] && vertex[1] != vertex[2] && vertex[2] != vertex[0];
}

static void list_corners(const mesh3 *mesh, const links *links)
{
    const uint32_t corner_count = 3 * mesh->triangle_count;
    memset(links->first, 0, ((size_t)mesh->vertex_count + 1) * sizeof *links->first);
    for (uint32_t first = 0; first < corner_count; first += 3)
        if (has_three_vertices(mesh->corners + first))
            for (uint32_t i = 0; i < 3; i++)
                links->first[mesh->corners[first + i]]++;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        links->first[vertex + 1] += links->first[vertex];
    for (uint32_t triangle = mesh->triangle_count; triangle-- > 0;) {
        const uint32_t *vertex = mesh->corners + 3 * (size_t)triangle;
        if (has_three_vertices(vertex))
            for (uint32_t i = 0; i < 3; i++)
                links->around[--links->first[vertex[i]]] = 3 * triangle + i;
    }
}

// Each edge that comes into the vertex is listed at its other end, where the edges that leave look for it.
static void find_twins(const mesh3 *mesh, const links *links, uint32_t vertex)
{
    const uint32_t *around = links->around + links->first[vertex];
    const uint32_t count = links->first[vertex + 1] - links->first[vertex];
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t incoming = previous_corner(around[i]);
        links->sibling[incoming] = links->mark[mesh->corners[incoming]];
        links->mark[mesh->corners[incoming]] = incoming;
    }
    bool is_open = false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t twin = links->mark[mesh->corners[next_corner(around[i])]];
        links->twin[around[i]] = twin;
        is_open |= twin == NONE;
    }
    links->is_open[vertex] = is_open;
    for (uint32_t i = 0; i < count; i++)
        links->mark[mesh->corners[previous_corner(around[i])]] = NONE;
}

// The edge by which to leave a triangle without area that was entered by `entry`.
static uint32_t way_through(const mesh3 *mesh, uint32_t entry)
{
    const uint32_t first = entry / 3 * 3;
    uint32_t longest = first;
    for (uint32_t corner = first + 1; corner < first + 3; corner++) {
        const vector3 span = edge_span(mesh, corner), best = edge_span(mesh, longest);
        longest = dot3(span, span) > dot3(best, best) ? corner : longest;
    }
    return entry == longest ? next_corner(longest) : longest;
}

// Of several neighbours, the surface carries on along the highest.
static float find_bend(const mesh3 *mesh, const links *links, uint32_t edge, vector3 normal, vector3 outward)
{
    float bend = OPEN_BEND;
    for (uint32_t slivers = 0; slivers <= MAX_SLIVERS; slivers++) {
        uint32_t sliver = NONE;
        for (uint32_t twin = links->twin[edge], tried = 0; twin != NONE && tried < MAX_EDGE_SEARCH;
             twin = links->sibling[twin], tried++) {
            if (has_area(mesh, twin / 3)) {
                const float found = bend_between(normal, outward, mesh->normals[twin / 3]);
                bend = found < bend ? found : bend;
            } else {
                sliver = twin;
            }
        }
        if (sliver == NONE)
            break;
        edge = way_through(mesh, sliver);
    }
    return bend;
}

// Whether an edge and one other are all that join their two vertices, so that they have the same bend.
static bool is_paired(const links *links, uint32_t edge, uint32_t twin)
{
    return links->twin[twin] == edge && (links->sibling[edge] & links->sibling[twin]) == NONE;
}

static void find_bends(mesh3 *mesh, const links *links, uint32_t triangle)
{
    const uint32_t first = 3 * triangle;
    const vector3 normal = mesh->normals[triangle];
    const bool solid = has_area(mesh, triangle);
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t edge = first + i, twin = links->twin[edge];
        if (!solid) {
            mesh->bends[edge] = COLLAPSED_BEND;
        } else if (twin < first && is_paired(links, edge, twin) && mesh->bends[twin] != COLLAPSED_BEND) {
            mesh->bends[edge] = mesh->bends[twin];
        } else {
            const vector3 span =
                sub3(corner_position(mesh, first + (i + 1) % 3), corner_position(mesh, edge));
            mesh->bends[edge] = find_bend(mesh, links, edge, normal, cross3(span, normal));
        }
    }
}

// One edge of each corner at a vertex, laid out so that a compiler can work on SPOKE_LANES of them at once.
typedef struct fan {
    float x[MAX_SPOKE_SEARCH], y[MAX_SPOKE_SEARCH], z[MAX_SPOKE_SEARCH];
    uint32_t tip[MAX_SPOKE_SEARCH];
} fan;

INLINE void set_edge(fan *edges, uint32_t i, const mesh3 *mesh, const float centre[3], uint32_t tip)
{
    const float *at = mesh_vertex(mesh, tip);
    edges->x[i] = at[0] - centre[0];
    edges->y[i] = at[1] - centre[1];
    edges->z[i] = at[2] - centre[2];
    edges->tip[i] = tip;
}

// For SPOKE_LANES edges from `first` on, finds the tip of the candidate that is most nearly opposite to each.
INLINE void find_opposites(const fan *edges, uint32_t first, const fan *candidates, uint32_t count,
                           float least[SPOKE_LANES], uint32_t tips[SPOKE_LANES])
{
    const float *x = edges->x + first, *y = edges->y + first, *z = edges->z + first;
    for (uint32_t j = 0; j < count; j++) {
        const float way[3] = {candidates->x[j], candidates->y[j], candidates->z[j]};
        const float scale = 1 / sqrtf(dot(way, way) + FLT_MIN);
        // Unrolled, this loop would be left to the SLP vectoriser, which is off.
#pragma GCC unroll 1
        for (size_t i = 0; i < SPOKE_LANES; i++) {
            const float along = scale * (x[i] * way[0] + y[i] * way[1] + z[i] * way[2]);
            tips[i] ^= (tips[i] ^ candidates->tip[j]) & (0U - (along < least[i]));
            least[i] = along < least[i] ? along : least[i];
        }
    }
}

// A ridge that runs into a corner hides it if it carries on beyond, so a corner's spoke is the edge that is
// most nearly opposite to the sharper of its own two. Every edge at a vertex leaves one of its corners,
// unless the vertex `is_open`.
static void find_spokes(mesh3 *mesh, uint32_t vertex, const uint32_t *around, uint32_t count, bool is_open)
{
    const float *at = mesh_vertex(mesh, vertex), centre[3] = {at[0], at[1], at[2]};
    fan leaving, arriving, sharper;
    const uint32_t last_block = (count - 1) / SPOKE_LANES * SPOKE_LANES;
    for (size_t i = 0; i < SPOKE_LANES; i++)
        sharper.x[last_block + i] = sharper.y[last_block + i] = sharper.z[last_block + i] = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t corner = around[i], before = previous_corner(corner);
        const uint32_t tips[2] = {mesh->corners[next_corner(corner)], mesh->corners[before]};
        set_edge(&leaving, i, mesh, centre, tips[0]);
        set_edge(&sharper, i, mesh, centre, tips[mesh->bends[corner] < mesh->bends[before]]);
        if (is_open)
            set_edge(&arriving, i, mesh, centre, tips[1]);
    }
    for (uint32_t first = 0; first < count; first += SPOKE_LANES) {
        float least[SPOKE_LANES];
        uint32_t tips[SPOKE_LANES] = {0};
        for (size_t i = 0; i < SPOKE_LANES; i++)
            least[i] = FLT_MAX;
        find_opposites(&sharper, first, &leaving, count, least, tips);
        find_opposites(&sharper, first, &arriving, is_open ? count : 0, least, tips);
        for (uint32_t i = first; i < at_most(count, first + SPOKE_LANES); i++)
            mesh->spokes[around[i]] = tips[i - first];
    }
}

abut_status abut3_find_neighbours(mesh3 *mesh, mesh_seams seams, scope *scratch)
{
    const uint32_t corner_count = 3 * mesh->triangle_count;
    TRY(TAKE(scratch, mesh->normals, mesh->triangle_count));
    TRY(TAKE(scratch, mesh->bends, corner_count));
    TRY(TAKE(scratch, mesh->spokes, corner_count));
    scope inner = *scratch;
    links links = {.twin = mesh->spokes}; // the twins are done with before the spokes are found
    TRY(TAKE(&inner, links.first, mesh->vertex_count + 1));
    TRY(TAKE(&inner, links.around, corner_count));
    TRY(TAKE(&inner, links.sibling, corner_count));
    TRY(TAKE(&inner, links.mark, mesh->vertex_count));
    TRY(TAKE(&inner, links.is_open, mesh->vertex_count));
    memset(links.mark, 0xff, mesh->vertex_count * sizeof *links.mark);

    find_normals(mesh, scratch->arena->env->length_unit);
    list_corners(mesh, &links);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        find_twins(mesh, &links, vertex);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        find_bends(mesh, &links, triangle);
    if (seams == ANY_SEAMS)
        TRY(abut3_close_junctions(mesh, inner));
    // The corners of a triangle that joins nothing are at no vertex's list.
    memcpy(mesh->spokes, mesh->corners, corner_count * sizeof *mesh->spokes);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        for (uint32_t i = links.first[vertex], end = links.first[vertex + 1]; i < end; i += MAX_SPOKE_SEARCH)
            find_spokes(mesh, vertex, links.around + i, at_most(end - i, MAX_SPOKE_SEARCH),
                        links.is_open[vertex]);
    return ABUT_OK;
}
