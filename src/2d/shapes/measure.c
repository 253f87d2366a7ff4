// A rounded shape is measured exactly, as its core, a strip along each face and a sector at each corner.
#include "measure.h"

#include "point.h"
#include "shape2.h"

#define PI 3.14159265358979323846

// Integrals over an area, from the shape's centre.
typedef struct moments {
    double area;
    point2 first;
    double second;
} moments;

// Adds a piece whose moments are taken about `origin`.
static void add_piece(moments *sum, point2 origin, moments piece)
{
    sum->area += piece.area;
    sum->first = point_add(sum->first, point_add(piece.first, point_scale(piece.area, origin)));
    sum->second += piece.second + 2 * point_dot(origin, piece.first) + piece.area * point_dot(origin, origin);
}

// The angle between unit vectors, by halving it until the arctangent's series is short. The C library's
// arctangent differs between platforms.
static double angle_between(point2 a, point2 b)
{
    enum {
        HALVINGS = 3,
        LAST_POWER = 15
    };
    double tangent = point_distance(a, b) / (2 + point_length(point_add(a, b))); // of a quarter of the angle
    for (int i = 0; i < HALVINGS; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double series = 0;
    for (int power = LAST_POWER; power > 0; power -= 2)
        series = 1.0 / power - tangent * tangent * series;
    return (4 << HALVINGS) * tangent * series;
}

// With its third corner at the origin.
static moments triangle(point2 from, point2 to)
{
    const double area = point_cross(from, to) / 2;
    return (moments){area, point_scale(area / 3, point_add(from, to)),
                     area / 6 * (point_dot(from, from) + point_dot(from, to) + point_dot(to, to))};
}

// About the middle of its face.
static moments strip(double length, point2 normal, double radius)
{
    const double area = length * radius;
    return (moments){area, point_scale(area * radius / 2, normal),
                     area * (length * length / 12 + radius * radius / 3)};
}

// About its apex, from one unit vector counter-clockwise to another.
static moments sector(point2 from, point2 to, double angle, double radius)
{
    const double area = angle * radius * radius / 2;
    return (moments){area, point_scale(radius * radius * radius / 3, (point2){to.y - from.y, from.x - to.x}),
                     area * radius * radius / 2};
}

shape_mass abut2_shape_mass(const shape *base)
{
    const shape2 *whole = as_shape2(base);
    const uint32_t count = whole->summary.count;
    moments sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        const corner2 *corner = &whole->corners[i], *next = &whole->corners[(i + 1) % count];
        const point2 from = point_of(corner->vertex), to = point_of(next->vertex);
        const point2 normal = point_of(corner->normal), next_normal = point_of(next->normal);
        const double angle = count == 1 ? 2 * PI : angle_between(normal, next_normal);
        if (count > 2)
            add_piece(&sum, (point2){0, 0}, triangle(from, to));
        add_piece(&sum, point_middle(from, to), strip(point_distance(from, to), normal, base->radius));
        add_piece(&sum, to, sector(normal, next_normal, angle, base->radius));
    }
    const point2 centre = point_scale(sum.area > 0 ? 1 / sum.area : 0, sum.first);
    return (shape_mass){.mass = sum.area,
                        .centre = {base->centre[0] + centre.x, base->centre[1] + centre.y},
                        .inertia = {sum.second - sum.area * point_dot(centre, centre)}};
}

void abut2_shape_bounds(const shape *base, const float *rotation, float *lower, float *upper)
{
    const shape2 *whole = as_shape2(base);
    const point2 turn = point_of(rotation), centre = point_rotate(turn, point_of(base->centre));
    point2 low = point_rotate(turn, point_of(whole->corners[0].vertex)), high = low;
    for (uint32_t i = 1; i < whole->summary.count; i++) {
        const point2 vertex = point_rotate(turn, point_of(whole->corners[i].vertex));
        low = (point2){smaller(low.x, vertex.x), smaller(low.y, vertex.y)};
        high = (point2){larger(high.x, vertex.x), larger(high.y, vertex.y)};
    }
    const point2 skin = {base->radius, base->radius};
    point_store(lower, point_add(centre, point_sub(low, skin)));
    point_store(upper, point_add(centre, point_add(high, skin)));
}

bool abut2_find_face(const shape *base, const float *rotation, const float *direction, float *normal)
{
    const shape2 *whole = as_shape2(base);
    if (whole->summary.count < 2)
        return false;
    const point2 turn = point_of(rotation), along = point_of(direction);
    point2 best = point_rotate(turn, point_of(whole->corners[0].normal));
    for (uint32_t i = 1; i < whole->summary.count; i++) {
        const point2 own = point_rotate(turn, point_of(whole->corners[i].normal));
        best = point_dot(own, along) > point_dot(best, along) ? own : best;
    }
    point_store(normal, best);
    return true;
}
