// Scene files: what they mean, the ways that people save them, and what a bad one is told.
#include "check.h"
#include "reader/reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define assert_floats(got, ...) \
    assert_memory_equal(got, ((float[]){__VA_ARGS__}), sizeof((float[]){__VA_ARGS__}))

// The files below use ' for ", to stay readable.
#define IN_2D(bodies) "{'dimension': 2, 'bodies': [" bodies "]}"
#define IN_3D(bodies) "{'dimension': 3, 'bodies': [" bodies "]}"
#define CRATE(keys) "{'name': 'crate', 'shapes': [{'ball': 1}], " keys "}"
#define SHAPED(shape) "{'name': 'rock', 'type': 'static', 'shapes': [{'ball': 1}, " shape "]}"
#define ACTING(action) "{'dimension': 2, 'bodies': [" CRATE("'mass': 1") "], 'actions': [" action "]}"

static char *with_double_quotes(const char *text)
{
    char *copy = array_copy(text, strlen(text) + 1, 1);
    for (char *at = strchr(copy, '\''); at; at = strchr(at, '\''))
        *at = '"';
    return copy;
}

static bool read_quoted(const char *text, scene *stage, scene_error *error)
{
    char *file = with_double_quotes(text);
    bool read = scene_read_text(file, strlen(file), stage, error);
    free(file);
    return read;
}

static scene read_good(const char *text)
{
    scene stage;
    scene_error error;
    if (!read_quoted(text, &stage, &error))
        fail_msg("%s", error.text);
    return stage;
}

static scene read_fixture(const char *path)
{
    scene stage;
    scene_error error;
    if (!scene_read_file(path, &stage, &error))
        fail_msg("%s", error.text);
    return stage;
}

static void check_fixture_body(const scene *stage)
{
    const scene_body *body = &stage->bodies[1];
    const scene_shape *shapes = &stage->shapes[body->first_shape];
    assert_string_equal(body->name, "caisse \xc3\xa0 outils");
    assert_true(body->position[0] == 1 && body->position[1] == 3 && body->angle == 0.25 && body->mass == 30);
    assert_floats(body->velocity, 2, -1, 0);
    assert_floats(body->spin, 0, 0, 1.5f);
    assert_true(body->friction == 0.25f && body->restitution == 0.5f && body->rolling_resistance == 0.125f);
    assert_true(body->category == 6 && body->mask == UINT64_MAX - 2 && body->group == -3);
    assert_int_equal(body->shape_count, 4);
    assert_true(shapes[0].kind == SCENE_BALL && shapes[0].radius == 0.5f && shapes[2].radius == 0.125f);
    assert_floats(shapes[0].offset, -1, 0.25f, 0);
    assert_floats(shapes[1].half, 0.75f, 0.25f, 0);
    assert_floats(shapes[2].to, 0, 1, 0);
    assert_floats(shapes[3].points, 1, 0, 0, 2, 0, 0, 1, 1, 0);
}

TEST(version_1_keeps_the_meaning_of_every_2d_key)
{
    scene stage = read_fixture("fixtures/version1_2d.json");
    assert_floats(stage.gravity, 0.5f, -9.5f, 0);
    assert_true(stage.dimension == 2 && stage.dt == 0.015625f && stage.substeps == 6 && stage.ticks == 40);
    assert_true(stage.contact_hertz == 25 && stage.length_unit == 2 && stage.sleep);
    assert_true(stage.bodies[0].type == ABUT_STATIC && stage.shapes[0].kind == SCENE_CHAIN);
    assert_floats(stage.bodies[0].belt, 1.5f, 0, 0);
    check_fixture_body(&stage);
    assert_true(stage.bodies[2].type == ABUT_KINEMATIC && stage.bodies[2].lock_rotation);

    const scene_action *actions = stage.actions;
    assert_int_equal(actions[0].sets, SCENE_BODY_CHANGES & ~(SCENE_REMOVE | SCENE_SPAWN));
    assert_true(actions[0].tick == 10 && actions[0].body == 1 && actions[0].position[1] == 5);
    assert_true(actions[0].velocity[1] == -2 && actions[0].spin[2] == -1 && actions[0].mask == 255);
    assert_true(actions[0].friction == 0.75f && actions[0].belt[0] == 0.5f);
    assert_true(actions[1].sets == SCENE_REMOVE && actions[1].body == 2);
    assert_true(actions[2].sets == (SCENE_DT | SCENE_SUBSTEPS) && actions[2].dt == 0.03125f);
    assert_int_equal(actions[2].substeps, 2);
    scene_free(&stage);
}

