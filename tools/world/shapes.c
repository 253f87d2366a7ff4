// Turns a scene's shapes into one handle for each body, sharing those that are equal, and weighs each body.
#include "array.h"
#include "state.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <abut/composites.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double LEAST_GYRATION = 1e-6, MOST_GYRATION = 1e6; // metres; see abut_bodies.inertia

// Handles, by the bytes that describe them.
typedef struct shape_cache {
    intern_table keys;
    abut_shape *handles;
    uint32_t capacity;
} shape_cache;

typedef struct shape_maker {
    world *run;
    abut_cooker *cooker;
    shape_cache convex, compounds;
    uint32_t body, shape; // the one being made, and which of its shapes
    const char *fault;    // why it failed, unless that is in abut_error
} shape_maker;

// The handle is 0 for a new key, and is then for the caller to fill.
static abut_shape *find_handle(shape_cache *cache, const void *key, size_t bytes)
{
    uint32_t known = cache->keys.count, number = intern(&cache->keys, key, bytes);
    ARRAY_RESERVE(cache->handles, cache->capacity, number + 1);
    if (number == known)
        cache->handles[number] = 0;
    return &cache->handles[number];
}

static void free_cache(shape_cache *cache)
{
    intern_free(&cache->keys);
    free(cache->handles);
}

// A shape's points, or else its `from` and `to`, moved by its offset.
static float *place_points(const scene_shape *shape)
{
    const float ends[] = {shape->from[0], shape->from[1], shape->from[2],
                          shape->to[0],   shape->to[1],   shape->to[2]};
    size_t count = shape->points ? shape->point_count : 2;
    float *points = array_copy(shape->points ? shape->points : ends, count, sizeof(float[3]));
    for (size_t i = 0; i < 3 * count; i++)
        points[i] += shape->offset[i % 3];
    return points;
}

static abut_column column_of_points(const float *points)
{
    return (abut_column){.data = points, .stride = sizeof(float[3])};
}

// Only in 2D is a hull rounded as it is made.
static abut_status create_exact_hull(const world *run, abut_column points, uint32_t count, float rounding,
                                     abut_shape *made)
{
    return run->stage->dimension == 2 ? abut2_create_hull(run->solver, &points, count, rounding, made)
                                      : abut3_create_hull(run->solver, &points, count, made);
}

static abut_status create_hull(const shape_maker *maker, const scene_shape *shape, const float *points,
                               abut_shape *made)
{
    world *run = maker->run;
    bool flat = run->stage->dimension == 2;
    uint32_t most = flat ? ABUT2_MAX_VERTICES : ABUT3_MAX_VERTICES;
    abut_column column = column_of_points(points);
    abut_status status = create_exact_hull(run, column, shape->point_count, shape->rounding, made);
    if (status == ABUT_OK || shape->point_count <= most)
        return status;

    float corners[3 * ABUT3_MAX_VERTICES];
    world_simplified own = {.body = maker->body, .shape = maker->shape};
    status = (flat ? abut2_simplify_hull : abut3_simplify_hull)(run->solver, &column, shape->point_count,
                                                                most, corners, &own.corners, &own.error);
    if (status != ABUT_OK)
        return status;
    own.count = ++run->simplified.count;
    if (own.error >= run->simplified.error)
        run->simplified = own;
    return create_exact_hull(run, (abut_column){.data = corners}, own.corners, shape->rounding, made);
}

static abut_status create_box2(abut_solver *solver, const scene_shape *shape, abut_shape *made)
{
    if (shape->rounding == 0)
        return abut2_create_box(solver, shape->half, shape->offset, NULL, made);
    float corners[4][2];
    for (int i = 0; i < 4; i++) {
        for (int axis = 0; axis < 2; axis++)
            corners[i][axis] = shape->offset[axis] + (i >> axis & 1 ? shape->half[axis] : -shape->half[axis]);
    }
    return abut2_create_hull(solver, &(abut_column){.data = corners}, 4, shape->rounding, made);
}

// In 3D, only a ball or a capsule gets its rounding here.
static abut_status create_core(const shape_maker *maker, const scene_shape *shape, const float *points,
                               abut_shape *made)
{
    abut_solver *solver = maker->run->solver;
    bool flat = maker->run->stage->dimension == 2;
    float radius = shape->radius + shape->rounding;
    switch (shape->kind) {
    case SCENE_BOX:
        return flat ? create_box2(solver, shape, made)
                    : abut3_create_box(solver, shape->half, shape->offset, NULL, made);
    case SCENE_HULL:
        return create_hull(maker, shape, points, made);
    case SCENE_CYLINDER:
        return abut3_create_cylinder(solver, points, points + 3, shape->radius, made);
    case SCENE_CONE:
        return abut3_create_cone(solver, points, points + 3, shape->radius, made);
    default:
        if (points[0] == points[3] && points[1] == points[4] && points[2] == points[5])
            return (flat ? abut2_create_circle : abut3_create_sphere)(solver, points, radius, made);
        return (flat ? abut2_create_capsule : abut3_create_capsule)(solver, points, points + 3, radius, made);
    }
}

