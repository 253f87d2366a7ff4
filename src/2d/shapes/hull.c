// Convex hulls by Quickhull (Barber, Dobkin and Huhdanpaa, 1996): each face is split at the point farthest
// outside it. The points are read where they lie, so any number of them needs no memory.
#include "hull.h"

#include "base/error.h"
#include "makers.h"

#include <float.h>
#include <string.h>

enum {
    // A corner found early can be made redundant by later ones, so there is room for more than are allowed.
    HULL_ROOM = 4 * ABUT2_MAX_VERTICES
};

typedef struct hull {
    const abut_column *points;
    uint32_t point_count;
    double tolerance;
    point2 corners[HULL_ROOM];
    uint32_t count;
} hull;

// Starts from the first and last points in order, which are both on the hull.
static void start_hull(hull *hull, double metre)
{
    point2 first = abut2_point_at(hull->points, 0), last = first;
    double low = first.y, high = low;
    for (uint32_t i = 1; i < hull->point_count; i++) {
        const point2 point = abut2_point_at(hull->points, i);
        first = comes_before(point, first) ? point : first;
        last = comes_before(last, point) ? point : last;
        low = smaller(low, point.y);
        high = larger(high, point.y);
    }
    const double size = larger(last.x - first.x, high - low);
    const double magnitude = larger(larger(-first.x, last.x), larger(-low, high));
    hull->tolerance = smaller(FLATNESS * size, LEAST_WIDTH / 2 * metre) + 2 * FLT_EPSILON * magnitude;
    hull->corners[0] = first;
    hull->corners[1] = last;
    hull->count = comes_before(first, last) ? 2 : 0;
}

// Adds the point farthest outside a face as a corner, if it is beyond the tolerance.
static bool split_face(hull *hull, uint32_t face)
{
    const point2 from = hull->corners[face];
    const point2 normal = normal_between(from, hull->corners[(face + 1) % hull->count]);
    point2 farthest = from;
    double greatest = 0;
    for (uint32_t i = 0; i < hull->point_count; i++) {
        const point2 point = abut2_point_at(hull->points, i);
        const double height = point_dot(normal, point_sub(point, from));
        if (height > greatest || (height == greatest && comes_before(point, farthest))) {
            greatest = height;
            farthest = point;
        }
    }
    if (!(greatest > hull->tolerance))
        return false;
    memmove(hull->corners + face + 2, hull->corners + face + 1, (hull->count - face - 1) * sizeof(point2));
    hull->corners[face + 1] = farthest;
    hull->count++;
    return true;
}

// Removes the corner that stands out least from between its neighbours, if that is within the tolerance.
static bool drop_flattest(hull *hull)
{
    uint32_t flattest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < hull->count; i++) {
        const point2 before = hull->corners[(i + hull->count - 1) % hull->count];
        const point2 normal = normal_between(before, hull->corners[(i + 1) % hull->count]);
        const double height = point_dot(normal, point_sub(hull->corners[i], before));
        if (height < least) {
            least = height;
            flattest = i;
        }
    }
    if (least > hull->tolerance)
        return false;
    hull->count--;
    memmove(hull->corners + flattest, hull->corners + flattest + 1,
            (hull->count - flattest) * sizeof(point2));
    return true;
}

// False if it ran out of room.
static bool grow_hull(hull *hull)
{
    for (uint32_t face = 0; face < hull->count;) {
        if (hull->count == HULL_ROOM)
            return false;
        if (!split_face(hull, face))
            face++;
    }
    for (bool dropped = true; dropped && hull->count > 2;)
        dropped = drop_flattest(hull);
    return true;
}

static abut_status refuse_flat(const builder *builder)
{
    return abut_fail(builder->table->env, ABUT_BAD_ARGUMENT,
                     "hull: it is flat; its points must span at least %.3g in every direction",
                     LEAST_WIDTH * builder->metre);
}

abut_status abut2_find_corners(const builder *builder, const abut_column *points, uint32_t count,
                               float radius, polygon2 *polygon)
{
    hull hull = {.points = points, .point_count = count};
    start_hull(&hull, builder->metre);
    if (!grow_hull(&hull) || hull.count > ABUT2_MAX_VERTICES)
        return abut_fail(builder->table->env, ABUT_BAD_ARGUMENT, "hull: it has more than %d corners",
                         ABUT2_MAX_VERTICES);
    if (hull.count < 3)
        return refuse_flat(builder);

    const outline2 outline = abut2_outline_through(hull.corners, hull.count, radius);
    shape2 made;
    abut2_fill_shape(&made, SHAPE2_POLYGON, &outline);
    if (2 * made.base.thickness < LEAST_WIDTH * builder->metre)
        return refuse_flat(builder);
    memcpy(polygon->corners, hull.corners, hull.count * sizeof(point2));
    polygon->count = hull.count;
    return ABUT_OK;
}

abut_status abut2_make_hull(shape_table *table, const abut_column *points, uint32_t count, float radius,
                            abut_shape *handle)
{
    builder builder;
    TRY(abut2_start_building(&builder, table, "hull", handle));
    TRY(abut2_check_length(&builder, "radius", radius, 0));
    TRY(abut2_check_points(&builder, points, count, 3));

    polygon2 polygon = {0};
    TRY(abut2_find_corners(&builder, points, count, radius, &polygon));
    const outline2 outline = abut2_outline_through(polygon.corners, polygon.count, radius);
    shape2 made;
    abut2_fill_shape(&made, SHAPE2_POLYGON, &outline);
    return abut2_store_shape(&builder, &made, handle);
}
