// The shapes of a scene file.
#include "values.h"
#include "world/array.h"

#include <stdlib.h>

static range coordinates(const reading *file) { return range_of_lengths(file, 1e6); }

// The library says what is too small, in its own terms.
static range sizes(const reading *file) { return (range){0, coordinates(file).high}; }

static void read_points(reading *file, const json_t *object, const char *key, size_t least,
                        scene_shape *shape)
{
    const json_t *list = read_array(file, object, key, ABUT_MAX_SHAPES);
    if (json_array_size(list) < least)
        reading_fail(file, key, "must have at least %zu points, not %zu", least, json_array_size(list));
    shape->point_count = (uint32_t)json_array_size(list);
    float *points = array_make(shape->point_count, sizeof(float[3]));
    for (size_t i = 0; i < shape->point_count && !file->failed; i++)
        to_vector(file, json_array_get(list, i), key, coordinates(file), &points[3 * i]);
    shape->points = points;
}

static void read_triangles(reading *file, const json_t *mesh, scene_shape *shape)
{
    const json_t *list = read_array(file, mesh, "triangles", ABUT_MAX_SHAPES);
    const range indices = {0, (double)shape->point_count - 1};
    if (json_array_size(list) == 0)
        reading_fail(file, "triangles", "must have at least one triangle");
    shape->triangle_count = (uint32_t)json_array_size(list);
    uint32_t *triangles = array_make(shape->triangle_count, sizeof(uint32_t[3]));
    for (size_t i = 0; i < shape->triangle_count && !file->failed; i++) {
        const json_t *corners = json_array_get(list, i);
        if (json_array_size(corners) != 3)
            reading_fail(file, "triangles", "triangle %zu must be an array of 3 vertex indices", i);
        for (size_t j = 0; j < 3 && !file->failed; j++)
            triangles[3 * i + j] = (uint32_t)to_whole(file, json_array_get(corners, j), "triangles", indices);
    }
    shape->triangles = triangles;
}

// An object whose keys are all required.
static const json_t *read_record(reading *file, const json_t *object, const char *key,
                                 const char *const *keys)
{
    const json_t *record = json_object_get(object, key);
    if (!json_is_object(record))
        reading_fail(file, key, "must be an object with keys such as \"%s\"", keys[0]);
    check_keys(file, record, keys);
    for (; *keys; keys++)
        require_key(file, record, *keys);
    return record;
}

static void read_capsule(reading *file, const json_t *object, scene_shape *shape)
{
    const json_t *capsule =
        read_record(file, object, "capsule", (const char *[]){"from", "to", "radius", NULL});
    read_vector(file, capsule, "from", coordinates(file), shape->from);
    read_vector(file, capsule, "to", coordinates(file), shape->to);
    read_float(file, capsule, "radius", sizes(file), &shape->radius);
}

static void read_mesh(reading *file, const json_t *object, scene_shape *shape)
{
    if (file->stage->dimension != 3)
        reading_fail(file, "mesh", "is for 3D scenes; 2D has \"chain\"");
    const json_t *mesh = read_record(file, object, "mesh", (const char *[]){"vertices", "triangles", NULL});
    read_points(file, mesh, "vertices", 3, shape);
    read_triangles(file, mesh, shape);
}

static scene_shape_kind read_kind(reading *file, const json_t *object)
{
    const char *keys[SCENE_MESH + 3] = {[SCENE_MESH + 1] = "offset"};
    scene_shape_kind found = SCENE_BALL;
    uint32_t count = 0;
    for (scene_shape_kind kind = SCENE_BALL; kind <= SCENE_MESH; kind++) {
        keys[kind] = scene_shape_name(kind);
        if (json_object_get(object, keys[kind])) {
            found = kind;
            count++;
        }
    }
    check_keys(file, object, keys);
    if (count != 1)
        reading_fail(file, NULL, "must have exactly one of ball, box, capsule, hull, chain and mesh");
    return found;
}

void read_shape(reading *file, const json_t *object)
{
    scene_shape shape = {.kind = read_kind(file, object)};
    if (file->failed)
        return;
    read_vector(file, object, "offset", coordinates(file), shape.offset);
    switch (shape.kind) {
    case SCENE_BALL:
        read_float(file, object, "ball", sizes(file), &shape.radius);
        break;
    case SCENE_BOX:
        to_vector(file, json_object_get(object, "box"), "box", sizes(file), shape.half);
        break;
    case SCENE_CAPSULE:
        read_capsule(file, object, &shape);
        break;
    case SCENE_HULL:
        read_points(file, object, "hull", file->stage->dimension + 1, &shape);
        break;
    case SCENE_CHAIN:
        if (file->stage->dimension != 2)
            reading_fail(file, "chain", "is for 2D scenes; 3D has \"mesh\"");
        read_points(file, object, "chain", 2, &shape);
        break;
    case SCENE_MESH:
        read_mesh(file, object, &shape);
        break;
    }
    if (!file->failed)
        scene_add_shape(file->stage, shape);
    free((float *)shape.points);
    free((uint32_t *)shape.triangles);
}