TEST(version_1_keeps_the_meaning_of_every_3d_key)
{
    scene stage = read_fixture("fixtures/version1_3d.json");
    assert_floats(stage.gravity, 0, -9.5f, 0.5f);
    assert_true(stage.shapes[0].point_count == 4 && stage.shapes[0].triangle_count == 2);
    assert_memory_equal(stage.shapes[0].triangles, ((uint32_t[]){0, 1, 2, 1, 3, 2}), sizeof(uint32_t[6]));
    assert_floats(stage.shapes[0].offset, 0, -0.5f, 0);
    assert_floats(stage.bodies[1].rotation, 0, 0.6f, 0, 0.8f);
    assert_floats(stage.bodies[1].spin, 1, 2, 3);
    assert_floats(stage.actions[0].spin, 0, -1, 0);
    assert_floats(stage.actions[0].belt, 0, 0, 0.5f);
    scene_free(&stage);
}

TEST(round_shapes_heights_locks_and_inertia_keep_their_meaning)
{
    scene stage = read_fixture("fixtures/shapes_3d.json");
    const scene_shape *shapes = stage.shapes;
    assert_true(shapes[0].kind == SCENE_HEIGHTS && shapes[0].row_length == 3 && isnan(shapes[0].points[7]));
    assert_floats(shapes[0].points + 3, 2, 0.25f, 0);
    assert_floats(shapes[0].points + 15, 4, 0.5f, 2);
    assert_true(shapes[1].two_sided && shapes[2].kind == SCENE_CYLINDER && shapes[3].kind == SCENE_CONE);
    assert_true(shapes[2].radius == 0.375f && shapes[2].rounding == 0.125f);
    assert_floats(shapes[3].to, 0, 1, 0);
    assert_int_equal(stage.bodies[1].locks, ABUT_LOCK_Y | ABUT_LOCK_TURN_X);
    assert_floats(stage.bodies[1].inertia, 2, 0.5f, 0, 0.5f, 3, 0, 0, 0, 4);
    assert_floats(stage.bodies[2].inertia, 1, 0, 0, 0, 2, 0, 0, 0, 2);
    assert_true(stage.bodies[3].sensor && stage.bodies[3].has_inertia && !stage.bodies[0].has_inertia);
    scene_free(&stage);

    stage = read_fixture("fixtures/shapes_2d.json");
    const scene_body *body = &stage.bodies[2];
    assert_int_equal(body->locks, ABUT_LOCK_X | ABUT_LOCK_TURN_Z);
    assert_true(body->inertia[0] == 2.5f && body->restitution_threshold == 0.25f);
    scene_free(&stage);
}

TEST(absent_keys_take_their_defaults)
{
    char digits[SCENE_INDEX_DIGITS];
    scene stage = read_good(IN_3D("{'shapes': [{'ball': 1}]}"));
    const scene_body *body = stage.bodies;
    assert_floats(stage.gravity, 0, -10, 0);
    assert_true(stage.dt == 1.0f / 60 && stage.substeps == 4 && stage.ticks == 600 && !stage.sleep);
    assert_true(stage.contact_hertz == 30 && stage.length_unit == 1);
    assert_string_equal(scene_body_name(&stage, 0, digits), "0");
    assert_true(body->type == ABUT_DYNAMIC && body->friction == 0.6f && body->restitution == 0);
    assert_true(body->category == 1 && body->mask == UINT64_MAX && body->group == 0);
    scene_free(&stage);
}

TEST(filters_keep_all_64_bits)
{
    const char *const files[] = {IN_2D(CRATE("'mask': 18446744073709551615")), IN_2D(CRATE("'mask': -1")),
                                 IN_2D(CRATE("'mask': '0xFFFFFFFFFFFFFFFF'")), IN_2D(CRATE("'mask': 'all'"))};
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        scene stage = read_good(files[i]);
        assert_true(stage.bodies[0].mask == UINT64_MAX);
        scene_free(&stage);
    }
    scene stage = read_good(IN_2D(CRATE("'category': 9223372036854775809, 'mask': 4611686018427387905")));
    assert_true(stage.bodies[0].category == (UINT64_C(1) << 63) + 1);
    assert_true(stage.bodies[0].mask == (UINT64_C(1) << 62) + 1);
    scene_free(&stage);
}

