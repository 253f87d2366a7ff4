// The joints of a scene file.
#include "hint.h"
#include "values.h"
#include "world/angle.h"
#include "world/vectors.h"

#include <string.h>

#define COMMON_KEYS "kind", "a", "b", "at", "collides"

static const char *const kind_names[] = {[ABUT_BALL] = "ball",
                                         [ABUT_HINGE] = "hinge",
                                         [ABUT_SLIDER] = "slider",
                                         [ABUT_WELD] = "weld",
                                         [ABUT_DISTANCE] = "distance",
                                         [ABUT_WHEEL] = "wheel",
                                         NULL};
static const char *const kind_keys[][12] = {
    [ABUT_BALL] = {COMMON_KEYS, "axis", "limit", "cone", "motor", "spring"},
    [ABUT_HINGE] = {COMMON_KEYS, "axis", "limit", "motor", "spring"},
    [ABUT_SLIDER] = {COMMON_KEYS, "axis", "limit", "motor", "spring"},
    [ABUT_WELD] = {COMMON_KEYS, "spring"},
    [ABUT_DISTANCE] = {COMMON_KEYS, "to", "limit", "motor", "spring"},
    [ABUT_WHEEL] = {COMMON_KEYS, "axis", "axle", "limit", "motor", "spring", "steer"}};

static abut_joint_kind read_kind(reading *file, const json_t *object)
{
    const json_t *value = json_object_get(object, "kind");
    const char *given = json_is_string(value) ? json_string_value(value) : "";
    for (abut_joint_kind kind = ABUT_BALL; kind_names[kind]; kind++)
        if (strcmp(kind_names[kind], given) == 0)
            return kind;
    hint guess = hint_among(given, kind_names);
    reading_fail(file, "kind",
                 "must be \"ball\", \"hinge\", \"slider\", \"weld\", \"distance\" or \"wheel\"%s",
                 guess.text);
    return ABUT_BALL;
}

void check_joint_keys(reading *file, const json_t *object)
{
    const abut_joint_kind kind = json_is_object(object) ? read_kind(file, object) : ABUT_BALL;
    check_keys(file, object, kind_keys[kind]);
    require_key(file, object, "a");
    require_key(file, object, "b");
    require_key(file, object, "at");
    if (kind == ABUT_DISTANCE)
        require_key(file, object, "to");
    const bool spatial = file->stage->dimension == 3;
    if (kind == ABUT_SLIDER || (spatial && (kind == ABUT_HINGE || json_object_get(object, "cone"))))
        require_key(file, object, "axis");
    for (const char *const *key = (const char *const[]){"cone", "axle", "steer", NULL}; *key; key++)
        if (!spatial && json_object_get(object, *key))
            reading_fail(file, *key, "is for 3D scenes");
}

static void read_direction(reading *file, const json_t *object, const char *key, float direction[3])
{
    if (!read_vector(file, object, key, (range){-1e6, 1e6}, direction))
        return;
    const float length = length3(direction);
    if (length < 1e-6f)
        reading_fail(file, key, "has no length");
    for (size_t axis = 0; axis < 3 && !file->failed; axis++)
        direction[axis] /= length;
}

static scene_placement read_placement(reading *file, const json_t *object, abut_joint_kind kind)
{
    const uint32_t dimension = file->stage->dimension;
    const bool wheel = kind == ABUT_WHEEL;
    scene_placement where = {.axis = {wheel ? 0.0f : 1.0f, wheel ? 1.0f : 0.0f, 0}};
    for (size_t side = 0; side < 2; side++) {
        const char *key = side && kind == ABUT_DISTANCE ? "to" : "at";
        to_numbers(file, json_object_get(object, key), key, range_of_lengths(file, 1e12), where.anchor[side],
                   dimension);
    }
    if (dimension == 3 || kind == ABUT_SLIDER || wheel)
        read_direction(file, object, "axis", where.axis);
    read_direction(file, object, "axle", where.axle);
    const float along =
        where.axis[0] * where.axle[0] + where.axis[1] * where.axle[1] + where.axis[2] * where.axle[2];
    if (fabsf(along) > 0.1f)
        reading_fail(file, "axle", "must be at right angles to the axis");
    return where;
}

