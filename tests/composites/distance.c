// The distance between two pieces, by Gilbert, Johnson and Keerthi's method. Every face of the simplex is
// tried.
#include "model.h"

piece place_piece(const piece *own, pose at, double scale)
{
    piece moved = *own;
    at.rotation = (turn){times(1 / hypot(norm(at.rotation.axis), at.rotation.w), at.rotation.axis),
                         at.rotation.w / hypot(norm(at.rotation.axis), at.rotation.w)};
    for (uint32_t i = 0; i < own->count; i++)
        moved.points[i] = placed(at, times(scale, own->points[i]));
    moved.axis = turned(at.rotation, own->axis);
    moved.discs[0] *= scale;
    moved.discs[1] *= scale;
    moved.radius *= scale;
    return moved;
}

point farthest_along(const piece *core, point towards)
{
    const point across = outer(core->axis, outer(towards, core->axis));
    point best = core->points[0];
    for (uint32_t i = 0; i < core->count; i++) {
        const point rim = i < 2 && norm(across) > 0 ? mix(core->points[i], core->discs[i], direction(across))
                                                    : core->points[i];
        if (inner(minus(rim, best), towards) > 0)
            best = rim;
    }
    return best;
}

// The point nearest to the origin in the span of some points. False if it is outside their hull.
static bool nearest_within(const point *points, uint32_t count, point *nearest)
{
    double rows[3][4] = {{0}}, sum = 0;
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t j = 1; j < count; j++)
            rows[i - 1][j - 1] = inner(minus(points[i], points[0]), minus(points[j], points[0]));
        rows[i - 1][3] = -inner(minus(points[i], points[0]), points[0]);
    }
    for (uint32_t i = 0; i + 1 < count; i++) {
        if (!(rows[i][i] > 0))
            return false;
        for (uint32_t j = 0; j + 1 < count; j++) {
            const double factor = j == i ? 0 : rows[j][i] / rows[i][i];
            for (uint32_t k = 0; k < 4; k++)
                rows[j][k] -= factor * rows[i][k];
        }
    }
    *nearest = points[0];
    for (uint32_t i = 1; i < count; i++) {
        const double weight = rows[i - 1][3] / rows[i - 1][i - 1];
        sum += weight;
        if (!(weight >= 0 && sum <= 1))
            return false;
        *nearest = mix(*nearest, weight, minus(points[i], points[0]));
    }
    return true;
}

// Keeps the face of the simplex that is nearest to the origin, and gives the nearest point.
static point reduce(point simplex[4], uint32_t *count)
{
    point best = {INFINITY, 0, 0}, kept[4];
    const uint32_t all = *count;
    for (uint32_t face = 1; face < 1U << all; face++) {
        point points[4], nearest;
        uint32_t size = 0;
        for (uint32_t i = 0; i < all; i++)
            if (face >> i & 1)
                points[size++] = simplex[i];
        if (nearest_within(points, size, &nearest) && norm(nearest) < norm(best)) {
            best = nearest;
            *count = size;
            memcpy(kept, points, size * sizeof *points);
        }
    }
    memcpy(simplex, kept, *count * sizeof *kept);
    return best;
}

double swept_distance(const piece *a, const piece *b, point sweep)
{
    point simplex[4] = {minus(b->points[0], a->points[0])}, nearest = simplex[0];
    uint32_t count = 1;
    for (uint32_t step = 0; step < 200 && count < 4 && norm(nearest) > 1e-9; step++) {
        point next = minus(farthest_along(b, times(-1, nearest)), farthest_along(a, nearest));
        if (inner(sweep, nearest) < 0)
            next = plus(next, sweep);
        if (inner(minus(nearest, next), direction(nearest)) < 1e-8)
            break;
        simplex[count++] = next;
        nearest = reduce(simplex, &count);
    }
    return fmax(norm(nearest) - a->radius - b->radius, 0);
}
