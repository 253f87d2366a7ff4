#include "figures.h"

#include "world/random.h"

#include <stdlib.h>
#include <string.h>

void check_near(double value, double expected, double tolerance, const char *name, const char *file, int line)
{
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%s is %.9g, and should be %.9g within %g\n", name, value, expected, tolerance);
        _fail(file, line);
    }
}

abut_solver *make_solver(abut_backend backend, float length_unit)
{
    abut_solver *solver = NULL;
    const abut_options options = {.size = sizeof options, .backend = backend, .length_unit = length_unit};
    assert_ok(abut3_create(&options, &solver));
    return solver;
}

int open_solver(void **state)
{
    *state = make_solver(ABUT_BACKEND_AUTO, 1);
    return 0;
}

int close_solver(void **state)
{
    abut_destroy(*state);
    return 0;
}

#define FLOATS(a) ((const float[3]){(float)(a).x, (float)(a).y, (float)(a).z})

figure read_figure(const abut_solver *solver, abut_shape shape, figure_kind kind)
{
    figure made = {.shape = shape, .kind = kind};
    float vertices[3 * ABUT3_MAX_VERTICES], radius = 0;
    uint32_t triangles[3 * 2 * ABUT3_MAX_VERTICES] = {0};
    assert_ok(abut3_read_shape(solver, shape, vertices, &made.vertex_count, triangles, &made.triangle_count,
                               &radius));
    made.radius = radius;
    memcpy(made.triangles, triangles, sizeof triangles);
    for (uint32_t i = 0; i < made.vertex_count; i++)
        made.vertices[i] = point_at(vertices + 3 * i);
    return made;
}

figure make_sphere(abut_solver *solver, double radius)
{
    figure made = {.kind = SPHERE, .radius = radius, .vertex_count = 1};
    assert_ok(abut3_create_sphere(solver, NULL, (float)radius, &made.shape));
    return made;
}

figure make_capsule(abut_solver *solver, point from, point to, double radius)
{
    figure made = {.kind = CAPSULE, .radius = radius, .vertex_count = 2, .vertices = {from, to}};
    assert_ok(abut3_create_capsule(solver, FLOATS(from), FLOATS(to), (float)radius, &made.shape));
    return made;
}

figure make_box(abut_solver *solver, point half, pose in_body)
{
    const turn q = in_body.rotation;
    const float rotation[4] = {(float)q.axis.x, (float)q.axis.y, (float)q.axis.z, (float)q.w};
    abut_shape shape = 0;
    assert_ok(abut3_create_box(solver, FLOATS(half), FLOATS(in_body.position), rotation, &shape));
    figure made = read_figure(solver, shape, BOX);
    for (uint32_t i = 0; i < 8; i++) {
        const point side = {i % 2 ? 1 : -1, i / 2 % 2 ? 1 : -1, i / 4 ? 1 : -1};
        const point corner = placed(in_body, (point){side.x * half.x, side.y * half.y, side.z * half.z});
        assert_near(norm(minus(made.vertices[i], corner)), 0, 1e-6 * (norm(half) + norm(corner)));
    }
    return made;
}

abut_status try_hull(abut_solver *solver, const point *points, uint32_t count, abut_shape *shape)
{
    return abut3_create_hull(solver, &(abut_column){points, 0, ABUT_DOUBLE}, count, shape);
}

figure make_hull(abut_solver *solver, const point *points, uint32_t count)
{
    abut_shape shape = 0;
    if (try_hull(solver, points, count, &shape) != ABUT_OK)
        fail_msg("%s", abut_error(solver));
    return read_figure(solver, shape, HULL);
}

figure make_prism(abut_solver *solver, uint32_t sides, double radius, double half_height)
{
    point points[ABUT3_MAX_VERTICES];
    for (uint32_t i = 0; i < 2 * sides; i++) {
        const double angle = 2 * PI * (i % sides) / sides;
        points[i] = (point){radius * cos(angle), i < sides ? half_height : -half_height, radius * sin(angle)};
    }
    return make_hull(solver, points, 2 * sides);
}

void make_mesh(abut_solver *solver, const point *vertices, uint32_t vertex_count, const uint32_t *indices,
               uint32_t triangle_count, abut_shape *shapes)
{
    assert_ok(abut3_create_mesh(solver, &(abut_column){vertices, 0, ABUT_DOUBLE}, vertex_count,
                                &(abut_column){indices, 0, 0}, triangle_count, shapes));
}

double draw(uint64_t *seed, double low, double high)
{
    return low + (high - low) * random_between(seed, 0, 1);
}

