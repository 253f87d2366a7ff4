#include "judge.h"

// A fraction of a leaf's size. Leaves that still meet when each has shrunk by this much do more than graze.
#define SHRINKAGE 1e-3
#define REFERENCE_ERROR 1e-6

static uint32_t leaves_of(const figure *whole) { return whole->model ? whole->model->count : 1; }

static piece dot_at(point at) { return (piece){.points = {at}, .count = 1}; }

// In a frame whose origin is `origin`.
static piece leaf_of(const figure *whole, uint32_t leaf, point origin)
{
    assert_in_range(leaf, 0, leaves_of(whole) - 1);
    const pose at = {minus(whole->at.position, origin), whole->at.rotation};
    return whole->model ? place_piece(&whole->model->pieces[leaf], at, 1) : dot_at(at.position);
}

static point middle_of(const piece *leaf)
{
    point sum = {0, 0, 0};
    for (uint32_t i = 0; i < leaf->count; i++)
        sum = mix(sum, 1.0 / leaf->count, leaf->points[i]);
    return sum;
}

static piece shrink(piece leaf)
{
    const point middle = middle_of(&leaf);
    for (uint32_t i = 0; i < leaf.count; i++)
        leaf.points[i] = mix(leaf.points[i], SHRINKAGE, minus(middle, leaf.points[i]));
    leaf.discs[0] *= 1 - SHRINKAGE;
    leaf.discs[1] *= 1 - SHRINKAGE;
    leaf.radius = fmax(leaf.radius - 2 * ALLOWED, 0);
    return leaf;
}

static double reach_of(const piece *leaf)
{
    const point middle = middle_of(leaf);
    double reach = 0;
    for (uint32_t i = 0; i < leaf->count; i++)
        reach = fmax(reach, norm(minus(leaf->points[i], middle)));
    return reach + leaf->discs[0] + leaf->radius;
}

// No more than their distance as B moves.
static double rough_distance(const piece *a, const piece *b, point path)
{
    const point between = minus(middle_of(a), middle_of(b));
    const double along = norm(path) > 0 ? fmin(fmax(inner(between, path) / inner(path, path), 0), 1) : 0;
    return norm(mix(between, -along, path)) - reach_of(a) - reach_of(b);
}

static double distance_between(const piece *a, const piece *b)
{
    return swept_distance(a, b, (point){0, 0, 0});
}

static double distance_from(const piece *leaf, point at)
{
    const piece dot = dot_at(at);
    return distance_between(leaf, &dot);
}

static double extent_of(const piece *leaf, point along)
{
    return inner(farthest_along(leaf, along), along) + leaf->radius;
}

// The side on which a leaf collides, or 0 if it has no back.
static point facing_of(const bench *b, const piece *leaf)
{
    if (!leaf->flat || (b->axes == 2 && leaf->two_sided))
        return (point){0, 0, 0};
    const point edge = minus(leaf->points[1], leaf->points[0]);
    return direction(b->axes == 2 ? (point){-edge.y, edge.x, 0}
                                  : outer(edge, minus(leaf->points[2], leaf->points[0])));
}

// How squarely a path meets the back of either leaf; negative if it meets their fronts.
static double from_behind(const bench *b, const piece *target, const piece *probe, point path)
{
    const point of_target = facing_of(b, target), of_probe = facing_of(b, probe), along = direction(path);
    return fmax(norm(of_target) > 0 ? inner(of_target, along) : -1,
                norm(of_probe) > 0 ? -inner(of_probe, along) : -1);
}

void judge_hit(const bench *b, const inquiry *asked)
{
    const hit *found = &asked->hit;
    if (found->result == ABUT_MISSED) {
        assert_true(found->fraction == 1 && norm(found->at) == 0 && norm(found->normal) == 0);
        assert_true(found->id == 0 && found->part == 0 && found->surface == 0 && found->cast_part == 0);
        return;
    }
    const point origin = asked->probe.at.position, at = minus(found->at, origin), normal = found->normal;
    const piece target = leaf_of(&asked->target, found->part, origin);
    const piece probe = leaf_of(&asked->probe, found->cast_part, mix(origin, -found->fraction, asked->path));
    const double distance = distance_between(&target, &probe);
    assert_false(target.hole || probe.hole);
    assert_int_equal(found->surface, target.surface);
    if (!target.two_sided && !probe.two_sided)
        assert_true(from_behind(b, &target, &probe, asked->path) < 1e-5);
    if (found->result == ABUT_INITIAL_OVERLAP) {
        assert_true(found->fraction == 0 && norm(at) == 0 && norm(normal) == 0);
        assert_near(distance, 0, ALLOWED);
        return;
    }
    assert_int_equal(found->result, ABUT_STRUCK);
    assert_true(found->fraction >= 0 && found->fraction <= 1);
    assert_near(distance, found->fraction > 0 ? asked->margin : fmin(distance, asked->margin), ALLOWED);
    assert_near(norm(normal), 1, 1e-5);
    assert_true(inner(normal, asked->path) < 0);
    // The plane through the point has the target behind it, and the probe as far in front as it is at all.
    assert_near(extent_of(&target, normal), inner(at, normal), ALLOWED);
    assert_near(-extent_of(&probe, times(-1, normal)) - inner(at, normal), distance, ALLOWED);
    assert_near(distance_from(&target, at), 0, ALLOWED);
    assert_near(distance_from(&probe, at), distance, ALLOWED);
    if (target.two_sided && b->axes == 3)
        assert_true(inner(normal, facing_of(b, &target)) > -1e-5);
}