static abut_status create_convex(const shape_maker *maker, const scene_shape *shape, const float *points,
                                 abut_shape *made)
{
    if (shape->rounding == 0 || maker->run->stage->dimension == 2 || shape->kind == SCENE_BALL ||
        shape->kind == SCENE_CAPSULE)
        return create_core(maker, shape, points, made);
    abut_shape core;
    abut_status status = create_core(maker, shape, points, &core);
    if (status == ABUT_OK)
        status = abut3_create_rounded(maker->run->solver, core, shape->rounding, made);
    return status == ABUT_OK ? abut_destroy_shape(maker->run->solver, core) : status;
}

// Makes a convex shape unless an equal one exists.
static abut_status share_convex(shape_maker *maker, const scene_shape *shape, const float *points,
                                abut_shape *made)
{
    size_t head = offsetof(scene_shape, point_count), tail = shape->point_count * sizeof(float[3]);
    uint8_t *key = array_make(head + tail, 1);
    memcpy(key, shape, head);
    memcpy(key + head, points, tail);
    abut_shape *handle = find_handle(&maker->convex, key, head + tail);
    free(key);
    abut_status status = *handle ? ABUT_OK : create_convex(maker, shape, points, handle);
    *made = *handle;
    return status;
}

// A chain that ends where it starts is a loop, so that its last seam is as smooth as the others.
static abut_status cook_chain(abut_cooker *cooker, const scene_shape *shape, const float *points,
                              abut_cooked *cooked)
{
    uint32_t count = shape->point_count;
    bool loop = count > 3 && points[0] == points[3 * ((size_t)count - 1)] &&
                points[1] == points[3 * (size_t)count - 2];
    abut_chain chain = {
        .size = sizeof chain, .point_count = count - loop, .loop = loop, .points = column_of_points(points)};
    return abut2_cook_chain(cooker, &chain, cooked);
}

static abut_status cook_mesh(abut_cooker *cooker, const scene_shape *shape, const float *points,
                             abut_cooked *cooked)
{
    abut_mesh mesh = {.size = sizeof mesh,
                      .vertex_count = shape->point_count,
                      .triangle_count = shape->triangle_count,
                      .two_sided = shape->two_sided,
                      .vertices = column_of_points(points),
                      .triangles = {.data = shape->triangles}};
    return abut3_cook_mesh(cooker, &mesh, cooked);
}

// Takes only y from `points`, where it gives each hole a finite height.
static abut_status cook_heights(abut_cooker *cooker, const scene_shape *shape, float *points,
                                abut_cooked *cooked)
{
    uint32_t *holes = array_make(shape->point_count, sizeof *holes);
    float solid = 0;
    for (size_t i = 0; i < shape->point_count; i++) {
        const bool hole = isnan(points[3 * i + 1]);
        holes[i] = hole;
        solid = holes[i] ? solid : points[3 * i + 1];
    }
    for (size_t i = 0; i < shape->point_count; i++)
        solid = points[3 * i + 1] = holes[i] ? solid : points[3 * i + 1];
    abut_heights heights = {.size = sizeof heights,
                            .count_x = shape->row_length,
                            .count_z = shape->point_count / shape->row_length,
                            .cell_x = shape->cell,
                            .cell_z = shape->cell,
                            .height = column_of_points(points + 1),
                            .hole = {.data = holes}};
    abut_status status = abut3_cook_heights(cooker, &heights, cooked);
    free(holes);
    return status;
}

// A height field starts at its frame's origin, so one that does not is the only child of a compound.
static abut_status move_heights(abut_solver *solver, const scene_shape *shape, abut_shape *made)
{
    const float position[3] = {shape->offset[0], 0, shape->offset[2]};
    const abut_shape field = *made;
    if (position[0] == 0 && position[2] == 0)
        return ABUT_OK;
    abut_children child = {.size = sizeof child, .shape = {.data = &field}, .position = {.data = position}};
    abut_status status = abut_create_compound(solver, &child, 1, made);
    return status == ABUT_OK ? abut_destroy_shape(solver, field) : status;
}

static abut_status create_surface(shape_maker *maker, const scene_shape *shape, float *points,
                                  abut_shape *made)
{
    if (maker->run->stage->bodies[maker->body].type == ABUT_DYNAMIC) {
        maker->fault = "it has no mass, so its body's \"type\" must be static or kinematic";
        return ABUT_BAD_ARGUMENT;
    }
    abut_cooked cooked;
    abut_status status = shape->kind == SCENE_CHAIN  ? cook_chain(maker->cooker, shape, points, &cooked)
                         : shape->kind == SCENE_MESH ? cook_mesh(maker->cooker, shape, points, &cooked)
                                                     : cook_heights(maker->cooker, shape, points, &cooked);
    if (status != ABUT_OK) {
        maker->fault = abut_cooker_error(maker->cooker);
        return status;
    }
    status = abut_create_cooked(maker->run->solver, cooked.bytes, cooked.length, made);
    return status == ABUT_OK && shape->kind == SCENE_HEIGHTS ? move_heights(maker->run->solver, shape, made)
                                                             : status;
}

