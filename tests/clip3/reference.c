// The signed distance is the greatest separation along any direction. That direction is a face normal, the
// cross product of two edges, or the line between the closest points of two edges, so all of those are tried.
#include "reference.h"

#include "world/random.h"

static point normal_of(const point *vertices, const uint32_t corner[3])
{
    return direction(outer(minus(vertices[corner[1]], vertices[corner[0]]),
                           minus(vertices[corner[2]], vertices[corner[0]])));
}

static void add_edge(solid *to, uint32_t tail, uint32_t head)
{
    to->edges[to->edge_count][0] = (uint8_t)tail;
    to->edges[to->edge_count++][1] = (uint8_t)head;
}

void place_figure(const figure *source, pose at, solid *placed_solid)
{
    placed_solid->radius = source->radius;
    placed_solid->vertex_count = source->vertex_count;
    placed_solid->normal_count = source->triangle_count;
    placed_solid->edge_count = 0;
    for (uint32_t i = 0; i < source->vertex_count; i++)
        placed_solid->vertices[i] = placed(at, source->vertices[i]);
    uint8_t on_left[ABUT3_MAX_VERTICES][ABUT3_MAX_VERTICES];
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        const uint32_t *corner = source->triangles[i];
        placed_solid->normals[i] = normal_of(placed_solid->vertices, corner);
        for (uint32_t side = 0; side < 3; side++)
            on_left[corner[side]][corner[(side + 1) % 3]] = (uint8_t)i;
    }
    // The diagonal of a face is no edge.
    for (uint32_t i = 0; i < 3 * source->triangle_count; i++) {
        const uint32_t tail = source->triangles[i / 3][i % 3], head = source->triangles[i / 3][(i + 1) % 3];
        const point *normals = placed_solid->normals;
        if (source->kind == TRIANGLE ||
            (tail < head && norm(minus(normals[i / 3], normals[on_left[head][tail]])) > 1e-5))
            add_edge(placed_solid, tail, head);
    }
    if (source->triangle_count == 0)
        add_edge(placed_solid, 0, source->vertex_count - 1);
}

typedef struct interval {
    double low, high;
} interval;

static interval project(const solid *a, point normal)
{
    interval shadow = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < a->vertex_count; i++) {
        const double along = inner(a->vertices[i], normal);
        shadow.low = along < shadow.low ? along : shadow.low;
        shadow.high = along > shadow.high ? along : shadow.high;
    }
    return (interval){shadow.low - a->radius, shadow.high + a->radius};
}

double separation_along(const solid *a, const solid *b, point normal)
{
    return project(b, normal).low - project(a, normal).high;
}

static void try_both_ways(const solid *a, const solid *b, point way, distance *best)
{
    if (inner(way, way) < 1e-30)
        return;
    const point normal = direction(way);
    const interval of_a = project(a, normal), of_b = project(b, normal);
    const double ahead = of_b.low - of_a.high, behind = of_a.low - of_b.high;
    if (ahead > best->value || behind > best->value) {
        best->value = fmax(ahead, behind);
        best->normal = times(ahead > behind ? 1 : -1, normal);
    }
}

static void try_axis(point normal, double separation, distance *best)
{
    if (separation > best->by_axes) {
        best->by_axes = separation;
        best->axis = normal;
    }
}

double least_width(const solid *a)
{
    double least = a->normal_count > 1 ? INFINITY : 2 * a->radius;
    for (uint32_t i = 0; a->normal_count > 1 && i < a->normal_count; i++) {
        const interval shadow = project(a, a->normals[i]);
        least = fmin(least, shadow.high - shadow.low);
    }
    return least;
}

static point offset_to_edge(point from, point tail, point head)
{
    const point span = minus(head, tail);
    const double along = inner(minus(from, tail), span), whole = inner(span, span);
    return minus(along <= 0 ? tail : along >= whole ? head : mix(tail, along / whole, span), from);
}

// The shortest line from a vertex of one to an edge of the other.
static point shortest_link(const solid *a, const solid *b)
{
    point best = {INFINITY, 0, 0};
    for (uint32_t i = 0; i < a->vertex_count; i++)
        for (uint32_t j = 0; j < b->edge_count; j++) {
            const point link =
                offset_to_edge(a->vertices[i], b->vertices[b->edges[j][0]], b->vertices[b->edges[j][1]]);
            best = inner(link, link) < inner(best, best) ? link : best;
        }
    return best;
}

static point span_of(const solid *a, uint32_t edge)
{
    return minus(a->vertices[a->edges[edge][1]], a->vertices[a->edges[edge][0]]);
}

