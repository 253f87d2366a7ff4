#include "neighbours.h"

#include "bend.h"
#include "junctions.h"
#include "shapes/cooked_format.h"

enum {
    // Triangles without area are looked through, up to this many in a row.
    MAX_SLIVERS = 8,
    // These keep the work linear where very many triangles share a vertex or an edge. Any spoke is a sound
    // one.
    MAX_SPOKE_SEARCH = 32,
    MAX_EDGE_SEARCH = 256
};

typedef struct links {
    uint32_t *first;   // vertex_count + 1 places in `around`
    uint32_t *around;  // the corners at each vertex, in their order
    uint32_t *twin;    // for each edge, the first that runs against it, or NONE
    uint32_t *sibling; // for each edge, the next that runs with it, or NONE
    uint32_t *mark;    // for each vertex; NONE between uses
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
    for (uint32_t end = corner_count; end > 0; end -= 3)
        if (has_three_vertices(mesh->corners + end - 3))
            for (uint32_t corner = end - 3; corner < end; corner++)
                links->around[--links->first[mesh->corners[corner]]] = corner;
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
    for (uint32_t i = 0; i < count; i++)
        links->twin[around[i]] = links->mark[mesh->corners[next_corner(around[i])]];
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

static void find_bends(mesh3 *mesh, const links *links, uint32_t triangle)
{
    const uint32_t first = 3 * triangle;
    const vector3 normal = mesh->normals[triangle];
    const vector3 at[4] = {corner_position(mesh, first), corner_position(mesh, first + 1),
                           corner_position(mesh, first + 2), corner_position(mesh, first)};
    const bool solid = has_area(mesh, triangle);
    for (uint32_t i = 0; i < 3; i++)
        mesh->bends[first + i] =
            solid ? find_bend(mesh, links, first + i, normal, cross3(sub3(at[i + 1], at[i]), normal))
                  : COLLAPSED_BEND;
}

// The edges from a vertex.
typedef struct star {
    vector3 centre;
    uint32_t count;
    uint32_t tip[2 * MAX_SPOKE_SEARCH];
    vector3 span[2 * MAX_SPOKE_SEARCH], direction[2 * MAX_SPOKE_SEARCH];
} star;

// Marks each tip with its place in the star.
static void gather_star(const mesh3 *mesh, const links *links, const uint32_t *around, uint32_t count,
                        star *star)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count && i < MAX_SPOKE_SEARCH; i++) {
        const uint32_t tips[2] = {mesh->corners[next_corner(around[i])],
                                  mesh->corners[previous_corner(around[i])]};
        for (uint32_t j = 0; j < 2; j++)
            if (links->mark[tips[j]] == NONE) {
                links->mark[tips[j]] = found;
                star->tip[found++] = tips[j];
            }
    }
    star->count = found;
    for (uint32_t i = 0; i < found; i++) {
        star->span[i] = sub3(load3(mesh_vertex(mesh, star->tip[i])), star->centre);
        star->direction[i] = unit3(star->span[i]);
    }
}

// Gives the tip that lies most nearly opposite to `span`. Of equals, `own` comes first.
INLINE uint32_t opposite_tip(const star *star, vector3 span, uint32_t own, vector3 own_direction)
{
    double least = dot3(own_direction, span);
    for (uint32_t i = 0; i < star->count; i++) {
        const double along = dot3(star->direction[i], span);
        own ^= (own ^ star->tip[i]) & (0U - (along < least));
        least = smaller(least, along);
    }
    return own;
}

// A ridge that runs into a corner hides it if it carries on beyond, so a corner's spoke is the edge that is
// most nearly opposite to the sharper of its own two.
static void find_spokes(mesh3 *mesh, const links *links, uint32_t vertex)
{
    const uint32_t *around = links->around + links->first[vertex];
    const uint32_t count = links->first[vertex + 1] - links->first[vertex];
    star star;
    star.centre = load3(mesh_vertex(mesh, vertex));
    gather_star(mesh, links, around, count, &star);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t corner = around[i], before = previous_corner(corner);
        const uint32_t own = mesh->corners[next_corner(corner)], other = mesh->corners[before];
        const uint32_t sharper = own ^ ((own ^ other) & (0U - (mesh->bends[corner] < mesh->bends[before])));
        mesh->spokes[corner] =
            i < MAX_SPOKE_SEARCH
                ? opposite_tip(&star, star.span[links->mark[sharper]], own, star.direction[links->mark[own]])
                : opposite_tip(&star, sub3(load3(mesh_vertex(mesh, sharper)), star.centre), own,
                               unit3(edge_span(mesh, corner)));
    }
    for (uint32_t i = 0; i < star.count; i++)
        links->mark[star.tip[i]] = NONE;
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
        find_spokes(mesh, &links, vertex);
    return ABUT_OK;
}
