// Turns a scene's shapes into the library's, sharing those that are equal, and weighs each body.
#include "array.h"
#include "state.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The shapes made so far.
typedef struct shape_cache {
    intern_table keys;
    uint32_t *first_part; // by key: where its handles are
    uint32_t capacity;
} shape_cache;

// A chain that ends where it starts is a loop, so that its last seam is as smooth as the others.
static bool is_loop(const scene_shape *shape)
{
    const float *first = shape->points, *last = first + 3 * ((size_t)shape->point_count - 1);
    return shape->point_count > 3 && first[0] == last[0] && first[1] == last[1];
}

static uint32_t count_parts(const scene_shape *shape)
{
    if (shape->kind == SCENE_CHAIN)
        return shape->point_count > 0 ? shape->point_count - 1 : 0;
    return shape->kind == SCENE_MESH ? shape->triangle_count : 1;
}

// The points that outline a shape, moved by its offset: of a box, two opposite corners.
static float *place_points(const scene_shape *shape, uint32_t *count)
{
    float ends[2][3] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = shape->from[axis] - shape->half[axis];
        ends[1][axis] = shape->to[axis] + shape->half[axis];
    }
    *count = shape->points ? shape->point_count : 2;
    float *points = array_copy(shape->points ? shape->points : (const float *)ends, *count, sizeof(float[3]));
    for (size_t i = 0; i < 3 * (size_t)*count; i++)
        points[i] += shape->offset[i % 3];
    return points;
}

static abut_status create_shape(world *run, const scene_shape *shape, const float *points, abut_shape *made)
{
    abut_solver *solver = run->solver;
    bool flat = run->stage->dimension == 2;
    abut_column column = {.data = points, .stride = sizeof(float[3])};
    switch (shape->kind) {
    case SCENE_BALL:
    case SCENE_CAPSULE:
        if (points[0] == points[3] && points[1] == points[4] && points[2] == points[5])
            return (flat ? abut2_create_circle : abut3_create_sphere)(solver, points, shape->radius, made);
        return (flat ? abut2_create_capsule : abut3_create_capsule)(solver, points, points + 3, shape->radius,
                                                                    made);
    case SCENE_BOX:
        return flat ? abut2_create_box(solver, shape->half, shape->offset, NULL, made)
                    : abut3_create_box(solver, shape->half, shape->offset, NULL, made);
    case SCENE_HULL:
        return flat ? abut2_create_hull(solver, &column, shape->point_count, 0, made)
                    : abut3_create_hull(solver, &column, shape->point_count, made);
    case SCENE_CHAIN:
        return abut2_create_chain(solver, &column, shape->point_count - is_loop(shape), is_loop(shape), made);
    case SCENE_MESH:
        return abut3_create_mesh(solver, &column, shape->point_count,
                                 &(abut_column){.data = shape->triangles}, shape->triangle_count, made);
    }
    return ABUT_BAD_ARGUMENT;
}

// Makes a convex shape unless an equal one exists.
static abut_status share_shape(world *run, shape_cache *cache, const scene_shape *shape, const float *points)
{
    size_t head = offsetof(scene_shape, points), tail = shape->point_count * sizeof(float[3]);
    uint8_t *key = array_make(head + tail, 1);
    memcpy(key, shape, head);
    memcpy(key + head, points, tail);
    uint32_t known = cache->keys.count, number = intern(&cache->keys, key, head + tail);
    free(key);
    if (number < known) {
        run->shapes[run->part_count] = run->shapes[cache->first_part[number]];
        return ABUT_OK;
    }
    ARRAY_RESERVE(cache->first_part, cache->capacity, number + 1);
    cache->first_part[number] = run->part_count;
    return create_shape(run, shape, points, &run->shapes[run->part_count]);
}