void judge_way(const bench *b, const inquiry *asked, const figure *other, uint64_t surfaces, uint32_t flags)
{
    const hit *found = &asked->hit;
    if (found->result == ABUT_INITIAL_OVERLAP) {
        assert_false(flags & ABUT_SKIP_INITIAL_OVERLAP);
        return;
    }
    const double closing = found->result ? -inner(found->normal, asked->path) : norm(asked->path);
    const point origin = asked->probe.at.position,
                way = times(fmax(found->fraction - ALLOWED / closing, 0), asked->path);
    for (uint32_t j = 0; j < leaves_of(&asked->probe); j++) {
        const piece whole_probe = leaf_of(&asked->probe, j, origin), probe = shrink(whole_probe);
        for (uint32_t i = 0; i < leaves_of(other) && !probe.hole; i++) {
            const piece whole = leaf_of(other, i, origin);
            if (whole.hole || !(surfaces >> whole.surface & 1) ||
                rough_distance(&whole, &probe, way) > asked->margin ||
                from_behind(b, &whole, &probe, asked->path) > -1e-5)
                continue;
            const piece target = shrink(whole);
            const double start = distance_between(&whole, &whole_probe),
                         least = swept_distance(&target, &probe, way);
            if (start < ALLOWED && (flags & ABUT_SKIP_INITIAL_OVERLAP || (whole.flat && probe.flat)))
                continue;
            if (least <= fmax(fmin(asked->margin, start) - ALLOWED, REFERENCE_ERROR))
                fail_msg("leaves %u and %u start %g apart, and come within %g before the fraction %g", i, j,
                         start, least, found->fraction);
        }
    }
}

double least_distance(const figure *target, const figure *probe, uint64_t surfaces, bool shrunk)
{
    double least = INFINITY;
    for (uint32_t j = 0; j < leaves_of(probe); j++) {
        const piece b = leaf_of(probe, j, probe->at.position), small_b = shrink(b);
        for (uint32_t i = 0; i < leaves_of(target) && !b.hole && least > 0; i++) {
            const piece a = leaf_of(target, i, probe->at.position);
            if (a.hole || !(surfaces >> a.surface & 1) || rough_distance(&a, &b, (point){0, 0, 0}) > least)
                continue;
            const piece small_a = shrink(a);
            least = fmin(least, shrunk ? distance_between(&small_a, &small_b) : distance_between(&a, &b));
        }
    }
    return least;
}

void judge_gap(const inquiry *asked, double range)
{
    const gap *found = &asked->gap;
    const double least = least_distance(&asked->target, &asked->probe, ALL_SURFACES, false);
    if (isinf(found->distance)) {
        assert_true(least > range - ALLOWED);
        assert_true(norm(found->on[0]) == 0 && norm(found->on[1]) == 0 && norm(found->normal) == 0);
        return;
    }
    const point origin = asked->probe.at.position, on_a = minus(found->on[0], origin),
                on_b = minus(found->on[1], origin);
    const piece a = leaf_of(&asked->target, found->part[0], origin),
                b = leaf_of(&asked->probe, found->part[1], origin);
    const double allowed = ALLOWED / 4;
    assert_true(found->distance <= range && !a.hole && !b.hole);
    assert_near(found->distance, least, allowed);
    assert_near(distance_between(&a, &b), least, allowed);
    if (found->distance == 0) {
        assert_true(norm(on_a) == 0 && norm(on_b) == 0 && norm(found->normal) == 0);
        return;
    }
    assert_near(distance_from(&a, on_a), 0, allowed);
    assert_near(distance_from(&b, on_b), 0, allowed);
    assert_near(norm(minus(on_b, on_a)), least, allowed);
    assert_near(norm(found->normal), 1, 1e-5);
    assert_near(-extent_of(&b, times(-1, found->normal)) - extent_of(&a, found->normal), least, allowed);
}
