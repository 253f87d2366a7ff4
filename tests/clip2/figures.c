#include "check.h"
#include "world/random.h"

#include <string.h>

abut_solver *make_solver(abut_backend backend)
{
    abut_solver *solver = NULL;
    if (backend == ABUT_BACKEND_AUTO || abut_backend_lanes(backend))
        assert_ok(abut2_create(&(abut_options){.size = sizeof(abut_options), .backend = backend}, &solver));
    return solver;
}

figure circle_figure(float radius) { return (figure){.kind = CIRCLE, .count = 1, .radius = radius}; }

figure capsule_figure(float half_length, float radius)
{
    return (figure){
        .kind = CAPSULE, .count = 2, .vertices = {{-half_length, 0}, {half_length, 0}}, .radius = radius};
}

figure box_figure(float half_width, float half_height)
{
    const float x = half_width, y = half_height;
    return (figure){.kind = BOX,
                    .count = 4,
                    .vertices = {{-x, -y}, {x, -y}, {x, y}, {-x, y}},
                    .half_extents = {x, y},
                    .rotation = {1, 0}};
}

// Points round an ellipse, at uneven steps.
static figure random_polygon(uint64_t *seed, float width, float height)
{
    figure made = {.kind = POLYGON, .count = 3 + random_below(seed, ABUT2_MAX_VERTICES - 2)};
    for (uint32_t i = 0; i < made.count; i++) {
        const double angle = 2 * PI * (i + (double)random_between(seed, 0, 0.7f)) / made.count;
        made.vertices[i][0] = width * (float)cos(angle);
        made.vertices[i][1] = height * (float)sin(angle);
    }
    made.radius = random_below(seed, 2) ? 0.3f * height : 0;
    return made;
}

static figure random_line(uint64_t *seed, figure_kind kind, float half_length)
{
    figure made = capsule_figure(half_length, 0);
    made.kind = kind;
    const float back = random_between(seed, 0.01f, 2), on = random_between(seed, 0.01f, 2);
    made.before[0] = -half_length * (1 + cosf(back));
    made.before[1] = -half_length * sinf(back);
    made.after[0] = half_length * (1 + cosf(on));
    made.after[1] = -half_length * sinf(on);
    return made;
}

static void move_point(const figure *frame, float point[2])
{
    const float x = point[0], y = point[1];
    point[0] = frame->centre[0] + frame->rotation[0] * x - frame->rotation[1] * y;
    point[1] = frame->centre[1] + frame->rotation[1] * x + frame->rotation[0] * y;
}

figure random_figure(uint64_t *seed, figure_kind kind, float size)
{
    const float width = size * random_between(seed, 0.3f, 1.3f),
                height = size * random_between(seed, 0.2f, 1);
    figure made = kind == CIRCLE    ? circle_figure(width)
                  : kind == CAPSULE ? capsule_figure(width, height / 2)
                  : kind == BOX     ? box_figure(width, height)
                  : kind == POLYGON ? random_polygon(seed, width, height)
                                    : random_line(seed, kind, width);
    const float angle = random_between(seed, -3.2f, 3.2f);
    made.rotation[0] = cosf(angle);
    made.rotation[1] = sinf(angle);
    for (int axis = 0; axis < 2; axis++)
        made.centre[axis] = size * random_between(seed, -0.3f, 0.3f);
    for (uint32_t i = 0; i < made.count; i++)
        move_point(&made, made.vertices[i]);
    move_point(&made, made.before);
    move_point(&made, made.after);
    return made;
}

placed place(figure figure, double x, double y, double angle)
{
    return (placed){figure, {(float)x, (float)y}, {(float)cos(angle), (float)sin(angle)}, 0};
}

static placed place_at_random(uint64_t *seed, figure_kind kind, float size)
{
    const figure made = random_figure(seed, kind, size);
    const float x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return place(made, x, y, random_between(seed, -3.2f, 3.2f));
}

sample random_sample(uint64_t *seed, figure_kind a, figure_kind b, float size)
{
    const placed first = place_at_random(seed, a, size);
    return (sample){first, place_at_random(seed, b, size)};
}

static abut_shape create_link(abut_solver *solver, const figure *link)
{
    float points[4][2];
    abut_shape shapes[3];
    memcpy(points[0], link->before, sizeof points[0]);
    memcpy(points[1], link->vertices, 2 * sizeof points[0]);
    memcpy(points[3], link->after, sizeof points[0]);
    assert_ok(abut2_create_chain(solver, &(abut_column){.data = points}, 4, 0, shapes));
    return shapes[1];
}

abut_shape create_figure(abut_solver *solver, const figure *figure)
{
    const float *first = figure->vertices[0], *second = figure->vertices[1];
    abut_shape shape = 0;
    if (figure->kind == CIRCLE)
        assert_ok(abut2_create_circle(solver, first, figure->radius, &shape));
    else if (figure->kind == CAPSULE)
        assert_ok(abut2_create_capsule(solver, first, second, figure->radius, &shape));
    else if (figure->kind == BOX)
        assert_ok(abut2_create_box(solver, figure->half_extents, figure->centre, figure->rotation, &shape));
    else if (figure->kind == POLYGON)
        assert_ok(abut2_create_hull(solver, &(abut_column){.data = figure->vertices}, figure->count,
                                    figure->radius, &shape));
    else if (figure->kind == SEGMENT)
        assert_ok(abut2_create_segment(solver, first, second, &shape));
    else
        shape = create_link(solver, figure);
    return shape;
}

void create_shapes(abut_solver *solver, sample *samples, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        samples[i].a.shape = create_figure(solver, &samples[i].a.figure);
        samples[i].b.shape = create_figure(solver, &samples[i].b.figure);
    }
}

abut_poses poses_of(const sample *samples)
{
    return (abut_poses){.size = sizeof(abut_poses),
                        .position_a = {samples->a.position, sizeof *samples, 0},
                        .rotation_a = {samples->a.rotation, sizeof *samples, 0},
                        .position_b = {samples->b.position, sizeof *samples, 0},
                        .rotation_b = {samples->b.rotation, sizeof *samples, 0}};
}

abut_manifold_outputs outputs_to(manifold *manifolds)
{
    return (abut_manifold_outputs){.size = sizeof(abut_manifold_outputs),
                                   .point_stride = sizeof(manifold_point),
                                   .point_count = {&manifolds->count, sizeof *manifolds, 0},
                                   .normal = {manifolds->normal, sizeof *manifolds, 0},
                                   .position = {manifolds->points[0].position, sizeof *manifolds, 0},
                                   .separation = {&manifolds->points[0].separation, sizeof *manifolds, 0},
                                   .feature = {&manifolds->points[0].feature, sizeof *manifolds, 0}};
}

void clip_samples(const abut_solver *solver, const sample *samples, uint32_t count, float margin,
                  manifold *manifolds)
{
    const abut_poses poses = poses_of(samples);
    const abut_manifold_outputs outputs = outputs_to(manifolds);
    assert_ok(abut_clip(solver, &poses, &(abut_column){&samples->a.shape, sizeof *samples, 0},
                        &(abut_column){&samples->b.shape, sizeof *samples, 0}, margin, &outputs, count));
}

manifold clip_one(abut_solver *solver, placed a, placed b, float margin)
{
    sample pair = {a, b};
    manifold result;
    create_shapes(solver, &pair, 1);
    clip_samples(solver, &pair, 1, margin, &result);
    return result;
}

double least_separation(const manifold *manifold)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < manifold->count; i++)
        least = fmin(least, manifold->points[i].separation);
    return least;
}