TEST(a_byte_order_mark_crlf_and_30_point_0_read_as_usual)
{
    scene stage = read_good("\xef\xbb\xbf{\r\n'dimension': 2.0,\r\n\t'ticks': 30.0, 'substeps': 8e0,\r\n"
                            "'bodies': [" CRATE("'mask': 6.0, 'group': -2.0") "]\r\n}\r\n");
    assert_true(stage.dimension == 2 && stage.ticks == 30 && stage.substeps == 8);
    assert_true(stage.bodies[0].mask == 6 && stage.bodies[0].group == -2);
    scene_free(&stage);
}

static void encode_utf16(const uint16_t *text, size_t count, bool big_endian, uint8_t *bytes)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(text[i / 2] >> (i % 2 != big_endian ? 8 : 0));
}

TEST(utf16_reads_in_either_byte_order_with_or_without_a_mark_or_a_stray_last_byte)
{
    const uint16_t text[] = u"\ufeff{\"dimension\":2,\"bodies\":[{\"name\":\"\u00e9\u20ac\U0001f4e6\","
                            u"\"shapes\":[{\"ball\":1}]}]}";
    for (size_t form = 0; form < 8; form++) {
        uint8_t bytes[sizeof text];
        encode_utf16(text, sizeof bytes, form & 1, bytes);
        bytes[sizeof bytes - 2] = '\n';
        size_t skipped = form & 2, count = sizeof bytes - 2 - skipped + form / 4;
        scene stage;
        scene_error error;
        assert_true(scene_read_text((char *)bytes + skipped, count, &stage, &error));
        assert_string_equal(stage.bodies[0].name, "\xc3\xa9\xe2\x82\xac\xf0\x9f\x93\xa6");
        scene_free(&stage);
    }
}

TEST(half_of_a_surrogate_pair_is_refused_with_its_line)
{
    const uint16_t texts[][24] = {u"{\"dimension\":2,\n\"\xd800\":12}", u"{\"dimension\":2,\n\"\xdc00\":12}",
                                  u"{\"dimension\":2}\n      \xd800"};
    for (size_t i = 0; i < ARRAY_LENGTH(texts); i++) {
        uint8_t bytes[sizeof *texts - 2];
        encode_utf16(texts[i], sizeof bytes, false, bytes);
        scene stage;
        scene_error error;
        assert_false(scene_read_text((char *)bytes, sizeof bytes, &stage, &error));
        assert_true(strstr(error.text, "line 2") && strstr(error.text, "not UTF-8 or UTF-16"));
    }
}

