// The shapes of a scene file.
#include "values.h"
#include "world/array.h"

#include <abut/composites.h>
#include <math.h>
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

// An object with these keys, of which the first `required` must be there.
static const json_t *read_record(reading *file, const json_t *object, const char *key,
                                 const char *const *keys, size_t required)
{
    const json_t *record = json_object_get(object, key);
    if (!json_is_object(record))
        reading_fail(file, key, "must be an object with keys such as \"%s\"", keys[0]);
    check_keys(file, record, keys);
    for (size_t i = 0; i < required; i++)
        require_key(file, record, keys[i]);
    return record;
}

// A capsule, a cylinder or a cone.
static void read_axial(reading *file, const json_t *object, scene_shape *shape)
{
    const json_t *record = read_record(file, object, scene_shape_name(shape->kind),
                                       (const char *[]){"from", "to", "radius", NULL}, 3);
    read_vector(file, record, "from", coordinates(file), shape->from);
    read_vector(file, record, "to", coordinates(file), shape->to);
    read_float(file, record, "radius", sizes(file), &shape->radius);
}

static void read_mesh(reading *file, const json_t *object, scene_shape *shape)
{
    const json_t *mesh =
        read_record(file, object, "mesh", (const char *[]){"vertices", "triangles", "two_sided", NULL}, 2);
    bool two_sided = false;
    read_flag(file, mesh, "two_sided", &two_sided);
    shape->two_sided = two_sided;
    read_points(file, mesh, "vertices", 3, shape);
    read_triangles(file, mesh, shape);
}

// Gives the number of samples in each row.
static size_t check_rows(reading *file, const json_t *rows)
{
    size_t count = json_array_size(rows), length = json_array_size(json_array_get(rows, 0));
    for (size_t j = 0; j < count && !file->failed; j++) {
        const json_t *row = json_array_get(rows, j);
        if (!json_is_array(row))
            reading_fail(file, "rows", "row %zu must be an array of heights in [ ]", j);
        else if (json_array_size(row) != length)
            reading_fail(file, "rows", "row %zu has %zu heights, but row 0 has %zu; write null for a hole", j,
                         json_array_size(row), length);
    }
    if (count < 2 || length < 2)
        reading_fail(file, "rows", "must have at least 2 rows of 2 heights, not %zu of %zu", count, length);
    else if (2 * (uint64_t)(count - 1) * (length - 1) > ABUT_MAX_COOKED_LEAVES)
        reading_fail(file, "rows", "has %zu by %zu cells, and the limit is %d in all", length - 1, count - 1,
                     ABUT_MAX_COOKED_LEAVES / 2);
    return length;
}

static void read_heights(reading *file, const json_t *object, scene_shape *shape)
{
    const json_t *field = read_record(file, object, "heights", (const char *[]){"cell", "rows", NULL}, 2);
    read_float(file, field, "cell", sizes(file), &shape->cell);
    const json_t *rows = read_array(file, field, "rows", ABUT_MAX_COOKED_LEAVES);
    size_t length = check_rows(file, rows);
    if (file->failed)
        return;
    shape->row_length = (uint32_t)length;
    shape->point_count = (uint32_t)(length * json_array_size(rows));
    float *point = array_make(shape->point_count, sizeof(float[3]));
    shape->points = point;
    const range allowed = coordinates(file);
    for (size_t j = 0; j < json_array_size(rows) && !file->failed; j++) {
        for (size_t i = 0; i < length; i++, point += 3) {
            const json_t *sample = json_array_get(json_array_get(rows, j), i);
            double height = json_is_null(sample) ? NAN : json_number_value(sample);
            if (!json_is_null(sample) && (!json_is_number(sample) || fabs(height) > allowed.high)) {
                reading_fail(file, "rows",
                             "height %zu of row %zu must be a number from %.10g to %.10g, or null for a hole",
                             i, j, allowed.low, allowed.high);
                return;
            }
            point[0] = shape->cell * (float)i;
            point[1] = (float)height;
            point[2] = shape->cell * (float)j;
        }
    }
}

static scene_shape_kind read_kind(reading *file, const json_t *object)
{
    const char *keys[SCENE_SHAPE_KINDS + 3] = {[SCENE_SHAPE_KINDS] = "offset", "rounding"};
    scene_shape_kind found = SCENE_BALL;
    uint32_t count = 0;
    for (scene_shape_kind kind = SCENE_BALL; kind < SCENE_SHAPE_KINDS; kind++) {
        keys[kind] = scene_shape_name(kind);
        if (json_object_get(object, keys[kind])) {
            found = kind;
            count++;
        }
    }
    if (json_object_get(object, "two_sided"))
        reading_fail(file, "two_sided", "belongs inside \"mesh\", beside \"triangles\"");
    check_keys(file, object, keys);
    if (count != 1)
        reading_fail(
            file, NULL,
            "must have exactly one of ball, box, capsule, hull, chain, mesh, cylinder, cone and heights");
    return found;
}

static void check_dimension(reading *file, scene_shape_kind kind)
{
    // What to write for each 3D shape in a 2D scene.
    static const char *const in_2d[SCENE_SHAPE_KINDS] = {
        [SCENE_MESH] = "chain", [SCENE_CYLINDER] = "ball", [SCENE_CONE] = "hull", [SCENE_HEIGHTS] = "chain"};
    if (file->stage->dimension == 2 && in_2d[kind])
        reading_fail(file, scene_shape_name(kind), "is for 3D scenes; 2D has \"%s\"", in_2d[kind]);
    if (file->stage->dimension == 3 && kind == SCENE_CHAIN)
        reading_fail(file, "chain", "is for 2D scenes; 3D has \"mesh\"");
}

void read_shape(reading *file, const json_t *object)
{
    scene_shape shape = {.kind = read_kind(file, object)};
    check_dimension(file, shape.kind);
    if (file->failed)
        return;
    read_vector(file, object, "offset", coordinates(file), shape.offset);
    read_float(file, object, "rounding", sizes(file), &shape.rounding);
    if (shape.rounding > 0 && !scene_shape_is_convex(shape.kind))
        reading_fail(file, "rounding", "is for convex shapes, not for \"%s\"", scene_shape_name(shape.kind));
    switch (shape.kind) {
    case SCENE_BALL:
        read_float(file, object, "ball", sizes(file), &shape.radius);
        break;
    case SCENE_BOX:
        to_vector(file, json_object_get(object, "box"), "box", sizes(file), shape.half);
        break;
    case SCENE_HULL:
        read_points(file, object, "hull", file->stage->dimension + 1, &shape);
        break;
    case SCENE_CHAIN:
        read_points(file, object, "chain", 2, &shape);
        break;
    case SCENE_MESH:
        read_mesh(file, object, &shape);
        break;
    case SCENE_HEIGHTS:
        read_heights(file, object, &shape);
        break;
    default:
        read_axial(file, object, &shape);
        break;
    }
    if (!file->failed)
        scene_add_shape(file->stage, shape);
    free((float *)shape.points);
    free((uint32_t *)shape.triangles);
}
