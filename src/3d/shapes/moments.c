// The moments of rounded polyhedra, and of cylinders and cones.
#include "moments.h"

#include "outline.h"

enum {
    ANGLE_HALVINGS = 6,
    ARC_PANELS = 32 // in half of a rounded rim; they leave a relative error of about 1e-12
};

// The angle of the point (x, y), from -pi to pi. The C library's would differ between platforms.
static double angle_of(double x, double y)
{
    const bool is_obtuse = x < 0;
    x = fabs(x);
    for (int i = 0; i < ANGLE_HALVINGS; i++)
        x += sqrt(x * x + y * y);
    const double t = x > 0 ? y / x : 0, s = t * t;
    const double acute =
        (1 << ANGLE_HALVINGS) * t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s / 9))));
    return is_obtuse ? (y < 0 ? -PI : PI) - acute : acute;
}

// Steiner's formula, carried to the second moments. The skin over a face, edge or corner is the set of all
// p + q, with p on that feature and q a normal of the feature that is no longer than the radius. So
//     ∫1 = P₀ Q₀,   ∫r = P₁ Q₀ + P₀ Q₁,   ∫r rᵀ = P₂ Q₀ + P₁ Q₁ᵀ + Q₁ P₁ᵀ + P₀ Q₂
static void add_piece(moments *sum, const moments *feature, const moments *normals)
{
    sum->volume += feature->volume * normals->volume;
    sum->first = add3(sum->first,
                      add3(scale3(normals->volume, feature->first), scale3(feature->volume, normals->first)));
    add_product(sum, 2, feature->first, normals->first);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum->second[i][j] +=
                feature->second[i][j] * normals->volume + feature->volume * normals->second[i][j];
}

// Of a point, segment or triangle with this measure.
static moments simplex_moments(const vector3 *corners, int count, double measure)
{
    moments sum = {.volume = measure};
    const double weight = measure / (count * (count + 1));
    vector3 all = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        all = add3(all, corners[i]);
        add_square(&sum, weight, corners[i]);
    }
    add_square(&sum, weight, all);
    sum.first = scale3(measure / count, all);
    return sum;
}

static void add_face(moments *sum, const vector3 corners[3], vector3 normal, double radius)
{
    const moments face = simplex_moments(corners, 3, length3(area3(corners[0], corners[1], corners[2])) / 2);
    const moments normals = simplex_moments((const vector3[]){{0, 0, 0}, scale3(radius, normal)}, 2, radius);
    add_piece(sum, &face, &normals);
}

// The part of a ball that a solid angle at a corner gives, apart from the terms of its sides.
static void add_solid_angle(moments *sum, vector3 corner, double angle, double radius)
{
    const moments point = simplex_moments(&corner, 1, 1);
    moments normals = {.volume = angle * radius * radius * radius / 3};
    for (int i = 0; i < 3; i++)
        normals.second[i][i] = normals.volume * radius * radius / 5;
    add_piece(sum, &point, &normals);
}

// The normals of an edge form an arc from `left` to `right`. That arc is also a side of the spherical polygon
// of normals at each end. With m the side's inward normal, Stokes's theorem gives over that polygon
//     ∫n = ∮m / 2,   ∫n nᵀ = (solid angle) I / 3 + ∮(m nᵀ + n mᵀ) / 6
static void add_edge(moments *sum, const vector3 ends[2], vector3 left, vector3 right, double radius)
{
    const vector3 span = sub3(ends[1], ends[0]), along = unit3(span);
    const vector3 middle = unit3(add3(left, right)), across = cross3(along, middle);
    const double sine = dot3(cross3(left, right), along), angle = angle_of(dot3(left, right), sine);
    const vector3 arc = scale3(dot3(sub3(right, left), across), middle);
    const double r2 = radius * radius, r4 = r2 * r2;

    const moments edge = simplex_moments(ends, 2, length3(span));
    moments wedge = {.volume = angle * r2 / 2, .first = scale3(r2 * radius / 3, arc)};
    add_square(&wedge, (angle + sine) * r4 / 8, middle);
    add_square(&wedge, (angle - sine) * r4 / 8, across);
    add_piece(sum, &edge, &wedge);

    for (int i = 0; i < 2; i++) {
        const vector3 inward = scale3(i ? 1 : -1, along);
        const moments point = simplex_moments(&ends[i], 1, 1);
        moments side = {.first = scale3(angle * r4 / 8, inward)};
        add_product(&side, r4 * radius / 15, inward, arc);
        add_piece(sum, &point, &side);
    }
}

// The triangle that has the edge from `tail` to `head`. A closed surface has one.
static uint32_t triangle_with(const uint32_t *triangles, uint32_t count, uint32_t tail, uint32_t head)
{
    uint32_t at = 0;
    while (at + 1 < 3 * count && (triangles[at] != tail || triangles[at - at % 3 + (at + 1) % 3] != head))
        at++;
    return at / 3;
}

