// The settings, bodies and actions of a scene file. The ranges are the library's, checked here so that the
// message can name the key.
#include "hint.h"
#include "values.h"
#include "world/array.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const scene_keys[] = {"version",     "about",        "dimension",      "gravity",
                                         "dt",          "substeps",     "ticks",          "contact_hertz",
                                         "length_unit", "sleep",        "bodies",         "actions",
                                         "joints",      "rigid_stacks", "borrow_inertia", NULL};
static const char *const body_keys[] = {"name",
                                        "type",
                                        "position",
                                        "velocity",
                                        "angle",
                                        "rotation",
                                        "spin",
                                        "mass",
                                        "lock_rotation",
                                        "friction",
                                        "restitution",
                                        "rolling_resistance",
                                        "belt",
                                        "category",
                                        "mask",
                                        "group",
                                        "shapes",
                                        "sensor",
                                        "restitution_threshold",
                                        "locks",
                                        "inertia",
                                        NULL};
static const char *const action_keys[] = {"tick",     "body", "position", "velocity", "spin",     "mask",
                                          "friction", "belt", "remove",   "dt",       "substeps", NULL};

static const range FRICTIONS = {0, 1000}, SUBSTEPS = {1, ABUT_MAX_SUBSTEPS}, TICKS = {0, SCENE_MAX_TICKS};

static range speeds(const reading *file) { return range_of_lengths(file, 1e6); }

static bool read_dt(reading *file, const json_t *object, float *dt)
{
    double given = json_number_value(json_object_get(object, "dt"));
    if (given > 0 && given < 1e-7)
        reading_fail(file, "dt", "must be 0 or at least 1e-07, not %g", given);
    return read_float(file, object, "dt", (range){0, 10}, dt);
}

static void read_settings(reading *file, const json_t *root)
{
    scene *stage = file->stage;
    uint32_t version = SCENE_FORMAT_VERSION;
    read_count(file, root, "version", (range){1, UINT32_MAX}, &version);
    if (version > SCENE_FORMAT_VERSION)
        reading_fail(file, "version", "%u is newer than this abut, which reads version %d", (unsigned)version,
                     SCENE_FORMAT_VERSION);
    check_keys(file, root, scene_keys);
    require_key(file, root, "dimension");
    read_count(file, root, "dimension", (range){2, 3}, &stage->dimension);
    read_float(file, root, "length_unit", (range){1e-4, 1e4}, &stage->length_unit);
    read_vector(file, root, "gravity", range_of_lengths(file, 1e6), stage->gravity);
    read_dt(file, root, &stage->dt);
    read_count(file, root, "substeps", SUBSTEPS, &stage->substeps);
    read_count(file, root, "ticks", TICKS, &stage->ticks);
    read_float(file, root, "contact_hertz", (range){0.01, 1e6}, &stage->contact_hertz);
    read_flag(file, root, "sleep", &stage->sleep);
    bool rigid_stacks = true;
    read_flag(file, root, "rigid_stacks", &rigid_stacks);
    stage->soft_stacks = !rigid_stacks;
    read_flag(file, root, "borrow_inertia", &stage->borrow_inertia);
}

// A name is text, or a whole number, which stands for its digits.
static const char *to_name(reading *file, const json_t *value, const char *key,
                           char digits[SCENE_INDEX_DIGITS])
{
    if (json_string_length(value) > SCENE_MAX_NAME_BYTES)
        reading_fail(file, key, "is longer than the limit of %d bytes", SCENE_MAX_NAME_BYTES);
    if (!json_is_string(value) && !json_is_number(value))
        reading_fail(file, key, "must be text in quotes, or a whole number");
    if (json_is_string(value) || file->failed)
        return file->failed ? "" : json_string_value(value);
    snprintf(digits, SCENE_INDEX_DIGITS, "%u", (unsigned)to_whole(file, value, key, (range){0, UINT32_MAX}));
    return digits;
}

// `names` maps each name so far to its body's index.
static void read_name(reading *file, const json_t *object, json_t *names)
{
    char digits[SCENE_INDEX_DIGITS];
    uint32_t index = file->stage->body_count - 1;
    const json_t *given = json_object_get(object, "name");
    snprintf(file->where, sizeof file->where, "bodies[%u]", (unsigned)index);
    if (given)
        scene_name_body(&file->stage->bodies[index], to_name(file, given, "name", digits));
    const char *name = scene_body_name(file->stage, index, digits);
    if (given)
        snprintf(file->where, sizeof file->where, "body \"%.100s\"", name);
    const json_t *earlier = json_object_get(names, name);
    if (earlier)
        reading_fail(file, "name", "is repeated: bodies[%u] and bodies[%u] both have it",
                     (unsigned)json_integer_value(earlier), (unsigned)index);
    json_object_set_new(names, name, json_integer(index));
}