point draw_point(uint64_t *seed, double limit)
{
    const double x = draw(seed, -limit, limit), y = draw(seed, -limit, limit);
    return (point){x, y, draw(seed, -limit, limit)};
}

turn draw_turn(uint64_t *seed)
{
    const point axis = draw_point(seed, 1);
    return turn_about(axis, draw(seed, 0, 2 * PI));
}

static figure draw_hull(abut_solver *solver, uint64_t *seed, double size)
{
    if (random_below(seed, 4) == 0) {
        const uint32_t sides = 3 + random_below(seed, 6);
        return make_prism(solver, sides, size / 2, size * draw(seed, 0.1, 0.5));
    }
    point points[12];
    const uint32_t count = 5 + random_below(seed, COUNT(points) - 4);
    for (uint32_t i = 0; i < count; i++)
        points[i] = times(size / 2, direction(draw_point(seed, 1)));
    return make_hull(solver, points, count);
}

figure draw_figure(abut_solver *solver, uint64_t *seed, figure_kind kind, double size)
{
    const double radius = size * draw(seed, 0.1, 0.5);
    const point extent = plus(draw_point(seed, 0.2 * size), times(0.3 * size, (point){1, 1, 1}));
    const point offset = draw_point(seed, 0.2 * size);
    const turn rotation = random_below(seed, 2) ? draw_turn(seed) : NO_TURN;
    const pose in_body = {offset, rotation};
    if (kind == SPHERE)
        return make_sphere(solver, radius);
    if (kind == CAPSULE)
        return make_capsule(solver, placed(in_body, (point){-extent.x, 0, 0}),
                            placed(in_body, (point){extent.x, 0, 0}), radius / 2);
    if (kind == BOX)
        return make_box(solver, extent, in_body);
    if (kind == HULL)
        return draw_hull(solver, seed, size);
    figure made = {.kind = TRIANGLE, .vertex_count = 3, .triangle_count = 1, .triangles = {{0, 1, 2}}};
    made.vertices[0] = placed(in_body, (point){-2 * extent.x, 0, extent.y});
    made.vertices[1] = placed(in_body, (point){2 * extent.x, 0, extent.y});
    made.vertices[2] = placed(in_body, (point){draw(seed, -size, size), 0, -2 * extent.z});
    make_mesh(solver, made.vertices, 3, made.triangles[0], 1, &made.shape);
    return made;
}

abut_poses poses_of(const meeting *meetings)
{
    return (abut_poses){sizeof(abut_poses),
                        {&meetings->pose_a.position, sizeof *meetings, ABUT_DOUBLE},
                        {&meetings->pose_a.rotation, sizeof *meetings, ABUT_DOUBLE},
                        {&meetings->pose_b.position, sizeof *meetings, ABUT_DOUBLE},
                        {&meetings->pose_b.rotation, sizeof *meetings, ABUT_DOUBLE}};
}

abut_manifold_outputs outputs_to(manifold *manifolds)
{
    return (abut_manifold_outputs){.size = sizeof(abut_manifold_outputs),
                                   .point_count = {&manifolds->count, sizeof *manifolds, 0},
                                   .normal = {manifolds->normal, sizeof *manifolds, 0},
                                   .position = {manifolds->position, sizeof *manifolds, 0},
                                   .separation = {manifolds->separation, sizeof *manifolds, 0},
                                   .feature = {manifolds->feature, sizeof *manifolds, 0}};
}

void clip_all(const abut_solver *solver, const meeting *meetings, uint32_t count, double margin,
              manifold *manifolds)
{
    abut_shape *shapes = test_calloc(2 * count + 2, sizeof *shapes);
    for (uint32_t i = 0; i < count; i++) {
        shapes[i] = meetings[i].a->shape;
        shapes[count + i] = meetings[i].b->shape;
    }
    memset(manifolds, 0, count * sizeof *manifolds);
    const abut_poses poses = poses_of(meetings);
    const abut_manifold_outputs out = outputs_to(manifolds);
    if (abut_clip(solver, &poses, &(abut_column){shapes, 0, 0}, &(abut_column){shapes + count, 0, 0},
                  (float)margin, &out, count) != ABUT_OK)
        fail_msg("%s", abut_error(solver));
    test_free(shapes);
}

manifold clip_one(const abut_solver *solver, meeting pair, double margin)
{
    manifold found;
    clip_all(solver, &pair, 1, margin, &found);
    return found;
}

double least_separation(const manifold *found)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < found->count; i++)
        least = fmin(least, found->separation[i]);
    return least;
}