static abut_status make_shape(shape_maker *maker, const scene_shape *shape, abut_shape *made)
{
    float *points = place_points(shape);
    abut_status status = scene_shape_is_convex(shape->kind) ? share_convex(maker, shape, points, made)
                                                            : create_surface(maker, shape, points, made);
    free(points);
    return status;
}

// Makes a compound of several shapes unless an equal one exists.
static abut_status join_shapes(shape_maker *maker, const abut_shape *shapes, uint32_t count, abut_shape *made)
{
    if (count == 1) {
        *made = shapes[0];
        return ABUT_OK;
    }
    abut_shape *handle = find_handle(&maker->compounds, shapes, count * sizeof *shapes);
    abut_children children = {.size = sizeof children, .shape = {.data = shapes}};
    abut_status status =
        *handle ? ABUT_OK : abut_create_compound(maker->run->solver, &children, count, handle);
    *made = *handle;
    return status;
}

static abut_status weigh(world *run, uint32_t id)
{
    const scene_body *body = &run->stage->bodies[id];
    abut_mass *mass = &run->masses[id];
    mass->size = sizeof *mass;
    abut_status status =
        abut_compute_mass(run->solver, &run->shapes[body->first_shape], body->shape_count, 1, mass);
    if (status != ABUT_OK)
        return status;
    if (body->mass != 0) {
        for (int i = 0; i < 9; i++)
            mass->inertia[i] = (float)((double)mass->inertia[i] / mass->mass * body->mass);
        mass->mass = body->mass;
    }
    if (body->has_inertia)
        memcpy(mass->inertia, body->inertia, sizeof mass->inertia);
    return ABUT_OK;
}

// The library would set such a body aside in the first tick.
static bool check_inertia(const world *run, uint32_t id, scene_error *error)
{
    const abut_mass *mass = &run->masses[id];
    const float *inertia = mass->inertia;
    double moment =
        run->stage->dimension == 2 ? inertia[0] : ((double)inertia[0] + inertia[4] + inertia[8]) / 3;
    if (!run->stage->bodies[id].has_inertia || moment == 0)
        return true;
    double radius = sqrt(moment / mass->mass) / run->stage->length_unit;
    if (radius >= LEAST_GYRATION && radius <= MOST_GYRATION)
        return true;
    char digits[SCENE_INDEX_DIGITS];
    snprintf(error->text, sizeof error->text,
             "body \"%.100s\", \"inertia\": with a mass of %g its radius of gyration is %g m, and must be "
             "from %g to %g",
             scene_body_name(run->stage, id, digits), (double)mass->mass, radius, LEAST_GYRATION,
             MOST_GYRATION);
    return false;
}

static bool make_body(shape_maker *maker, scene_error *error)
{
    world *run = maker->run;
    const scene_body *body = &run->stage->bodies[maker->body];
    const scene_shape *shapes = &run->stage->shapes[body->first_shape];
    abut_shape *handles = &run->shapes[body->first_shape];
    char digits[SCENE_INDEX_DIGITS];
    for (maker->shape = 0; maker->shape < body->shape_count; maker->shape++) {
        if (make_shape(maker, &shapes[maker->shape], &handles[maker->shape]) != ABUT_OK) {
            snprintf(error->text, sizeof error->text, "body \"%.100s\", shapes[%u], \"%s\": %s",
                     scene_body_name(run->stage, maker->body, digits), (unsigned)maker->shape,
                     scene_shape_name(shapes[maker->shape].kind),
                     maker->fault ? maker->fault : abut_error(run->solver));
            return false;
        }
    }
    if (body->shape_count > 0 &&
        join_shapes(maker, handles, body->shape_count, &run->bodies[maker->body].shape) == ABUT_OK &&
        (body->type != ABUT_DYNAMIC || weigh(run, maker->body) == ABUT_OK))
        return check_inertia(run, maker->body, error);
    snprintf(error->text, sizeof error->text, "body \"%.100s\", \"shapes\": %s",
             scene_body_name(run->stage, maker->body, digits),
             body->shape_count > 0 ? abut_error(run->solver) : "it has none");
    return false;
}

bool world_make_shapes(world *run, scene_error *error)
{
    shape_maker maker = {.run = run};
    abut_options options = {.size = sizeof options, .length_unit = run->stage->length_unit};
    abut_status status = abut_create_cooker(&options, &maker.cooker);
    bool made = status == ABUT_OK;
    if (!made)
        snprintf(error->text, sizeof error->text, "cannot make a cooker: %s", abut_status_text(status));
    run->shapes = array_make(run->stage->shape_count, sizeof *run->shapes);
    for (; made && maker.body < run->stage->body_count; maker.body++)
        made = make_body(&maker, error);
    abut_destroy_cooker(maker.cooker);
    free_cache(&maker.convex);
    free_cache(&maker.compounds);
    return made;
}