// A file, and two things that its message must say.
static const char *const bad_files[][3] = {
    {"", "empty", ""},
    {"[1]", "must be an object", ""},
    {"{'dimension': 2,\n}", "line 2", ""},
    {"{}", "'dimension'", "missing"},
    {"{'dimension': 4}", "'dimension'", "from 2 to 3"},
    {"{'dimension': 2, 'version': 2, 'joints': []}", "'version'", "newer"},
    {"{'dimension': 2, 'gravty': [0, 1]}", "'gravty'", "did you mean 'gravity'"},
    {"{'dimension': 2, 'wind': 1}", "'wind'", "the keys are"},
    {"{'dimension': 2, 'substeps': 257}", "'substeps'", "256"},
    {"{'dimension': 2, 'ticks': 1.5}", "'ticks'", "whole"},
    {"{'dimension': 2, 'dt': 1e-9}", "'dt'", "at least"},
    {"{'dimension': 2, 'sleep': 'yes'}", "'sleep'", "true or false"},
    {"{'dimension': 2, 'bodies': {}}", "'bodies'", "array"},
    {"{'about': [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nest", "32"},
    {IN_2D("{'name': 'caf\xe9'}"), "UTF-8", "line 1"},
    {IN_2D(CRATE("'frictoin': 1")), "body 'crate', 'frictoin'", "did you mean 'friction'"},
    {IN_2D(CRATE("'position': [1, 2, 3]")), "body 'crate', 'position'", "2 numbers, not 3"},
    {IN_2D(CRATE("'velocity': [1e7, 0]")), "body 'crate', 'velocity'", "1000000"},
    {IN_2D(CRATE("'mass': -1")), "body 'crate', 'mass'", "not -1"},
    {IN_2D(CRATE("'mass': 0")), "body 'crate', 'mass'", "not 0"},
    {IN_2D(CRATE("'mass': '3'")), "body 'crate', 'mass'", "must be a number"},
    {IN_2D(SHAPED("{'ball': 1}") ", " CRATE("'mass': 1, 'mass': 2")), "body 'crate'", "duplicate object key"},
    {IN_2D(CRATE("'type': 'statc'")), "body 'crate', 'type'", "did you mean 'static'"},
    {IN_2D(CRATE("'mask': 18446744073709551616")), "body 'crate', 'mask'", "64 bits"},
    {IN_2D(CRATE("'rotation': [0, 0, 0, 1]")), "body 'crate', 'rotation'", "'angle'"},
    {IN_3D(CRATE("'angle': 1")), "body 'crate', 'angle'", "'rotation'"},
    {IN_3D(CRATE("'rotation': [0, 0, 0, 0]")), "body 'crate', 'rotation'", "no length"},
    {IN_3D(CRATE("'spin': 1")), "body 'crate', 'spin'", "3 numbers"},
    {IN_2D(CRATE("'mass': 1") ", " CRATE("'mass': 2")), "body 'crate', 'name'", "bodies[0] and bodies[1]"},
    {IN_2D("{'mass': 1}"), "bodies[0], 'shapes'", "missing"},
    {IN_2D("{'name': 'road', 'shapes': [{'chain': [[0, 0], [1, 0]]}]}"), "body 'road', shapes[0], 'chain'",
     "static"},
    {IN_2D(SHAPED("{'ball': 1, 'box': [1, 1]}")), "body 'rock', shapes[1]", "exactly one"},
    {IN_2D(SHAPED("{'ball': 0}")), "body 'rock', shapes[1], 'ball'", ""},
    {IN_2D(SHAPED("{'box': [1, -1]}")), "body 'rock', shapes[1], 'box'", "not -1"},
    {IN_2D(SHAPED("{'capsule': {'from': [0, 0], 'to': [1, 0]}}")), "shapes[1], 'radius'", "missing"},
    {IN_2D(SHAPED("{'hull': [[0, 0], [1, 1], [2, 2]]}")), "body 'rock', shapes[1], 'hull'", "flat"},
    {IN_3D(SHAPED("{'hull': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]}")),
     "body 'rock', shapes[1], 'hull'", "flat"},
    {IN_3D(SHAPED("{'chain': [[0, 0, 0], [1, 0, 0]]}")), "body 'rock', shapes[1], 'chain'", "2D"},
    {IN_3D(SHAPED("{'mesh': {'vertices': [[0, 0, 0], [1, 0, 0], [0, 0, 1]], 'triangles': [[0, 1, 3]]}}")),
     "body 'rock', shapes[1], 'triangles'", "from 0 to 2"},
    {IN_2D(SHAPED("{'cylinder': {'from': [0, 0], 'to': [1, 0], 'radius': 1}}")), "shapes[1], 'cylinder'",
     "3D"},
    {IN_3D(SHAPED("{'cylinder': {'from': [0, 0, 0], 'to': [0, 0, 0], 'radius': 1}}")),
     "shapes[1], 'cylinder'", ""},
    {IN_3D(SHAPED("{'cone': {'from': [0, 0, 0], 'to': [0, 1, 0]}}")), "shapes[1], 'radius'", "missing"},
    {IN_3D(SHAPED("{'box': [1, 1, 1], 'rounding': -1}")), "shapes[1], 'rounding'", "not -1"},
    {IN_2D(SHAPED("{'chain': [[0, 0], [1, 0]], 'rounding': 1}")), "shapes[1], 'rounding'", "convex"},
    {IN_2D(SHAPED("{'hull': [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0], [6, 0], [7, 0], [8, 0]]}")),
     "shapes[1], 'hull'", "flat"},
    {IN_3D(SHAPED("{'mesh': {}, 'two_sided': true}")), "shapes[1], 'two_sided'", "inside 'mesh'"},
    {IN_3D(SHAPED("{'heights': {'cell': 1, 'rows': [[0, 0]]}}")), "shapes[1], 'rows'", "at least 2 rows"},
    {IN_3D(SHAPED("{'heights': {'cell': 1, 'rows': [0, 0]}}")), "shapes[1], 'rows'",
     "row 0 must be an array"},
    {IN_3D(SHAPED("{'heights': {'cell': 1, 'rows': [[0, 0], [0]]}}")), "shapes[1], 'rows'", "row 1 has 1"},
    {IN_3D(SHAPED("{'heights': {'cell': 1, 'rows': [[0, 0], ['', 0]]}}")), "height 0 of row 1",
     "null for a hole"},
    {IN_3D(SHAPED("{'heights': {'cell': 0, 'rows': [[0, 0], [0, 0]]}}")), "shapes[1], 'heights'", "cell"},
    {IN_3D("{'shapes': [{'heights': {'cell': 1, 'rows': [[0, 0], [0, 0]]}}]}"), "shapes[0], 'heights'",
     "static"},
    {IN_2D(CRATE("'sensor': 'yes'")), "body 'crate', 'sensor'", "true or false"},
    {IN_2D(CRATE("'restitution_threshold': -1")), "body 'crate', 'restitution_threshold'", "not -1"},
    {IN_2D(CRATE("'locks': 64")), "body 'crate', 'locks'", "to 63"},
    {IN_2D(CRATE("'locks': 'x'")), "body 'crate', 'locks'", "array"},
    {IN_2D(CRATE("'locks': ['trun_z']")), "body 'crate', 'locks'", "did you mean 'turn_z'"},
    {IN_2D(CRATE("'inertia': [1, 1, 1]")), "body 'crate', 'inertia'", "a number"},
    {IN_2D(CRATE("'inertia': 1e20")), "body 'crate', 'inertia'", "radius of gyration"},
    {IN_3D(CRATE("'inertia': 1")), "body 'crate', 'inertia'", "3 moments"},
    {IN_3D(CRATE("'inertia': [1, 0, 1]")), "body 'crate', 'inertia'", "'locks'"},
    {IN_3D(CRATE("'inertia': [1, 2, 0, 2, 1, 0, 0, 0, 1]")), "body 'crate', 'inertia'", "positive definite"},
    {IN_3D(CRATE("'inertia': [[2, 1, 0], [0, 2, 0], [0, 0, 2]]")), "body 'crate', 'inertia'", "symmetric"},
    {ACTING("{'tick': 1, 'body': 'crat', 'remove': true}"), "actions[0], 'body'", "did you mean 'crate'"},
    {ACTING("{'tick': 1, 'velocity': [1, 0]}"), "actions[0], 'body'", "missing"},
    {ACTING("{'dt': 0}"), "actions[0], 'tick'", "missing"},
};