static void read_type(reading *file, const json_t *object, scene_body *body)
{
    static const char *const types[] = {
        [ABUT_DYNAMIC] = "dynamic", [ABUT_STATIC] = "static", [ABUT_KINEMATIC] = "kinematic", NULL};
    const json_t *value = json_object_get(object, "type");
    const char *given = !value ? types[ABUT_DYNAMIC] : json_is_string(value) ? json_string_value(value) : "";
    for (abut_body_type type = ABUT_DYNAMIC; types[type]; type++) {
        body->type = type;
        if (strcmp(types[type], given) == 0)
            return;
    }
    hint guess = hint_among(given, types);
    reading_fail(file, "type", "must be \"dynamic\", \"static\" or \"kinematic\"%s", guess.text);
}

static void read_rotation(reading *file, const json_t *object, scene_body *body)
{
    const json_t *angle = json_object_get(object, "angle"), *rotation = json_object_get(object, "rotation");
    if (angle && file->stage->dimension == 3)
        reading_fail(file, "angle", "is for 2D scenes; 3D has \"rotation\", a quaternion x, y, z, w");
    if (rotation && file->stage->dimension == 2)
        reading_fail(file, "rotation", "is for 3D scenes; 2D has \"angle\", in radians");
    if (angle)
        body->angle = to_number(file, angle, "angle", (range){-1e9, 1e9});
    if (!rotation)
        return;
    double q[4] = {0};
    to_numbers(file, rotation, "rotation", (range){-1e6, 1e6}, q, 4);
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length < 1e-6)
        reading_fail(file, "rotation", "has no length; no rotation is [0, 0, 0, 1]");
    for (int i = 0; i < 4 && !file->failed; i++)
        body->rotation[i] = (float)(q[i] / length);
}

static void read_surface(reading *file, const json_t *object, scene_body *body)
{
    read_float(file, object, "friction", FRICTIONS, &body->friction);
    read_float(file, object, "restitution", (range){0, 10}, &body->restitution);
    read_float(file, object, "rolling_resistance", (range){0, range_of_lengths(file, 1e6).high},
               &body->rolling_resistance);
    read_float(file, object, "restitution_threshold", (range){0, speeds(file).high},
               &body->restitution_threshold);
    read_flag(file, object, "sensor", &body->sensor);
    read_vector(file, object, "belt", speeds(file), body->belt);
    read_bits(file, object, "category", &body->category);
    read_bits(file, object, "mask", &body->mask);
    const json_t *group = json_object_get(object, "group");
    if (group)
        body->group = (int32_t)to_whole(file, group, "group", (range){INT32_MIN, INT32_MAX});
}

static void read_body(reading *file, const json_t *object, json_t *names)
{
    scene_body *body = scene_add_bare_body(file->stage);
    read_name(file, object, names);
    check_keys(file, object, body_keys);
    read_type(file, object, body);
    read_position(file, object, body->position);
    read_rotation(file, object, body);
    read_vector(file, object, "velocity", speeds(file), body->velocity);
    read_spin(file, object, body->spin);
    read_float(file, object, "mass", (range){body->type == ABUT_DYNAMIC ? 1e-12 : 0, 1e18}, &body->mass);
    read_inertia(file, object, body);
    read_locks(file, object, body);
    read_surface(file, object, body);

    require_key(file, object, "shapes");
    const json_t *shapes = read_array(file, object, "shapes", ABUT_MAX_SHAPES);
    if (json_array_size(shapes) == 0)
        reading_fail(file, "shapes", "must have at least one shape");
    size_t named = strlen(file->where);
    for (size_t i = 0; i < json_array_size(shapes) && !file->failed; i++) {
        snprintf(file->where + named, sizeof file->where - named, ", shapes[%zu]", i);
        read_shape(file, json_array_get(shapes, i));
    }
}

// A number that is no body's name is a body's index.
static uint32_t find_body(reading *file, const json_t *value, const char *key, const json_t *names)
{
    char digits[SCENE_INDEX_DIGITS];
    hint guess = {.typed = to_name(file, value, key, digits)};
    const json_t *index = json_object_get(names, guess.typed);
    if (file->failed || index)
        return (uint32_t)json_integer_value(index);
    if (json_is_number(value) && json_number_value(value) < file->stage->body_count)
        return (uint32_t)json_number_value(value);
    for (uint32_t i = 0; i < file->stage->body_count; i++) {
        if (file->stage->bodies[i].name)
            hint_offer(&guess, file->stage->bodies[i].name);
    }
    reading_fail(file, key, "no body is named \"%.100s\"%s", guess.typed, guess.text);
    return 0;
}