// From the box around the outline, which is close enough to decide what counts as fast.
static part measure(const scene_shape *shape, uint32_t dimension, const float centre[3])
{
    uint32_t count;
    float *points = place_points(shape, &count), farthest[3] = {0};
    part measured = {.thickness = INFINITY};
    for (uint32_t axis = 0; axis < dimension; axis++) {
        float low = points[axis], high = low;
        for (size_t i = 1; i < count; i++) {
            low = fminf(low, points[3 * i + axis]);
            high = fmaxf(high, points[3 * i + axis]);
        }
        measured.lower[axis] = low - shape->radius;
        measured.upper[axis] = high + shape->radius;
        farthest[axis] = fmaxf(high - centre[axis], centre[axis] - low);
        if (shape->kind == SCENE_BOX || shape->kind == SCENE_HULL)
            measured.thickness = fminf(measured.thickness, (high - low) / 2);
    }
    free(points);
    measured.reach = length3(farthest);
    if (shape->kind == SCENE_BALL || shape->kind == SCENE_CAPSULE)
        measured.thickness = shape->radius;
    return measured;
}

// Gives the reason for a failure, or null.
static const char *add_parts(world *run, shape_cache *cache, const scene_body *body, const scene_shape *shape)
{
    bool convex = shape->kind != SCENE_CHAIN && shape->kind != SCENE_MESH;
    if (!convex && body->type == ABUT_DYNAMIC)
        return "it has no mass, so its body's \"type\" must be static or kinematic";
    uint32_t count = count_parts(shape), point_count;
    if (count == 0)
        return "it is empty";
    ARRAY_RESERVE(run->shapes, run->shape_capacity, (size_t)run->part_count + count);
    float *points = place_points(shape, &point_count);
    abut_status status = convex ? share_shape(run, cache, shape, points)
                                : create_shape(run, shape, points, &run->shapes[run->part_count]);
    free(points);
    run->part_count += count;
    return status == ABUT_OK ? NULL : abut_error(run->solver);
}

static abut_status weigh(world *run, uint32_t id)
{
    body_record *record = &run->bodies[id];
    abut_mass *mass = &run->masses[id];
    float wanted = run->stage->bodies[id].mass;
    mass->size = sizeof *mass;
    abut_status status =
        abut_compute_mass(run->solver, &run->shapes[record->first_part], record->part_count, 1, mass);
    if (status != ABUT_OK)
        return status;
    if (wanted != 0) {
        for (int i = 0; i < 9; i++)
            mass->inertia[i] = (float)((double)mass->inertia[i] / mass->mass * wanted);
        mass->mass = wanted;
    }
    record->inverse_mass = 1 / mass->mass;
    return ABUT_OK;
}

static bool make_body(world *run, shape_cache *cache, uint32_t id, scene_error *error)
{
    const scene_body *body = &run->stage->bodies[id];
    const scene_shape *shapes = &run->stage->shapes[body->first_shape];
    body_record *record = &run->bodies[id];
    char digits[SCENE_INDEX_DIGITS];
    record->first_part = run->part_count;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        const char *fault = add_parts(run, cache, body, &shapes[i]);
        if (fault) {
            snprintf(error->text, sizeof error->text, "body \"%.100s\", shapes[%u], \"%s\": %s",
                     scene_body_name(run->stage, id, digits), (unsigned)i, scene_shape_name(shapes[i].kind),
                     fault);
            return false;
        }
    }
    record->part_count = run->part_count - record->first_part;
    run->has_compounds |= record->part_count > 1;
    if (body->type == ABUT_DYNAMIC && weigh(run, id) != ABUT_OK) {
        snprintf(error->text, sizeof error->text, "body \"%.100s\", \"shapes\": %s",
                 scene_body_name(run->stage, id, digits), abut_error(run->solver));
        return false;
    }
    ARRAY_RESERVE(run->parts, run->part_capacity, run->part_count);
    for (uint32_t i = 0, index = record->first_part; i < body->shape_count; i++) {
        part measured = measure(&shapes[i], run->stage->dimension, run->masses[id].centre);
        for (uint32_t left = count_parts(&shapes[i]); left > 0; left--)
            run->parts[index++] = measured;
    }
    return true;
}

bool world_make_parts(world *run, scene_error *error)
{
    shape_cache cache = {0};
    bool made = true;
    for (uint32_t id = 0; made && id < run->stage->body_count; id++)
        made = make_body(run, &cache, id, error);
    intern_free(&cache.keys);
    free(cache.first_part);
    return made;
}
