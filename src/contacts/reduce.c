#include "reduce.h"
#include "base/vector.h"

// Twice the area of a triangle, positive if it runs counter-clockwise about the normal.
static float signed_area(const float *a, const float *b, const float *c, const float normal[3])
{
    const float ab[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]},
                ac[3] = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    float product[3];
    cross(ab, ac, product);
    return dot(product, normal);
}

// Squared, in the contact's plane.
static float distance_across(const float *a, const float *b, const float normal[3])
{
    const float between[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    float product[3];
    cross(between, normal, product);
    return dot(product, product);
}

// How much a point adds to the `have` corners picked so far.
static float gain(const float *point, const float *const corner[3], uint32_t have, const float normal[3])
{
    if (have == 1)
        return distance_across(corner[0], point, normal);
    if (have == 2)
        return fabsf(signed_area(corner[0], corner[1], point, normal));
    const float outward = signed_area(corner[0], corner[1], corner[2], normal) > 0 ? -1.0f : 1.0f;
    float most = 0;
    for (uint32_t i = 0; i < 3; i++)
        most = greater(most, outward * signed_area(corner[i], corner[(i + 1) % 3], point, normal));
    return most;
}

static uint32_t farthest(const float (*points)[4], uint32_t count, const float *from, const float normal[3])
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        if (distance_across(from, points[i], normal) > distance_across(from, points[best], normal))
            best = i;
    return best;
}

uint32_t abut_reduce_points(const float (*points)[4], uint32_t count, const float normal[3], uint32_t most,
                            float slop, uint32_t *picked)
{
    if (count <= most) {
        for (uint32_t i = 0; i < count; i++)
            picked[i] = i;
        return count;
    }
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < count; i++)
        if (points[i][3] < points[deepest][3])
            deepest = i;
    // On a flat patch rounding picks the deepest, maybe in the middle: a far corner is as deep, and holds
    // more.
    const uint32_t corner = farthest(points, count, points[deepest], normal);
    picked[0] = points[corner][3] <= points[deepest][3] + slop / 5 ? corner : deepest;

    uint32_t have = 1;
    const float *corners[MAX_POINTS] = {points[picked[0]]};
    for (; have < most; have++) {
        float best = 0;
        for (uint32_t i = 0; i < count; i++) {
            const float added = gain(points[i], corners, have, normal);
            if (added > best) {
                best = added;
                picked[have] = i;
            }
        }
        if (best == 0)
            break;
        corners[have] = points[picked[have]];
    }
    for (uint32_t i = 1; i < have; i++)
        for (uint32_t j = i; j > 0 && picked[j] < picked[j - 1]; j--) {
            const uint32_t lower = picked[j];
            picked[j] = picked[j - 1];
            picked[j - 1] = lower;
        }
    return have;
}
