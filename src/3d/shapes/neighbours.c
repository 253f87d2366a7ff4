#include "neighbours.h"

#include "kinds.h"

#include <stdbool.h>
#include <string.h>

// A triangle that is thinner than this fraction of its length has no normal that floats could give.
#define LEAST_ASPECT 1e-6
// The sine of a bend that is taken for rounding in a flat surface, or in two faces laid back to back.
#define LEAST_BEND_SINE 1e-4
#define NO_CORNER UINT32_MAX

enum {
    // Triangles without area are looked through, up to this many in a row.
    MAX_SLIVERS = 8,
    // These keep the work linear where very many triangles share a vertex. Any spoke is a sound one, and only
    // an edge with that many triangles at both ends can be left open.
    MAX_SPOKE_SEARCH = 32,
    MAX_EDGE_SEARCH = 256
};

static uint64_t hash_position(vector3 position)
{
    uint64_t words[3], hash = 0;
    memcpy(words, &position, sizeof words);
    for (int i = 0; i < 3; i++) {
        hash = (hash ^ words[i] ^ words[i] >> 32) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

void abut3_weld_mesh(mesh3 *mesh, uint32_t *table, size_t slots)
{
    memset(table, 0xff, slots * sizeof *table);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const vector3 position = corner_position(mesh, corner);
        size_t slot = (size_t)hash_position(position) & (slots - 1);
        while (table[slot] != UINT32_MAX && largest3(abs3(sub3(mesh->vertices[table[slot]], position))) > 0)
            slot = (slot + 1) & (slots - 1);
        if (table[slot] == UINT32_MAX)
            table[slot] = mesh->corners[corner];
        mesh->corners[corner] = table[slot];
    }
}

// A triangle that names a vertex twice joins nothing: the two on either side of it share its one edge.
static bool has_three_vertices(const mesh3 *mesh, uint32_t corner)
{
    const uint32_t *vertex = mesh->corners + corner / 3 * 3;
    return vertex[0] != vertex[1] && vertex[1] != vertex[2] && vertex[2] != vertex[0];
}

void abut3_link_mesh(mesh3 *mesh)
{
    const uint32_t corner_count = 3 * mesh->triangle_count;
    memset(mesh->first, 0, ((size_t)mesh->vertex_count + 1) * sizeof *mesh->first);
    for (uint32_t corner = 0; corner < corner_count; corner++)
        mesh->first[mesh->corners[corner]] += has_three_vertices(mesh, corner);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        mesh->first[vertex + 1] += mesh->first[vertex];
    for (uint32_t corner = corner_count; corner-- > 0;)
        if (has_three_vertices(mesh, corner))
            mesh->around[--mesh->first[mesh->corners[corner]]] = corner;
}

uint32_t abut3_longest_edge(const mesh3 *mesh, uint32_t triangle)
{
    uint32_t longest = 3 * triangle;
    for (uint32_t corner = longest + 1; corner < 3 * triangle + 3; corner++) {
        const vector3 span = edge_span(mesh, corner), best = edge_span(mesh, longest);
        longest = dot3(span, span) > dot3(best, best) ? corner : longest;
    }
    return longest;
}

vector3 abut3_mesh_normal(const mesh3 *mesh, uint32_t triangle)
{
    const vector3 area = cross3(edge_span(mesh, 3 * triangle), edge_span(mesh, 3 * triangle + 1));
    const double length = length3(edge_span(mesh, abut3_longest_edge(mesh, triangle)));
    const bool has_area = length3(area) > length * larger(mesh->least_height, LEAST_ASPECT * length);
    return has_area ? unit3(area) : (vector3){0, 0, 0};
}

// The corners around a vertex, up to a limit.
typedef struct fan {
    const uint32_t *corners;
    uint32_t count;
} fan;

static fan fan_at(const mesh3 *mesh, uint32_t vertex, uint32_t limit)
{
    const uint32_t count = mesh->first[vertex + 1] - mesh->first[vertex];
    return (fan){mesh->around + mesh->first[vertex], count < limit ? count : limit};
}

// Lists the edges that run against a corner's edge, and gives their number.
static uint32_t find_twins(const mesh3 *mesh, uint32_t corner, uint32_t twins[MAX_EDGE_SEARCH])
{
    const uint32_t tail = mesh->corners[corner], head = mesh->corners[next_corner(corner)];
    const fan at_tail = fan_at(mesh, tail, MAX_EDGE_SEARCH), at_head = fan_at(mesh, head, MAX_EDGE_SEARCH);
    const bool from_tail = at_tail.count < at_head.count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < (from_tail ? at_tail.count : at_head.count); i++) {
        const uint32_t other = from_tail ? previous_corner(at_tail.corners[i]) : at_head.corners[i];
        if (mesh->corners[other] == head && mesh->corners[next_corner(other)] == tail)
            twins[count++] = other;
    }
    return count;
}

// The bend from a triangle with this normal to a neighbour, across an edge with this outward direction.
static double bend_between(vector3 normal, vector3 outward, vector3 neighbour)
{
    const double sine = dot3(neighbour, outward), cosine = dot3(neighbour, normal);
    if (sine > LEAST_BEND_SINE)
        return smaller(1 - cosine, OPEN_BEND);
    return cosine < 0 && sine > -LEAST_BEND_SINE ? OPEN_BEND : FLAT_BEND;
}

float abut3_mesh_bend(const mesh3 *mesh, uint32_t corner)
{
    const vector3 normal = abut3_mesh_normal(mesh, corner / 3);
    const vector3 outward = unit3(cross3(edge_span(mesh, corner), normal));
    double bend = OPEN_BEND;
    for (uint32_t slivers = 0; slivers <= MAX_SLIVERS && corner != NO_CORNER; slivers++) {
        uint32_t twins[MAX_EDGE_SEARCH];
        const uint32_t count = find_twins(mesh, corner, twins);
        corner = NO_CORNER;
        // Of several neighbours, the surface carries on along the highest.
        for (uint32_t i = 0; i < count; i++) {
            const vector3 neighbour = abut3_mesh_normal(mesh, twins[i] / 3);
            const uint32_t longest = abut3_longest_edge(mesh, twins[i] / 3);
            if (dot3(neighbour, neighbour) > 0)
                bend = smaller(bend, bend_between(normal, outward, neighbour));
            else
                corner = twins[i] == longest ? next_corner(longest) : longest;
        }
    }
    return (float)bend;
}

vector3 abut3_mesh_spoke(const mesh3 *mesh, uint32_t corner, vector3 direction)
{
    const fan around = fan_at(mesh, mesh->corners[corner], MAX_SPOKE_SEARCH);
    vector3 best = unit3(edge_span(mesh, corner));
    for (uint32_t i = 0; i < around.count; i++) {
        const vector3 spokes[2] = {unit3(edge_span(mesh, around.corners[i])),
                                   unit3(scale3(-1, edge_span(mesh, previous_corner(around.corners[i]))))};
        for (uint32_t j = 0; j < 2; j++)
            best = dot3(spokes[j], direction) < dot3(best, direction) ? spokes[j] : best;
    }
    return best;
}
