#include "scene.h"

#include "angle.h"
#include "array.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

scene scene_make(uint32_t dimension)
{
    return (scene){.dimension = dimension,
                   .gravity = {0, -10, 0},
                   .dt = 1.0f / 60,
                   .substeps = 4,
                   .ticks = 600,
                   .contact_hertz = 30,
                   .length_unit = 1};
}

void scene_free(scene *stage)
{
    for (uint32_t i = 0; i < stage->body_count; i++)
        free((char *)stage->bodies[i].name);
    for (uint32_t i = 0; i < stage->shape_count; i++) {
        free((float *)stage->shapes[i].points);
        free((uint32_t *)stage->shapes[i].triangles);
    }
    free(stage->bodies);
    free(stage->shapes);
    free(stage->actions);
    free(stage->joints);
    *stage = scene_make(stage->dimension);
}

scene_body *scene_add_bare_body(scene *stage)
{
    ARRAY_RESERVE(stage->bodies, stage->body_capacity, stage->body_count + 1);
    scene_body *body = &stage->bodies[stage->body_count++];
    *body = (scene_body){.rotation = {0, 0, 0, 1},
                         .friction = 0.6f,
                         .restitution_threshold = -1,
                         .category = 1,
                         .mask = UINT64_MAX,
                         .first_shape = stage->shape_count};
    return body;
}

scene_body *scene_add_body(scene *stage, abut_body_type type, double x, double y, double z, scene_shape shape)
{
    scene_body *body = scene_add_bare_body(stage);
    body->type = type;
    body->position[0] = x;
    body->position[1] = y;
    body->position[2] = stage->dimension == 3 ? z : 0;
    scene_add_shape(stage, shape);
    return body;
}

void scene_add_shape(scene *stage, scene_shape shape)
{
    shape.points = shape.points ? array_copy(shape.points, shape.point_count, sizeof(float[3])) : NULL;
    shape.triangles =
        shape.triangles ? array_copy(shape.triangles, shape.triangle_count, sizeof(uint32_t[3])) : NULL;
    if (stage->dimension == 2)
        shape.offset[2] = shape.half[2] = shape.from[2] = shape.to[2] = 0;
    ARRAY_RESERVE(stage->shapes, stage->shape_capacity, stage->shape_count + 1);
    stage->shapes[stage->shape_count++] = shape;
    stage->bodies[stage->body_count - 1].shape_count++;
}

void scene_add_action(scene *stage, scene_action action)
{
    ARRAY_RESERVE(stage->actions, stage->action_capacity, stage->action_count + 1);
    stage->actions[stage->action_count++] = action;
}

static int compare_actions(const void *left, const void *right)
{
    const scene_action *one = *(const scene_action *const *)left,
                       *other = *(const scene_action *const *)right;
    if (one->tick != other->tick)
        return one->tick < other->tick ? -1 : 1;
    return (one > other) - (one < other);
}

const scene_action **scene_sort_actions(const scene *stage)
{
    const scene_action **sorted = array_make(stage->action_count, sizeof(const scene_action *));
    for (uint32_t i = 0; i < stage->action_count; i++)
        sorted[i] = &stage->actions[i];
    qsort(sorted, stage->action_count, sizeof(const scene_action *), compare_actions);
    return sorted;
}

void scene_name_body(scene_body *body, const char *name)
{
    const char *copy = array_copy(name, strlen(name) + 1, 1);
    free((char *)body->name);
    body->name = copy;
}

const char *scene_body_name(const scene *stage, uint32_t body, char digits[SCENE_INDEX_DIGITS])
{
    if (stage->bodies[body].name)
        return stage->bodies[body].name;
    snprintf(digits, SCENE_INDEX_DIGITS, "%" PRIu32, body);
    return digits;
}

void scene_tilt_body(scene_body *body, double angle)
{
    double cosine, sine;
    angle_cos_sin(angle / 2, &cosine, &sine);
    body->angle = angle;
    memcpy(body->rotation, (float[4]){0, 0, (float)sine, (float)cosine}, sizeof body->rotation);
}

const char *scene_shape_name(scene_shape_kind kind)
{
    static const char *const names[] = {"ball", "box",      "capsule", "hull",   "chain",
                                        "mesh", "cylinder", "cone",    "heights"};
    return (size_t)kind < ARRAY_LENGTH(names) ? names[kind] : NULL;
}

bool scene_shape_is_convex(scene_shape_kind kind)
{
    return kind != SCENE_CHAIN && kind != SCENE_MESH && kind != SCENE_HEIGHTS;
}

scene_shape scene_ball(float radius) { return (scene_shape){.kind = SCENE_BALL, .radius = radius}; }

scene_shape scene_box(float half_x, float half_y, float half_z)
{
    return (scene_shape){.kind = SCENE_BOX, .half = {half_x, half_y, half_z}};
}

scene_shape scene_capsule(float half_length, float radius)
{
    return (scene_shape){
        .kind = SCENE_CAPSULE, .from = {-half_length}, .to = {half_length}, .radius = radius};
}

scene_shape scene_hull(const float *points, uint32_t point_count)
{
    return (scene_shape){.kind = SCENE_HULL, .points = points, .point_count = point_count};
}

scene_shape scene_chain(const float *points, uint32_t point_count)
{
    return (scene_shape){.kind = SCENE_CHAIN, .points = points, .point_count = point_count};
}

scene_shape scene_mesh(const float *points, uint32_t point_count, const uint32_t *triangles,
                       uint32_t triangle_count)
{
    return (scene_shape){.kind = SCENE_MESH,
                         .points = points,
                         .point_count = point_count,
                         .triangles = triangles,
                         .triangle_count = triangle_count};
}

scene_shape scene_offset(scene_shape shape, float x, float y, float z)
{
    memcpy(shape.offset, (float[3]){x, y, z}, sizeof shape.offset);
    return shape;
}
