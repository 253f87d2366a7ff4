#include "curved.h"

#include "world/random.h"

#define FLOATS(a) ((const float[3]){(float)(a).x, (float)(a).y, (float)(a).z})

curved make_cylinder(abut_solver *solver, point from, point to, double radius)
{
    curved made = {{.kind = CAPSULE, .vertex_count = 2, .vertices = {from, to}}, {radius, radius}, 0};
    assert_ok(abut3_create_cylinder(solver, FLOATS(from), FLOATS(to), (float)radius, &made.base.shape));
    return made;
}

curved make_cone(abut_solver *solver, point base, point tip, double radius)
{
    curved made = {{.kind = CAPSULE, .vertex_count = 2, .vertices = {base, tip}}, {radius, 0}, 0};
    assert_ok(abut3_create_cone(solver, FLOATS(base), FLOATS(tip), (float)radius, &made.base.shape));
    return made;
}

curved make_rounded(abut_solver *solver, curved core, double rounding)
{
    core.core = core.core ? core.core : core.base.shape;
    assert_ok(abut3_create_rounded(solver, core.base.shape, (float)rounding, &core.base.shape));
    core.base.radius += rounding;
    return core;
}

// From coins to rods.
static curved draw_frustum(abut_solver *solver, uint64_t *seed, bool is_cone, double size)
{
    const uint32_t build = random_below(seed, 4);
    const double radius = size * (build == 0 ? draw(seed, 0.02, 0.1) : draw(seed, 0.2, 0.5));
    const double half = size * (build == 1 ? draw(seed, 0.02, 0.1) : draw(seed, 0.2, 0.5));
    const point offset = draw_point(seed, 0.2 * size);
    const pose in_body = {offset, random_below(seed, 2) ? draw_turn(seed) : NO_TURN};
    const point from = placed(in_body, (point){0, -half, 0}), to = placed(in_body, (point){0, half, 0});
    return is_cone ? make_cone(solver, from, to, radius) : make_cylinder(solver, from, to, radius);
}

curved draw_curved(abut_solver *solver, uint64_t *seed, uint32_t kind, double size)
{
    if (kind < FIGURE_KINDS)
        return (curved){.base = draw_figure(solver, seed, (figure_kind)kind, size)};
    if (kind == CYLINDER || kind == CONE)
        return draw_frustum(solver, seed, kind == CONE, size);
    const curved core =
        kind == ROUNDED_BOX || kind == ROUNDED_HULL
            ? (curved){.base = draw_figure(solver, seed, kind == ROUNDED_BOX ? BOX : HULL, size)}
            : draw_frustum(solver, seed, kind == ROUNDED_CONE, size);
    return make_rounded(solver, core, size * draw(seed, 0.01, 0.2));
}

double extent_along(const curved *source, pose at, point along)
{
    const figure *base = &source->base;
    const point local = turned((turn){times(-1, at.rotation.axis), at.rotation.w}, along);
    const bool has_discs = source->disc_radius[0] > 0;
    const double across =
        has_discs ? norm(outer(local, direction(minus(base->vertices[1], base->vertices[0])))) : 0;
    double most = -INFINITY;
    for (uint32_t i = 0; i < base->vertex_count; i++)
        most =
            fmax(most, inner(local, base->vertices[i]) + (has_discs ? source->disc_radius[i] * across : 0));
    return most + base->radius + inner(along, at.position);
}

static double distance_to_segment(point from, point to, point at)
{
    const point span = minus(to, from);
    const double fraction = inner(span, span) > 0 ? inner(minus(at, from), span) / inner(span, span) : 0;
    return norm(minus(at, mix(from, fmin(fmax(fraction, 0), 1), span)));
}

double distance_to_curved(const curved *source, point at)
{
    const figure *base = &source->base;
    if (source->disc_radius[0] == 0) {
        solid body;
        place_figure(base, shifted(0, 0, 0), &body);
        return distance_to_point(&body, at);
    }
    // In the half plane through the axis and the point.
    const point span = minus(base->vertices[1], base->vertices[0]), arm = minus(at, base->vertices[0]);
    const double height = norm(span), *radius = source->disc_radius;
    const point flat = {norm(outer(arm, span)) / height, inner(arm, span) / height, 0};
    const point profile[4] = {{0, 0, 0}, {radius[0], 0, 0}, {radius[1], height, 0}, {0, height, 0}};
    double least = INFINITY;
    for (uint32_t i = 0; i < 3; i++)
        least = fmin(least, distance_to_segment(profile[i], profile[i + 1], flat));
    const bool inside =
        flat.y > 0 && flat.y < height && flat.x < radius[0] + (radius[1] - radius[0]) * flat.y / height;
    return (inside ? -least : least) - base->radius;
}
