#include "measure.h"

#include "moments.h"
#include "outline.h"
#include "tuning/geometry.h"

// A cylinder between two half balls.
static moments round_moments(const shape *round, const basis3 *basis)
{
    const double r = round->radius, h = round->reach;
    const double ball = 4 * PI / 3 * r * r * r, cylinder = 2 * PI * r * r * h;
    const double across = (ball / 5 + cylinder / 4) * r * r;
    const double along = ball * (r * r / 5 + 3 * r * h / 4 + h * h) + cylinder * h * h / 3;
    moments sum = {.volume = ball + cylinder};
    add_square(&sum, across, basis->x);
    add_square(&sum, across, basis->y);
    add_square(&sum, along, basis->z);
    return sum;
}

static moments box_moments(const box3 *box, const basis3 *basis)
{
    const vector3 half = load3(box->half);
    moments sum = {.volume = 8 * half.x * half.y * half.z};
    add_square(&sum, sum.volume / 3, scale3(half.x, basis->x));
    add_square(&sum, sum.volume / 3, scale3(half.y, basis->y));
    add_square(&sum, sum.volume / 3, scale3(half.z, basis->z));
    return sum;
}

// One tetrahedron from the origin to each triangle of the surface.
static moments hull_moments(const shape *hull)
{
    vector3 vertices[ABUT3_MAX_VERTICES];
    uint32_t triangles[3 * MAX_HULL_FACES];
    abut3_outline_vertices(hull, vertices);
    const uint32_t count = abut3_outline_triangles(hull, triangles);
    moments sum = {0};
    for (const uint32_t *corner = triangles; corner < triangles + 3 * count; corner += 3) {
        const vector3 a = vertices[corner[0]], b = vertices[corner[1]], c = vertices[corner[2]];
        const vector3 all = add3(add3(a, b), c);
        const double volume = dot3(a, cross3(b, c)) / 6;
        sum.volume += volume;
        sum.first = add3(sum.first, scale3(volume / 4, all));
        add_square(&sum, volume / 20, all);
        for (int i = 0; i < 3; i++)
            add_square(&sum, volume / 20, vertices[corner[i]]);
    }
    return sum;
}

// From the shape's origin, along the body's axes.
static moments solid_moments(const shape *solid, const basis3 *basis)
{
    const shape_kind3 core = core_kind((shape_kind3)solid->kind);
    if (core == FRUSTUM3)
        return abut3_frustum_moments((const frustum3 *)solid, basis);
    if (core != BOX3 && core != HULL3)
        return round_moments(solid, basis);
    moments sum = core == HULL3 ? hull_moments(solid) : box_moments((const box3 *)solid, basis);
    if (solid->radius > 0)
        abut3_add_skin_moments(solid, basis, &sum);
    return sum;
}

shape_mass abut3_shape_mass(const shape *solid)
{
    if (solid->kind == TRIANGLE3)
        return (shape_mass){.centre = {solid->centre[0], solid->centre[1], solid->centre[2]}};

    const basis3 basis = basis_of(((const shape3 *)solid)->rotation);
    moments sum = solid_moments(solid, &basis);
    const vector3 shift = scale3(1 / sum.volume, sum.first), centre = add3(load3(solid->centre), shift);
    add_square(&sum, -sum.volume, shift);

    shape_mass mass = {.mass = sum.volume, .centre = {centre.x, centre.y, centre.z}};
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3, last = (i + 2) % 3;
        mass.inertia[4 * i] = sum.second[next][next] + sum.second[last][last];
        mass.inertia[3 * next + last] = mass.inertia[3 * last + next] = 0 - sum.second[next][last];
    }
    return mass;
}

// The corners of the boxes around both ends, whose axis is `axes->z`.
static uint32_t rim_bounds(const frustum3 *frustum, const basis3 *axes, vector3 corners[4])
{
    const vector3 x = axes->x, y = axes->y;
    const vector3 spread = {sqrt(x.x * x.x + y.x * y.x), sqrt(x.y * x.y + y.y * y.y),
                            sqrt(x.z * x.z + y.z * y.z)};
    for (int i = 0; i < 2; i++) {
        const double sign = i ? 1 : -1;
        corners[i] = add3(scale3(frustum->bottom, axes->z), scale3(sign * frustum->bottom_radius, spread));
        corners[2 + i] = add3(scale3(frustum->top, axes->z), scale3(sign * frustum->top_radius, spread));
    }
    return 4;
}