void abut3_add_skin_moments(const shape *rounded, const basis3 *basis, moments *sum)
{
    vector3 vertices[ABUT3_MAX_VERTICES], normals[MAX_HULL_FACES];
    uint32_t triangles[3 * MAX_HULL_FACES];
    const uint32_t vertex_count = abut3_outline_vertices(rounded, vertices);
    const uint32_t count = abut3_outline_triangles(rounded, triangles);
    const double radius = rounded->radius;
    // The solid angle of a corner's normals is 2 pi less the angles of its faces.
    for (uint32_t i = 0; i < vertex_count; i++) {
        vertices[i] = rotate3(basis, vertices[i]);
        add_solid_angle(sum, vertices[i], 2 * PI, radius);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *index = triangles + 3 * i;
        const vector3 corners[3] = {vertices[index[0]], vertices[index[1]], vertices[index[2]]};
        normals[i] = unit3(area3(corners[0], corners[1], corners[2]));
        add_face(sum, corners, normals[i], radius);
        for (int k = 0; k < 3; k++) {
            const vector3 a = sub3(corners[(k + 1) % 3], corners[k]),
                          b = sub3(corners[(k + 2) % 3], corners[k]);
            add_solid_angle(sum, corners[k], -angle_of(dot3(a, b), length3(cross3(a, b))), radius);
        }
    }
    for (uint32_t at = 0; at < 3 * count; at++) {
        const uint32_t tail = triangles[at], head = triangles[at - at % 3 + (at + 1) % 3];
        if (tail < head)
            add_edge(sum, (const vector3[]){vertices[tail], vertices[head]}, normals[at / 3],
                     normals[triangle_with(triangles, count, head, tail)], radius);
    }
}

// A solid of revolution is a pile of discs of radius x at height z. A point of its profile has y = 0.
typedef struct discs {
    double volume, height, along, across;
} discs;

// Gauss's rule of three points on [0, 1], which is exact up to the fifth degree.
static const double gauss_node[3] = {0.1127016653792583, 0.5, 0.8872983346207417};
static const double gauss_weight[3] = {5.0 / 18, 8.0 / 18, 5.0 / 18};

static void add_disc(discs *sum, vector3 rim, double thickness)
{
    const double volume = PI * rim.x * rim.x * thickness;
    sum->volume += volume;
    sum->height += volume * rim.z;
    sum->along += volume * rim.z * rim.z;
    sum->across += volume * rim.x * rim.x / 4;
}

// The arc about `centre` between two unit normals that are less than a right angle apart, counter-clockwise.
static void add_arc(discs *sum, vector3 centre, double radius, vector3 from, vector3 to)
{
    const double sine = from.x * to.z - from.z * to.x;
    for (int panel = 0; panel < ARC_PANELS; panel++)
        for (int i = 0; i < 3; i++) {
            const vector3 chord =
                add3(from, scale3((panel + gauss_node[i]) / (double)ARC_PANELS, sub3(to, from)));
            const vector3 normal = unit3(chord);
            const double angle = gauss_weight[i] / (double)ARC_PANELS * sine / dot3(chord, chord);
            add_disc(sum, add3(centre, scale3(radius, normal)), radius * normal.x * angle);
        }
}

static void add_rim(discs *sum, vector3 centre, double radius, vector3 from, vector3 to)
{
    const vector3 middle = unit3((vector3){to.z - from.z, 0, from.x - to.x});
    add_arc(sum, centre, radius, from, middle);
    add_arc(sum, centre, radius, middle, to);
}

moments abut3_frustum_moments(const frustum3 *frustum, const basis3 *basis)
{
    const double radius = frustum->frame.base.radius;
    const vector3 bottom = {frustum->bottom_radius, 0, frustum->bottom},
                  top = {frustum->top_radius, 0, frustum->top};
    const vector3 side = sub3(top, bottom), normal = unit3((vector3){side.z, 0, -side.x});
    discs pile = {0};
    for (int i = 0; i < 3; i++)
        add_disc(&pile, add3(add3(bottom, scale3(gauss_node[i], side)), scale3(radius, normal)),
                 gauss_weight[i] * side.z);
    if (radius > 0) {
        add_rim(&pile, bottom, radius, (vector3){0, 0, -1}, normal);
        add_rim(&pile, top, radius, normal, (vector3){0, 0, 1});
    }
    moments sum = {.volume = pile.volume, .first = scale3(pile.height, basis->z)};
    add_square(&sum, pile.across, basis->x);
    add_square(&sum, pile.across, basis->y);
    add_square(&sum, pile.along, basis->z);
    return sum;
}
