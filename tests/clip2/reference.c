#include "reference.h"

#include <math.h>

vector to_world(const placed *placed, const float point[2])
{
    const vector turn = vector_of(placed->rotation);
    return along(along(vector_of(placed->position), point[0], turn), point[1], (vector){-turn.y, turn.x});
}

solid solid_of(const placed *placed)
{
    solid made = {.count = placed->figure.count, .radius = placed->figure.radius};
    for (uint32_t i = 0; i < made.count; i++)
        made.vertices[i] = to_world(placed, placed->figure.vertices[i]);
    return made;
}

vector centroid_of(const solid *solid)
{
    const vector first = solid->vertices[0];
    if (solid->count < 3)
        return along(first, 0.5, minus(solid->vertices[solid->count - 1], first));
    vector sum = {0, 0};
    double total = 0;
    for (uint32_t i = 2; i < solid->count; i++) {
        const vector from = minus(solid->vertices[i - 1], first), to = minus(solid->vertices[i], first);
        sum = along(sum, cross(from, to), along(from, 1, to));
        total += 3 * cross(from, to);
    }
    return along(first, 1 / total, sum);
}

double gap_along(const solid *a, const solid *b, vector axis)
{
    double top = -INFINITY, bottom = INFINITY;
    for (uint32_t i = 0; i < a->count; i++)
        top = dot(axis, a->vertices[i]) > top ? dot(axis, a->vertices[i]) : top;
    for (uint32_t i = 0; i < b->count; i++)
        bottom = dot(axis, b->vertices[i]) < bottom ? dot(axis, b->vertices[i]) : bottom;
    return bottom - top - a->radius - b->radius;
}

static void try_axis(const solid *a, const solid *b, vector axis, gap *best)
{
    const double length = sqrt(dot(axis, axis));
    if (length == 0)
        return;
    const vector unit = {axis.x / length, axis.y / length};
    const double distance = gap_along(a, b, unit);
    if (distance > best->distance)
        *best = (gap){distance, unit};
}

gap gap_between(const solid *a, const solid *b)
{
    gap best = {gap_along(a, b, (vector){1, 0}), {1, 0}};
    for (uint32_t i = 0; i < a->count; i++) {
        const vector edge = minus(a->vertices[(i + 1) % a->count], a->vertices[i]);
        try_axis(a, b, (vector){edge.y, -edge.x}, &best);
        for (uint32_t j = 0; j < b->count; j++)
            try_axis(a, b, minus(b->vertices[j], a->vertices[i]), &best);
    }
    for (uint32_t j = 0; j < b->count; j++) {
        const vector edge = minus(b->vertices[(j + 1) % b->count], b->vertices[j]);
        try_axis(a, b, (vector){-edge.y, edge.x}, &best);
    }
    return best;
}

double distance_to(const solid *solid, vector point)
{
    return gap_between(solid, &(struct solid){.vertices = {point}, .count = 1}).distance;
}