static void read_limit(reading *file, const json_t *object, range allowed, bool angular, scene_drive *drive)
{
    const json_t *value = json_object_get(object, "limit");
    double limit[2] = {0};
    if (!value)
        return;
    to_numbers(file, value, "limit", allowed, limit, 2);
    drive->lower = (float)limit[0];
    drive->upper = (float)limit[1];
    if (drive->lower > drive->upper)
        reading_fail(file, "limit", "must be [least, most], but %g is more than %g", limit[0], limit[1]);
    if (angular && drive->upper - drive->lower >= (float)FULL_TURN)
        reading_fail(file, "limit", "must span less than a whole turn, in radians");
}

// Null if it is absent. Until the next joint, a message names it.
static const json_t *open_part(reading *file, const json_t *object, const char *key, const char *const *keys,
                               size_t named)
{
    const json_t *part = json_object_get(object, key);
    if (!part)
        return NULL;
    snprintf(file->where + named, sizeof file->where - named, ", %s", key);
    check_keys(file, part, keys);
    return part;
}

static void read_spring_and_motor(reading *file, const json_t *object, bool angular, scene_drive *sprung,
                                  scene_drive *driven)
{
    const size_t named = strlen(file->where);
    const json_t *spring =
        open_part(file, object, "spring", (const char *const[]){"hertz", "damping_ratio", NULL}, named);
    if (spring) {
        require_key(file, spring, "hertz");
        read_float(file, spring, "hertz", (range){0, 1e6}, &sprung->hertz);
        read_float(file, spring, "damping_ratio", (range){0, 1000}, &sprung->damping_ratio);
    }
    const json_t *motor =
        open_part(file, object, "motor", (const char *const[]){"speed", "force", NULL}, named);
    if (motor) {
        require_key(file, motor, "force");
        read_float(file, motor, "speed", angular ? (range){-1e5, 1e5} : range_of_lengths(file, 1e6),
                   &driven->speed);
        read_float(file, motor, "force", (range){0, 1e30}, &driven->force);
    }
}

void read_joint(reading *file, const json_t *object, const uint32_t body[2])
{
    const abut_joint_kind kind = read_kind(file, object);
    const scene_placement where = read_placement(file, object, kind);
    if (body[0] == body[1])
        reading_fail(file, "b", "is the same body as \"a\"");
    scene_joint *own = file->failed ? NULL : scene_add_joint(file->stage, kind, body[0], body[1], &where);
    if (!own) {
        reading_fail(file, "at", "must be within 1e6 m of both bodies");
        return;
    }
    bool collides = false;
    read_flag(file, object, "collides", &collides);
    own->flags = collides ? ABUT_JOINT_COLLIDES : 0;
    read_float(file, object, "cone", (range){0, FULL_TURN / 2 + 1e-7}, &own->swing.upper);
    read_float(file, object, "steer", (range){-FULL_TURN / 2, FULL_TURN / 2}, &own->swing.target);

    const bool turns = kind == ABUT_BALL || kind == ABUT_HINGE;
    range lengths = range_of_lengths(file, 1e6);
    lengths.low = kind == ABUT_DISTANCE ? 0 : lengths.low;
    scene_drive *main_drive = turns ? &own->turn : &own->slide;
    read_limit(file, object, turns ? (range){-FULL_TURN, FULL_TURN} : lengths, turns, main_drive);
    read_spring_and_motor(file, object, turns || kind == ABUT_WHEEL, main_drive,
                          kind == ABUT_WHEEL ? &own->turn : main_drive);

    scene_drive *also_sprung = kind == ABUT_WELD ? &own->turn : kind == ABUT_BALL ? &own->swing : main_drive;
    also_sprung->hertz = main_drive->hertz;
    also_sprung->damping_ratio = main_drive->damping_ratio;
    if (kind == ABUT_BALL && own->turn.speed == 0)
        own->swing.force = own->turn.force;
    if (kind == ABUT_DISTANCE)
        own->slide.target = length3((float[3]){(float)(where.anchor[1][0] - where.anchor[0][0]),
                                               (float)(where.anchor[1][1] - where.anchor[0][1]),
                                               (float)(where.anchor[1][2] - where.anchor[0][2])});
}
