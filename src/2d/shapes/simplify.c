// Chooses the few corners of a hull that leave the least error. A chord cuts a cap off the hull, and its
// error is the greatest distance of a point of that cap from it. The error grows with the chord, so the
// fewest corners for a given error are found by taking the longest chord each time, and the least error by
// bisection (Lopez and Reisner, "Hausdorff Approximation of Convex Polygons", 2005).
#include "hull.h"
#include "makers.h"

#include <string.h>

enum {
    // Quickhull stops at this depth. Each level leaves at most a quarter of the area that the last one left.
    RING_LEVELS = 9,
    RING_ROOM = 2 << RING_LEVELS,
    BISECTIONS = 40
};

// The hull of all the points, counter-clockwise. An index may run past the end, and wraps round.
typedef struct ring {
    point2 corners[RING_ROOM];
    uint16_t stride[RING_ROOM]; // from each corner, how many sides the longest chord spans
    uint32_t count;
} ring;

// Rising indices of the ring.
typedef struct choice {
    uint32_t at[ABUT2_MAX_VERTICES + 1], count;
} choice;

static point2 corner_of(const ring *ring, uint32_t index) { return ring->corners[index % ring->count]; }

// The distance to the right of the line, times the line's length.
static double area_outside(point2 from, point2 to, point2 point)
{
    return point_cross(point_sub(point, from), point_sub(to, from));
}

static double squared_distance(point2 from, point2 to, point2 point)
{
    const point2 along = point_sub(to, from), offset = point_sub(point, from);
    const double length = point_dot(along, along), reach = point_dot(along, offset);
    if (reach <= 0)
        return point_dot(offset, offset);
    if (reach >= length)
        return point_dot(point_sub(point, to), point_sub(point, to));
    const double area = point_cross(offset, along);
    return area * area / length;
}

// Appends the corners from `from` up to `to`, and moves the points that are outside that chord to the front.
static void trace_cap(ring *ring, point2 from, point2 to, point2 *points, uint32_t count, uint32_t levels)
{
    uint32_t outside = 0;
    point2 apex = from;
    double greatest = 0;
    for (uint32_t i = 0; levels > 0 && i < count; i++) {
        const point2 point = points[i];
        const double area = area_outside(from, to, point);
        if (!(area > 0))
            continue;
        points[i] = points[outside];
        points[outside++] = point;
        if (area > greatest || (area == greatest && comes_before(point, apex))) {
            greatest = area;
            apex = point;
        }
    }
    if (outside == 0) {
        ring->corners[ring->count++] = from;
        return;
    }
    trace_cap(ring, from, apex, points, outside, levels - 1);
    trace_cap(ring, apex, to, points, outside, levels - 1);
}

static void trace_ring(ring *ring, point2 *points, uint32_t count)
{
    point2 first = points[0], last = first;
    for (uint32_t i = 1; i < count; i++) {
        first = comes_before(points[i], first) ? points[i] : first;
        last = comes_before(last, points[i]) ? points[i] : last;
    }
    ring->count = 0;
    trace_cap(ring, first, last, points, count, RING_LEVELS);
    trace_cap(ring, last, first, points, count, RING_LEVELS);
}

// The squared error of a chord, and the corner that has it.
static double chord_error(const ring *ring, uint32_t from, uint32_t to, uint32_t *worst)
{
    const point2 tail = corner_of(ring, from), head = corner_of(ring, to);
    double greatest = 0;
    for (uint32_t i = from + 1; i < to; i++) {
        const double error = squared_distance(tail, head, corner_of(ring, i));
        if (error > greatest) {
            greatest = error;
            *worst = i;
        }
    }
    return greatest;
}

// Gives the corner from which the longest chord is shortest.
static uint32_t measure_strides(ring *ring, double allowed)
{
    uint32_t shortest = 0, unused = 0;
    for (uint32_t from = 0, to = 0; from < ring->count; from++) {
        to = to > from ? to : from + 1;
        while (to + 1 < from + ring->count && chord_error(ring, from, to + 1, &unused) <= allowed)
            to++;
        ring->stride[from] = (uint16_t)(to - from);
        shortest = ring->stride[from] < ring->stride[shortest] ? from : shortest;
    }
    return shortest;
}

// Whether `most` corners can keep the squared error to `allowed`. One of them must lie under any longest
// chord, or just past it, so only those starts are tried.
static bool fit_corners(ring *ring, double allowed, uint32_t most, choice *fitted)
{
    const uint32_t first = measure_strides(ring, allowed);
    for (uint32_t start = first; start <= first + ring->stride[first]; start++) {
        choice tried = {.count = 0};
        uint32_t at = start;
        for (; at < start + ring->count && tried.count < most; at += ring->stride[at % ring->count])
            tried.at[tried.count++] = at;
        if (at >= start + ring->count) {
            *fitted = tried;
            return true;
        }
    }
    return false;
}

