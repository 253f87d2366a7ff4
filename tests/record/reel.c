#include "reel.h"

#include <stdio.h>
#include <string.h>

size_t write_to_reel(void *user, const void *bytes, size_t length)
{
    reel *to = user;
    if (++to->writes == to->refused_write)
        length /= 2;
    if (!to->bytes || to->length + length > to->room) {
        to->room = 2 * (to->length + length) + 1;
        uint8_t *grown = realloc(to->bytes, to->room);
        if (!grown)
            abort();
        to->bytes = grown;
    }
    memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
    return length;
}

reel read_reel(const char *path)
{
    static uint8_t stored[1 << 17];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t length = fread(stored, 1, sizeof stored, file);
    assert_true(fclose(file) == 0 && length < sizeof stored);
    reel read = {0};
    write_to_reel(&read, stored, length);
    return read;
}

abut_player *open_reel(const reel *from, const abut_options *options, abut_recording *recording)
{
    abut_options sized = options ? *options : (abut_options){0};
    abut_player *player = NULL;
    sized.size = sizeof sized;
    recording->size = sizeof *recording;
    assert_int_equal(abut_create_player(&sized, &player), ABUT_OK);
    if (abut_open_recording(player, from->bytes, from->length, recording) != ABUT_OK)
        fail_msg("%s", abut_player_error(player));
    return player;
}

abut_played_tick play_tick(abut_player *player)
{
    abut_played_tick played = {.size = sizeof played};
    if (abut_play_tick(player, 0, &played) != ABUT_OK)
        fail_msg("%s", abut_player_error(player));
    return played;
}

enum {
    MOST_PLAYED = 256
};

static const abut_played_body *list_played(const abut_player *player, uint32_t *count)
{
    static abut_played_body bodies[MOST_PLAYED];
    assert_int_equal(abut_read_played_bodies(player, bodies, sizeof *bodies, MOST_PLAYED, count), ABUT_OK);
    assert_in_range(*count, 0, MOST_PLAYED);
    return bodies;
}

abut_played_body played_body(const abut_player *player, uint64_t id)
{
    uint32_t count = 0;
    const abut_played_body *bodies = list_played(player, &count);
    while (count > 1 && bodies[count - 1].id != id)
        count--;
    assert_true(count > 0 && bodies[count - 1].id == id);
    return bodies[count - 1];
}

// Both structs start with the id, the pose and the velocities.
static uint64_t hash_state(const void *state, uint32_t flags)
{
    _Static_assert(offsetof(body, mass) == offsetof(abut_played_body, mass), "they start alike");
    return hash_bytes(1 + (flags & ABUT_BODY_ASLEEP), state, offsetof(body, mass));
}

uint64_t hash_played(const abut_player *player)
{
    uint32_t count = 0;
    uint64_t sum = 0;
    const abut_played_body *bodies = list_played(player, &count);
    for (uint32_t i = 0; i < count; i++)
        sum += hash_state(&bodies[i], bodies[i].flags);
    return sum;
}

uint64_t hash_rig(const rig *r)
{
    uint64_t sum = 0;
    for (const body *b = r->bodies; b < r->bodies + r->count; b++)
        sum += b->absent || b->flags & ABUT_BODY_SET_ASIDE ? 0 : hash_state(b, b->flags);
    return sum;
}

static const float corners[][3] = {{-0.2f, -0.1f, -0.1f},
                                   {0.2f, -0.15f, -0.1f},
                                   {0.1f, 0.2f, 0.2f},
                                   {-0.1f, 0.15f, -0.2f},
                                   {0, -0.2f, 0.2f}};
static const abut_column corner_column = {corners, sizeof *corners, 0};

static abut_shape *make_solids(rig *r, abut_shape *next)
{
    abut_solver *solver = r->solver;
    const float from[3] = {-0.1f, 0, 0.05f}, to[3] = {0.1f, 0.05f, 0}, half[3] = {0.2f, 0.1f, 0.15f};
    if (r->axes == 2) {
        assert_ok(r, abut2_create_box(solver, half, from, (const float[]){0.6f, 0.801f}, next++));
        assert_ok(r, abut2_create_hull(solver, &corner_column, 5, 0, next++));
        assert_ok(r, abut2_create_hull(solver, &corner_column, 3, 0.03f, next++));
        assert_ok(r, abut2_create_circle(solver, from, 0.2f, next++));
        assert_ok(r, abut2_create_capsule(solver, from, to, 0.1f, next++));
        return next;
    }
    assert_ok(r, abut3_create_box(solver, half, from, (const float[]){0.6f, 0, 0, 0.801f}, next));
    assert_ok(r, abut3_create_hull(solver, &corner_column, 5, next + 1));
    assert_ok(r, abut3_create_rounded(solver, next[0], 0.03f, next + 2));
    assert_ok(r, abut3_create_rounded(solver, next[1], 0.03f, next + 3));
    next += 4;
    assert_ok(r, abut3_create_sphere(solver, from, 0.2f, next++));
    assert_ok(r, abut3_create_capsule(solver, from, to, 0.1f, next++));
    assert_ok(r, abut3_create_cylinder(solver, from, to, 0.15f, next++));
    assert_ok(r, abut3_create_cone(solver, from, to, 0.15f, next++));
    return next;
}

// The rotation is not quite of length 1, and so changes as the compound takes it.
static abut_shape combine(rig *r, abut_shape a, abut_shape b)
{
    static const float places[2][3] = {{-0.1f, 0, 0}, {0.12f, 0.03f, 0}}, scales[2] = {0.7f, 0.6f},
                       turns[2][4] = {{0.31f, 0.953f}, {0.1f, 0.2f, 0.3f, 0.929f}};
    const abut_shape both[2] = {a, b};
    const abut_children children = {.size = sizeof children,
                                    .shape.data = both,
                                    .position = {places, sizeof *places, 0},
                                    .rotation = {turns[r->axes - 2], 0, ABUT_SHARED},
                                    .scale.data = scales};
    abut_shape made = 0;
    assert_ok(r, abut_create_compound(r->solver, &children, 2, &made));
    return made;
}

uint32_t make_gallery(rig *r, abut_shape shapes[GALLERY_ROOM], uint32_t *solids)
{
    abut_shape *next = make_solids(r, shapes);
    const abut_shape ball = rig_ball(r, 0.2f), inner = combine(r, shapes[1], ball);
    next[0] = combine(r, inner, shapes[0]);
    assert_ok(r, abut_destroy_shape(r->solver, ball));
    assert_ok(r, abut_destroy_shape(r->solver, inner));
    assert_ok(r, abut_create_leaf(r->solver, next[0], 0, next + 1, NULL));
    next += 2;
    *solids = (uint32_t)(next - shapes);
    *next++ = rig_ground(r, (ground){.cells = 2, .width = 1, .cell = 0.3f});
    if (r->axes == 2) {
        assert_ok(r, abut2_create_segment(r->solver, corners[0], corners[1], next));
        assert_ok(r, abut2_create_chain(r->solver, &corner_column, 3, 0, next + 1));
    } else {
        const abut_column triangles = {(const uint8_t[]){0, 1, 2, 0, 2, 3, 0, 0, 1}, 0, ABUT_8_BIT};
        assert_ok(r, abut3_create_mesh(r->solver, &corner_column, 5, &triangles, 3, next));
    }
    return (uint32_t)(next + 3 - shapes);
}