TEST(a_bad_file_is_told_the_body_the_key_and_the_cause)
{
    for (size_t i = 0; i < ARRAY_LENGTH(bad_files); i++) {
        scene stage;
        scene_error error;
        if (read_quoted(bad_files[i][0], &stage, &error) && world_create(&stage, NULL, &error))
            fail_msg("accepted %s", bad_files[i][0]);
        for (size_t j = 1; j < 3; j++) {
            char *expected = with_double_quotes(bad_files[i][j]);
            if (!strstr(error.text, expected))
                fail_msg("%s\nwas told: %s\nwhich lacks: %s", bad_files[i][0], error.text, expected);
            free(expected);
        }
        scene_free(&stage);
    }
}

TEST(too_many_bodies_or_bytes_are_refused_with_the_limit)
{
    char *text = array_make(SCENE_MAX_FILE_BYTES + 1, 1), *end = text;
    end += sprintf(end, "{\"dimension\": 2, \"bodies\": [null");
    for (uint32_t i = 0; i < SCENE_MAX_BODIES; i++, end += 5)
        memcpy(end, ",null", 5);
    end += sprintf(end, "]}");
    scene stage;
    scene_error error;
    assert_false(scene_read_text(text, (size_t)(end - text), &stage, &error));
    assert_non_null(strstr(error.text, "the limit is 1048576"));
    assert_false(scene_read_text(text, SCENE_MAX_FILE_BYTES + 1, &stage, &error));
    assert_non_null(strstr(error.text, "128 MiB"));
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_keeps_the_meaning_of_every_2d_key),
        cmocka_unit_test(version_1_keeps_the_meaning_of_every_3d_key),
        cmocka_unit_test(round_shapes_heights_locks_and_inertia_keep_their_meaning),
        cmocka_unit_test(absent_keys_take_their_defaults),
        cmocka_unit_test(filters_keep_all_64_bits),
        cmocka_unit_test(a_byte_order_mark_crlf_and_30_point_0_read_as_usual),
        cmocka_unit_test(utf16_reads_in_either_byte_order_with_or_without_a_mark_or_a_stray_last_byte),
        cmocka_unit_test(half_of_a_surrogate_pair_is_refused_with_its_line),
        cmocka_unit_test(a_bad_file_is_told_the_body_the_key_and_the_cause),
        cmocka_unit_test(too_many_bodies_or_bytes_are_refused_with_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