// Two edges give an axis of their own if they are not parallel, and each is its figure's foremost part.
static void try_edges(const solid *a, const solid *b, uint32_t of_a, uint32_t of_b, distance *best)
{
    const point across = outer(span_of(a, of_a), span_of(b, of_b));
    distance own = {.value = -INFINITY};
    try_both_ways(a, b, across, &own);
    const double apart =
        inner(own.normal, minus(b->vertices[b->edges[of_b][0]], a->vertices[a->edges[of_a][0]]));
    const double length = norm(span_of(a, of_a));
    if (norm(across) > 1e-4 * length * norm(span_of(b, of_b)) && apart - own.value < 1e-6 * length)
        try_axis(own.normal, own.value, best);
    if (own.value > best->value) {
        best->value = own.value;
        best->normal = own.normal;
    }
}

distance measure_distance(const solid *a, const solid *b)
{
    distance best = {.value = -INFINITY, .by_axes = -INFINITY};
    for (uint32_t i = 0; i < a->normal_count + b->normal_count; i++) {
        const point normal = i < a->normal_count ? a->normals[i] : times(-1, b->normals[i - a->normal_count]);
        try_both_ways(a, b, normal, &best);
        try_axis(normal, separation_along(a, b, normal), &best);
    }
    for (uint32_t i = 0; i < a->edge_count; i++)
        for (uint32_t j = 0; j < b->edge_count; j++)
            try_edges(a, b, i, j, &best);
    try_both_ways(a, b, shortest_link(a, b), &best);
    try_both_ways(a, b, shortest_link(b, a), &best);
    // Cores that are points or segments, and coincide, can leave in any direction square to them.
    try_both_ways(a, b, outer(plus(span_of(a, 0), (point){1e-12, 0, 0}), (point){1, 2, 3}), &best);
    return best;
}

double distance_to_point(const solid *a, point at)
{
    solid speck;
    speck.radius = 0;
    speck.vertex_count = 1;
    speck.edge_count = speck.normal_count = 0;
    speck.vertices[0] = at;
    add_edge(&speck, 0, 0);
    return measure_distance(a, &speck).value;
}

// The shortest turn that takes one direction to another, or to its opposite.
static turn turn_between(point from, point to)
{
    const point axis = outer(from, to);
    return norm(axis) > 1e-12 ? turn_about(axis, atan2(norm(axis), inner(from, to))) : NO_TURN;
}

// A turn of B that lays one of its faces, or edges, or both, along one of A's.
static turn draw_alignment(uint64_t *seed, const solid *a, const figure *b)
{
    solid own;
    place_figure(b, shifted(0, 0, 0), &own);
    const point edge_a = span_of(a, random_below(seed, a->edge_count));
    const point edge_b = span_of(&own, random_below(seed, own.edge_count));
    const uint32_t way = random_below(seed, 3);
    if (way == 0 || a->normal_count == 0)
        return turn_between(edge_b, edge_a);
    const point normal = a->normals[random_below(seed, a->normal_count)];
    if (own.normal_count == 0)
        return turn_between(edge_b, outer(normal, draw_point(seed, 1)));
    const turn flat = turn_between(own.normals[random_below(seed, own.normal_count)], times(-1, normal));
    const point shadow_a = outer(normal, edge_a), shadow_b = outer(normal, turned(flat, edge_b));
    const double twist = atan2(inner(normal, outer(shadow_b, shadow_a)), inner(shadow_b, shadow_a));
    return combine(turn_about(normal, way == 1 ? twist : draw(seed, 0, 2 * PI)), flat);
}

meeting draw_meeting(uint64_t *seed, const figure *a, const figure *b, double size)
{
    static const double tilts[] = {0, 1e-7, 1e-5, 1e-3, 3e-2}, gaps[] = {0, 1e-4, 5e-3, 3e-2, 0.3};
    meeting pair = {.a = a, .b = b};
    pair.pose_a.rotation = random_below(seed, 4) ? draw_turn(seed) : NO_TURN;
    pair.pose_b.rotation = draw_turn(seed);
    solid of_a, of_b;
    place_figure(a, pair.pose_a, &of_a);
    if (random_below(seed, 2)) {
        const double tilt = tilts[random_below(seed, COUNT(tilts))];
        const turn aligned = draw_alignment(seed, &of_a, b);
        pair.pose_b.rotation = combine(turn_about(draw_point(seed, 1), tilt), aligned);
    }
    pair.pose_b.position = draw_point(seed, 0.8 * size);
    if (random_below(seed, 5)) {
        place_figure(b, pair.pose_b, &of_b);
        const distance now = measure_distance(&of_a, &of_b);
        const double gap = size * gaps[random_below(seed, COUNT(gaps))];
        pair.pose_b.position = mix(pair.pose_b.position, draw(seed, -gap, gap) - now.value, now.normal);
    }
    return pair;
}