// Adds the worst corner until there are `most`, and gives the squared error that remains.
static double fill_choice(const ring *ring, uint32_t most, choice *chosen)
{
    for (;;) {
        chosen->at[chosen->count] = chosen->at[0] + ring->count;
        uint32_t side = 0, worst = 0;
        double greatest = 0;
        for (uint32_t i = 0; i < chosen->count; i++) {
            uint32_t corner = 0;
            const double error = chord_error(ring, chosen->at[i], chosen->at[i + 1], &corner);
            if (error > greatest) {
                greatest = error;
                side = i;
                worst = corner;
            }
        }
        if (greatest == 0 || chosen->count == most)
            return greatest;
        for (uint32_t i = chosen->count++; i > side + 1; i--)
            chosen->at[i] = chosen->at[i - 1];
        chosen->at[side + 1] = worst;
    }
}

// Starts from the corner that is farthest from the first. The result is wide, but its error is not the least.
static double choose_greedily(const ring *ring, uint32_t most, choice *chosen)
{
    *chosen = (choice){.count = 1};
    chord_error(ring, 0, ring->count, &chosen->at[0]);
    return fill_choice(ring, most, chosen);
}

static choice choose_best(ring *ring, uint32_t most)
{
    choice chosen;
    double low = 0, high = choose_greedily(ring, most, &chosen);
    for (uint32_t i = 0; i < BISECTIONS && low < high; i++) {
        const double middle = (low + high) / 2;
        if (fit_corners(ring, middle, most, &chosen))
            high = fill_choice(ring, most, &chosen);
        else
            low = middle;
    }
    return chosen;
}

// Rounds the choice to floats, and keeps the corners that a shape made from them would keep.
static abut_status try_choice(const builder *builder, const ring *ring, const choice *chosen,
                              float corners[][2], polygon2 *polygon)
{
    const abut_column column = {corners, 0, 0};
    polygon->count = chosen->count;
    for (uint32_t i = 0; i < chosen->count; i++)
        polygon->corners[i] = corner_of(ring, chosen->at[i]);
    for (uint32_t given = 0; given != polygon->count;) {
        given = polygon->count;
        for (uint32_t i = 0; i < given; i++)
            point_store(corners[i], polygon->corners[i]);
        TRY(abut2_find_corners(builder, &column, given, 0, polygon));
    }
    for (uint32_t i = 0; i < polygon->count; i++)
        point_store(corners[i], polygon->corners[i]);
    return ABUT_OK;
}

static double error_of(const polygon2 *polygon, const point2 *points, uint32_t count)
{
    double greatest = 0;
    for (uint32_t i = 0; i < count; i++) {
        double least = INFINITY;
        bool outside = false;
        point2 from = polygon->corners[polygon->count - 1];
        for (uint32_t side = 0; side < polygon->count; from = polygon->corners[side++])
            if (area_outside(from, polygon->corners[side], points[i]) > 0) {
                outside = true;
                least = smaller(least, squared_distance(from, polygon->corners[side], points[i]));
            }
        greatest = outside ? larger(greatest, least) : greatest;
    }
    return sqrt(greatest);
}

static abut_status simplify(const builder *builder, const simplification *job, point2 *points, ring *ring)
{
    for (uint32_t i = 0; i < job->count; i++)
        points[i] = abut2_point_at(job->points, i);
    trace_ring(ring, points, job->count);

    float corners[ABUT2_MAX_VERTICES][2];
    polygon2 polygon;
    choice chosen = choose_best(ring, job->most_corners);
    if (try_choice(builder, ring, &chosen, corners, &polygon) != ABUT_OK) {
        choose_greedily(ring, job->most_corners, &chosen);
        TRY(try_choice(builder, ring, &chosen, corners, &polygon));
    }
    memcpy(job->corners, corners, polygon.count * sizeof corners[0]);
    *job->corner_count = polygon.count;
    if (job->error)
        *job->error = (float)error_of(&polygon, points, job->count);
    return ABUT_OK;
}

abut_status abut2_simplify(shape_table *table, const simplification *job)
{
    const builder builder = {table, "hull", table->env->length_unit};
    TRY(abut2_check_points(&builder, job->points, job->count, 3));
    point2 *points = abut_allocate_items(table->env, job->count, sizeof *points);
    ring *ring = points ? abut_allocate(table->env, sizeof *ring) : NULL;
    const abut_status status = ring ? simplify(&builder, job, points, ring) : ABUT_OUT_OF_MEMORY;
    abut_release(table->env, ring, sizeof *ring);
    abut_release(table->env, points, job->count * sizeof *points);
    return status;
}