// Points that have the same bounds as the turned core.
static uint32_t extreme_points(const shape *solid, const basis3 *axes, vector3 points[ABUT3_MAX_VERTICES])
{
    if (solid->kind == FRUSTUM3)
        return rim_bounds((const frustum3 *)solid, axes, points);
    const uint32_t count = abut3_outline_vertices(solid, points);
    for (uint32_t i = 0; i < count; i++)
        points[i] = rotate3(axes, points[i]);
    return count;
}

void abut3_shape_bounds(const shape *solid, const float *rotation, float *lower, float *upper)
{
    const basis3 body = basis_of(rotation), own = basis_of(((const shape3 *)solid)->rotation);
    const basis3 both = {rotate3(&body, own.x), rotate3(&body, own.y), rotate3(&body, own.z)};
    vector3 points[ABUT3_MAX_VERTICES];
    const uint32_t count = extreme_points(solid, &both, points);
    // The origin of the shape's frame is inside its core.
    vector3 least = {0, 0, 0}, most = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        least = smaller3(least, points[i]);
        most = larger3(most, points[i]);
    }
    const vector3 centre = rotate3(&body, load3(solid->centre));
    const vector3 skin = {solid->radius, solid->radius, solid->radius};
    store3(lower, add3(centre, sub3(least, skin)));
    store3(upper, add3(centre, add3(most, skin)));
}

bool abut3_find_face(const shape *solid, const float *rotation, const float *direction, float *normal)
{
    static const hull_plane box_planes[] = {{.normal = {1, 0, 0}},  {.normal = {0, 1, 0}},
                                            {.normal = {0, 0, 1}},  {.normal = {-1, 0, 0}},
                                            {.normal = {0, -1, 0}}, {.normal = {0, 0, -1}}};
    const shape_kind3 core = core_kind((shape_kind3)solid->kind);
    if (core != BOX3 && core != HULL3)
        return false;
    const hull_plane *planes = core == BOX3 ? box_planes : hull_planes((const hull3 *)solid);
    const uint32_t count = core == BOX3 ? 6 : ((const hull3 *)solid)->face_count;
    const basis3 body = basis_of(rotation), own = basis_of(((const shape3 *)solid)->rotation);
    const basis3 both = {rotate3(&body, own.x), rotate3(&body, own.y), rotate3(&body, own.z)};
    const vector3 along = load3(direction),
                  local = {dot3(along, both.x), dot3(along, both.y), dot3(along, both.z)};
    const hull_plane *best = planes;
    for (const hull_plane *plane = planes + 1; plane < planes + count; plane++)
        best = dot3(load3(plane->normal), local) > dot3(load3(best->normal), local) ? plane : best;
    store3(normal, unit3(rotate3(&both, load3(best->normal))));
    return true;
}

void abut3_roll_point(const shape *solid, const float *rotation, const float *direction, const float *point,
                      float *way)
{
    if (solid->kind != FRUSTUM3)
        return;
    const frustum3 *frustum = (const frustum3 *)solid;
    const basis3 body = basis_of(rotation);
    const vector3 axis = rotate3(&body, basis_of(frustum->frame.rotation).z), along = load3(direction);
    const vector3 lean = sub3(along, scale3(dot3(along, axis), axis));
    // A level cap is flat that way.
    if (length3(lean) < LEVEL_CAP_SINE)
        return;
    const vector3 arm = sub3(load3(point), rotate3(&body, load3(solid->centre)));
    const double z = larger(frustum->bottom, smaller(dot3(arm, axis), frustum->top));
    const double taper = (frustum->top_radius - frustum->bottom_radius) / (frustum->top - frustum->bottom);
    const double radius = frustum->bottom_radius + taper * (z - frustum->bottom);
    store3(way, sub3(add3(scale3(z, axis), scale3(radius, unit3(lean))), arm));
}