static void read_action(reading *file, const json_t *object, const json_t *names)
{
    scene_action action = {0};
    bool removes = false;
    const json_t *body = json_object_get(object, "body");
    check_keys(file, object, action_keys);
    require_key(file, object, "tick");
    read_count(file, object, "tick", TICKS, &action.tick);
    if (body)
        action.body = find_body(file, body, "body", names);
    action.sets |= read_position(file, object, action.position) ? SCENE_POSITION : 0u;
    action.sets |= read_vector(file, object, "velocity", speeds(file), action.velocity) ? SCENE_VELOCITY : 0u;
    action.sets |= read_spin(file, object, action.spin) ? SCENE_SPIN : 0u;
    action.sets |= read_bits(file, object, "mask", &action.mask) ? SCENE_MASK : 0u;
    action.sets |= read_float(file, object, "friction", FRICTIONS, &action.friction) ? SCENE_FRICTION : 0u;
    action.sets |= read_vector(file, object, "belt", speeds(file), action.belt) ? SCENE_BELT : 0u;
    action.sets |= read_flag(file, object, "remove", &removes) && removes ? SCENE_REMOVE : 0u;
    action.sets |= read_dt(file, object, &action.dt) ? SCENE_DT : 0u;
    action.sets |= read_count(file, object, "substeps", SUBSTEPS, &action.substeps) ? SCENE_SUBSTEPS : 0u;
    if (action.sets & SCENE_BODY_CHANGES)
        require_key(file, object, "body");
    scene_add_action(file->stage, action);
}

static void read_scene(reading *file, const json_t *root)
{
    read_settings(file, root);
    const json_t *bodies = read_array(file, root, "bodies", SCENE_MAX_BODIES);
    const json_t *actions = read_array(file, root, "actions", SIZE_MAX);
    json_t *names = json_object();
    for (size_t i = 0; i < json_array_size(bodies) && !file->failed; i++)
        read_body(file, json_array_get(bodies, i), names);
    for (size_t i = 0; i < json_array_size(actions) && !file->failed; i++) {
        snprintf(file->where, sizeof file->where, "actions[%zu]", i);
        read_action(file, json_array_get(actions, i), names);
    }
    const json_t *joints = read_array(file, root, "joints", ABUT_MAX_JOINTS);
    for (size_t i = 0; i < json_array_size(joints) && !file->failed; i++) {
        snprintf(file->where, sizeof file->where, "joints[%zu]", i);
        const json_t *object = json_array_get(joints, i);
        uint32_t body[2] = {0};
        check_joint_keys(file, object);
        for (size_t side = 0; side < 2 && !file->failed; side++)
            body[side] = find_body(file, json_object_get(object, side ? "b" : "a"), side ? "b" : "a", names);
        if (!file->failed)
            read_joint(file, object, body);
    }
    json_decref(names);
}

bool scene_read_text(const char *text, size_t bytes, scene *stage, scene_error *error)
{
    reading file = {.stage = stage, .error = error};
    *stage = scene_make(2);
    if (bytes > SCENE_MAX_FILE_BYTES)
        reading_fail(&file, NULL, "the file is larger than the limit of %d MiB", SCENE_MAX_FILE_BYTES >> 20);
    json_t *root = file.failed ? NULL : parse_text(&file, text, bytes);
    if (root)
        read_scene(&file, root);
    json_decref(root);
    if (file.failed)
        scene_free(stage);
    return !file.failed;
}

// In blocks, since a pipe has no size; it stops just past the limit.
bool scene_read_file(const char *path, scene *stage, scene_error *error)
{
    enum {
        BLOCK_BYTES = 1 << 16
    };
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char *text = NULL;
    uint32_t capacity = 0;
    size_t bytes = 0;
    while (stream && !feof(stream) && !ferror(stream) && bytes <= SCENE_MAX_FILE_BYTES) {
        ARRAY_RESERVE(text, capacity, bytes + BLOCK_BYTES);
        bytes += fread(text + bytes, 1, BLOCK_BYTES, stream);
    }
    bool read = stream && !ferror(stream);
    if (read) {
        read = scene_read_text(text, bytes, stage, error);
    } else {
        *stage = scene_make(2);
        snprintf(error->text, sizeof error->text, "cannot read it: %s", strerror(errno));
    }
    if (stream && stream != stdin)
        fclose(stream);
    free(text);
    return read;
}
