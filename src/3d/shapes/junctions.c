// The open edges go into a tree, and each looks there for those that it lies along. An edge has one bend but
// may have many neighbours, so the bend is found at even steps along it, and the median is taken.
#include "junctions.h"

#include "base/vector.h"
#include "bend.h"

#include <float.h>

// Metres. Edges that are this close, after allowing for the rounding of their coordinates, are one seam.
#define SEAM_WIDTH 1e-4

enum {
    SAMPLES = 8,
    // These keep the work linear where very many open edges cross. One edge may visit so many nodes. It may
    // try so many other edges, and also use the tries that earlier edges have left.
    MAX_VISITS = 64,
    TRIES_AN_EDGE = 48, // a grid with a crack at every edge needs 27
    FIRST_SPARE_TRIES = 1 << 20,
    EDGES_IN_RUN = 4
};

typedef struct open_edge {
    uint32_t corner;
    float width;         // of a seam here
    float bend[SAMPLES]; // sample i is (i + 1/2) / SAMPLES of the way along
} open_edge;

typedef struct seam_search {
    const mesh3 *mesh;
    open_edge *edges;
    item_box *boxes;
    tree tree;
} seam_search;

static void start_edge(const seam_search *search, uint32_t index, uint32_t corner, double least_width)
{
    const vector3 tail = corner_position(search->mesh, corner);
    const vector3 head = corner_position(search->mesh, next_corner(corner));
    open_edge *edge = &search->edges[index];
    edge->corner = corner;
    edge->width = (float)(least_width + 2 * FLT_EPSILON * largest3(larger3(abs3(tail), abs3(head))));
    for (uint32_t i = 0; i < SAMPLES; i++)
        edge->bend[i] = OPEN_BEND;
    const vector3 margin = {edge->width, edge->width, edge->width};
    store3(search->boxes[index].lower, sub3(smaller3(tail, head), margin));
    store3(search->boxes[index].upper, add3(larger3(tail, head), margin));
}

// Notes a neighbour that lies beside an edge between two fractions of its length.
static void cover(const mesh3 *mesh, open_edge *edge, const open_edge *neighbour, double from, double to)
{
    const vector3 normal = mesh->normals[edge->corner / 3];
    const float bend = bend_between(normal, cross3(edge_span(mesh, edge->corner), normal),
                                    mesh->normals[neighbour->corner / 3]);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const double at = (i + 0.5) / (double)SAMPLES;
        if (from <= at && at <= to && bend < edge->bend[i])
            edge->bend[i] = bend;
    }
}

// Does nothing unless `edge` is the shorter, or as long: the longer gives the truer line.
static void try_seam(const mesh3 *mesh, open_edge *edge, open_edge *other)
{
    const vector3 span = edge_span(mesh, edge->corner), line = edge_span(mesh, other->corner);
    const double squared = dot3(line, line), along = dot3(span, line);
    if (along >= 0 || dot3(span, span) > squared || edge->corner / 3 == other->corner / 3)
        return;
    // The edge's tail and head, and the stretch that the two share, as fractions of the other.
    const vector3 offset = sub3(corner_position(mesh, edge->corner), corner_position(mesh, other->corner));
    const double tail = dot3(offset, line) / squared, head = tail + along / squared;
    const double shared[2] = {larger(head, 0), smaller(tail, 1)};
    const double width = larger(edge->width, other->width), slack = width / sqrt(squared);
    if (shared[1] - shared[0] <= slack)
        return;
    double own[2]; // the same stretch as fractions of the edge
    for (uint32_t i = 0; i < 2; i++) {
        own[i] = (tail - shared[i]) / (tail - head);
        const vector3 gap = sub3(add3(offset, scale3(own[i], span)), scale3(shared[i], line));
        if (dot3(gap, gap) > width * width)
            return;
    }
    const double own_slack = slack / (tail - head);
    cover(mesh, edge, other, own[1] - own_slack, own[0] + own_slack);
    cover(mesh, other, edge, shared[0] - slack, shared[1] + slack);
}

static uint32_t children_that_meet(const tree_node *node, const item_box *box)
{
    uint32_t apart[TREE_WIDTH] = {0}, meeting = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        for (uint32_t i = 0; i < TREE_WIDTH; i++)
            apart[i] |= (uint32_t)(node->lower[axis][i] > box->upper[axis]) |
                        (uint32_t)(node->upper[axis][i] < box->lower[axis]);
    for (uint32_t i = 0; i < TREE_WIDTH; i++)
        meeting |= (apart[i] ^ 1) << i;
    return meeting;
}

static bool boxes_meet(const item_box *a, const item_box *b)
{
    uint32_t apart = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        apart |= (uint32_t)(a->lower[axis] > b->upper[axis]) | (uint32_t)(a->upper[axis] < b->lower[axis]);
    return !apart;
}

// Gives how many of the tries are left.
static uint32_t find_seams(const seam_search *search, uint32_t index, uint32_t tries)
{
    const item_box *box = &search->boxes[index];
    uint32_t stack[TREE_DEPTH * TREE_WIDTH], pending = 1;
    stack[0] = 0;
    for (uint32_t visits = 0; pending > 0 && visits < MAX_VISITS; visits++) {
        const tree_node *node = &search->tree.nodes[stack[--pending]];
        for (uint32_t children = children_that_meet(node, box); children; children &= children - 1) {
            const uint32_t link = node->link[lowest_bit(children)];
            const uint32_t first = link >> TREE_RUN_BITS, count = link & ((1U << TREE_RUN_BITS) - 1);
            if (count == 0)
                stack[pending++] = first;
            for (uint32_t i = first; i < first + count; i++)
                if (boxes_meet(box, &search->boxes[search->tree.order[i]])) {
                    if (tries-- == 0)
                        return 0;
                    try_seam(search->mesh, &search->edges[index], &search->edges[search->tree.order[i]]);
                }
        }
    }
    return tries;
}

// The least bend that half of the samples reach.
static float median_bend(const open_edge *edge)
{
    float median = OPEN_BEND;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint32_t reached = 0;
        for (uint32_t j = 0; j < SAMPLES; j++)
            reached += edge->bend[j] <= edge->bend[i];
        if (reached >= SAMPLES / 2 && edge->bend[i] < median)
            median = edge->bend[i];
    }
    return median;
}

abut_status abut3_close_junctions(mesh3 *mesh, scope scratch)
{
    const uint32_t corner_count = 3 * mesh->triangle_count;
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < corner_count; corner++)
        count += mesh->bends[corner] == OPEN_BEND;
    seam_search search = {.mesh = mesh};
    TRY(TAKE(&scratch, search.edges, count));
    TRY(TAKE(&scratch, search.boxes, count));
    for (uint32_t corner = 0, index = 0; corner < corner_count; corner++)
        if (mesh->bends[corner] == OPEN_BEND)
            start_edge(&search, index++, corner, SEAM_WIDTH * scratch.arena->env->length_unit);
    TRY(abut_build_tree(search.boxes, count, EDGES_IN_RUN, &scratch, &search.tree));
    for (uint32_t i = 0, spare = FIRST_SPARE_TRIES; i < count; i++)
        spare = find_seams(&search, search.tree.order[i], at_most(spare, UINT32_MAX / 2) + TRIES_AN_EDGE);
    for (uint32_t i = 0; i < count; i++)
        mesh->bends[search.edges[i].corner] = median_bend(&search.edges[i]);
    return ABUT_OK;
}
