// A polytope grows inside the Minkowski difference of the cores, always towards the point of its surface that
// is nearest to the origin. Its signed distance from the origin is an upper bound, and the separation along
// any direction is a lower one.
#include "polytope.h"

#include "world/random.h"

enum {
    MOST_POINTS = 200,
    MOST_FACETS = 8 * MOST_POINTS
};

typedef struct facet {
    uint32_t corner[3];
    point normal;
    double offset;
} facet;

typedef struct polytope {
    uint32_t point_count, facet_count;
    point points[MOST_POINTS];
    facet facets[MOST_FACETS];
} polytope;

static point farthest_in_core(const curved *source, pose at, point along)
{
    const figure *base = &source->base;
    const point local = turned((turn){times(-1, at.rotation.axis), at.rotation.w}, along);
    point outward = {0, 0, 0}, best = base->vertices[0];
    if (source->disc_radius[0] > 0) {
        const point axis = minus(base->vertices[1], base->vertices[0]),
                    across = outer(outer(axis, local), axis);
        outward = norm(across) > 0 ? direction(across) : outward;
    }
    for (uint32_t i = 0; i < base->vertex_count; i++) {
        const point next = mix(base->vertices[i], i < 2 ? source->disc_radius[i] : 0, outward);
        best = inner(next, local) > inner(best, local) ? next : best;
    }
    return placed(at, best);
}

// Of A - B.
static point farthest(const curved_meeting *pair, point along)
{
    return minus(farthest_in_core(pair->a, pair->pose_a, along),
                 farthest_in_core(pair->b, pair->pose_b, times(-1, along)));
}

static point farthest_either_way(const curved_meeting *pair, point from, point along)
{
    const point ahead = farthest(pair, along), behind = farthest(pair, times(-1, along));
    return inner(minus(ahead, from), along) > inner(minus(from, behind), along) ? ahead : behind;
}

static void add_facet(polytope *body, uint32_t a, uint32_t b, uint32_t c)
{
    const point *at = body->points, normal = direction(outer(minus(at[b], at[a]), minus(at[c], at[a])));
    assert_true(body->facet_count < MOST_FACETS);
    body->facets[body->facet_count++] = (facet){{a, b, c}, normal, inner(normal, at[a])};
}

static void start_polytope(const curved_meeting *pair, polytope *body)
{
    point *at = body->points;
    at[0] = farthest(pair, (point){0.3, 0.5, 0.7});
    at[1] = farthest(pair, (point){-0.3, -0.5, -0.7});
    at[2] = farthest_either_way(pair, at[0], outer(minus(at[1], at[0]), (point){0.83, -0.51, 0.07}));
    const point up = outer(minus(at[1], at[0]), minus(at[2], at[0]));
    at[3] = farthest_either_way(pair, at[0], up);
    const uint32_t b = inner(minus(at[3], at[0]), up) < 0 ? 1 : 2, c = 3 - b;
    body->point_count = 4;
    body->facet_count = 0;
    add_facet(body, 0, b, c);
    add_facet(body, b, 0, 3);
    add_facet(body, c, b, 3);
    add_facet(body, 0, c, 3);
}

static bool has_edge(const facet *facets, uint32_t count, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < 3; k++)
            if (facets[i].corner[k] == from && facets[i].corner[(k + 1) % 3] == to)
                return true;
    return false;
}

static void add_point(polytope *body, point added, double flat)
{
    static facet seen[MOST_FACETS];
    uint32_t seen_count = 0, kept = 0;
    for (uint32_t i = 0; i < body->facet_count; i++) {
        const facet own = body->facets[i];
        *(inner(own.normal, added) - own.offset > flat ? &seen[seen_count++] : &body->facets[kept++]) = own;
    }
    body->facet_count = kept;
    body->points[body->point_count] = added;
    for (uint32_t i = 0; i < 3 * seen_count; i++) {
        const uint32_t from = seen[i / 3].corner[i % 3], to = seen[i / 3].corner[(i + 1) % 3];
        if (!has_edge(seen, seen_count, to, from))
            add_facet(body, from, to, body->point_count);
    }
    body->point_count++;
}

// The origin's signed distance from the polytope, and the outward direction at the nearest point.
static double find_nearest(const polytope *body, point *outward)
{
    const facet *best = body->facets, *end = best + body->facet_count;
    for (const facet *own = best; own < end; own++)
        best = own->offset < best->offset ? own : best;
    *outward = best->normal;
    if (best->offset >= 0)
        return -best->offset;
    double least = INFINITY;
    for (const facet *own = body->facets; own < end; own++) {
        bool over = own->offset < 0;
        for (uint32_t k = 0; k < 3 && own->offset < 0; k++) {
            const point tail = body->points[own->corner[k]],
                        span = minus(body->points[own->corner[(k + 1) % 3]], tail);
            const point nearest = mix(tail, fmin(fmax(-inner(tail, span) / inner(span, span), 0), 1), span);
            over &= inner(outer(tail, span), own->normal) >= 0;
            if (norm(nearest) < least && norm(nearest) > 0) {
                least = norm(nearest);
                *outward = times(-1 / least, nearest);
            }
        }
        if (over) {
            *outward = own->normal;
            return -own->offset;
        }
    }
    return least;
}

double separation_between(const curved_meeting *pair, point normal)
{
    return -extent_along(pair->a, pair->pose_a, normal) -
           extent_along(pair->b, pair->pose_b, times(-1, normal));
}

bracket bracket_distance(const curved_meeting *pair, double precision)
{
    static polytope body;
    start_polytope(pair, &body);
    const double radii = pair->a->base.radius + pair->b->base.radius;
    bracket found = {-INFINITY, INFINITY, {0, 0, 1}};
    // Rounding can tear a polytope that has slivers. It then has more facets than Euler's formula allows.
    while (body.point_count < MOST_POINTS && body.facet_count <= 2 * body.point_count - 4) {
        point normal;
        found.most = fmin(found.most, find_nearest(&body, &normal) - radii);
        const point added = farthest(pair, normal);
        if (-inner(added, normal) - radii > found.least)
            found = (bracket){-inner(added, normal) - radii, found.most, normal};
        if (found.most - found.least <= precision)
            break;
        add_point(&body, added, 1e-5 * precision);
    }
    return found;
}

// A face normal or an edge of the core, in its body's frame; for a cylinder or a cone, its axis, or a line of
// its side, or the normal there.
static point draw_feature(uint64_t *seed, const curved *source)
{
    const figure *base = &source->base;
    if (base->vertex_count == 1)
        return draw_point(seed, 1);
    if (base->vertex_count == 2) {
        const point axis = minus(base->vertices[1], base->vertices[0]),
                    round = outer(axis, draw_point(seed, 1));
        const point line =
            mix(axis, source->disc_radius[1] - source->disc_radius[0], direction(outer(round, axis)));
        const uint32_t way = random_below(seed, 3);
        return way == 0 ? axis : way == 1 ? line : outer(line, round);
    }
    const uint32_t *corner = base->triangles[random_below(seed, base->triangle_count)];
    const point edge = minus(base->vertices[corner[1]], base->vertices[corner[0]]);
    return random_below(seed, 2) ? edge
                                 : outer(edge, minus(base->vertices[corner[2]], base->vertices[corner[0]]));
}

curved_meeting draw_curved_meeting(uint64_t *seed, const curved *a, const curved *b, double size)
{
    static const double tilts[] = {0, 1e-7, 1e-5, 1e-3, 3e-2}, gaps[] = {0, 1e-4, 5e-3, 3e-2, 0.3};
    curved_meeting pair = {.a = a, .b = b};
    pair.pose_a.rotation = random_below(seed, 4) ? draw_turn(seed) : NO_TURN;
    pair.pose_b.rotation = draw_turn(seed);
    if (random_below(seed, 2)) {
        const point of_a = turned(pair.pose_a.rotation, draw_feature(seed, a));
        const point of_b = turned(pair.pose_b.rotation, draw_feature(seed, b)), axis = outer(of_b, of_a);
        const turn aligned =
            turn_about(axis, atan2(norm(axis), inner(of_b, of_a)) - PI * random_below(seed, 2));
        const double tilt = tilts[random_below(seed, COUNT(tilts))];
        pair.pose_b.rotation =
            combine(turn_about(draw_point(seed, 1), tilt), combine(aligned, pair.pose_b.rotation));
    }
    pair.pose_b.position = draw_point(seed, 0.8 * size);
    if (random_below(seed, 5)) {
        const bracket now = bracket_distance(&pair, 1e-7 * size);
        const double gap = size * gaps[random_below(seed, COUNT(gaps))];
        pair.pose_b.position = mix(pair.pose_b.position, draw(seed, -gap, gap) - now.least, now.normal);
    }
    return pair;
}
