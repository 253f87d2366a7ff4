// The scenes of the format-1 fixtures. Whatever a sleeper is compared with is a constant here, not a result
// of the library, so that every version is given the same bits.
#include "format1.h"

#include <stdio.h>

enum {
    SPACING = 3 // metres between things that must not meet
};

// The order of these ids is unlike that of the rows, and their low halves are all equal.
static body *add(rig *r, abut_body_type type, abut_shape shape, double x, double y)
{
    const uint64_t rank = (r->count * 23 + 20) % 37;
    body *b = rig_add(r, type, shape, x, y);
    b->id = rank * UINT64_C(0x06e0000100000000) + 7;
    for (uint32_t axis = 0; axis < 3; axis++)
        b->inertia[axis] = 0.1875f;
    return b;
}

static void set_mass(body *b, float mass)
{
    b->mass = mass;
    for (uint32_t axis = 0; axis < 3; axis++)
        b->inertia[axis] *= mass;
}

static void add_floor(rig *r) { add(r, ABUT_STATIC, rig_box(r, 100, 1), 0, -1); }

static body *add_crate(rig *r, uint32_t site, uint32_t level)
{
    return add(r, ABUT_DYNAMIC, rig_box(r, 0.5f, 0.5f), SPACING * site, 0.5 + level);
}

static body *add_ball(rig *r, uint32_t site)
{
    return add(r, ABUT_DYNAMIC, rig_ball(r, BALL_RADIUS), SPACING * site, BALL_RADIUS);
}

static void load(const rig *r, body *b)
{
    const vector force = LOADED_FORCE(r);
    set_mass(b, (float)LOADED_MASS);
    rig_tilt(r, b, 1.57079633f);
    b->inertia[0] *= 1.25f;
    b->inertia[1] *= 1.5f;
    memcpy(b->centre, (float[3]){-0.125f, 0.0625f, r->axes == 3 ? 0.03125f : 0}, sizeof b->centre);
    memcpy(b->force, (float[3]){(float)force.x, (float)force.y, (float)force.z}, sizeof b->force);
    memcpy(b->torque, (float[3]){0, (float)LOADED_TWIST, 0.25f}, sizeof b->torque);
    b->gravity_scale = (float)LOADED_GRAVITY_SCALE;
}

static void let_sleep(rig *r)
{
    r->tick.sleep = 1;
    r->tick.sleep_time = (float)((TICKS_TO_SLEEP - 0.5) * DT);
    r->omits_sleepers = true;
}

static void build_sleepers(rig *r)
{
    const vector gravity = SLANTED_GRAVITY(r);
    add_floor(r);
    for (uint32_t level = 0; level < 3; level++)
        set_mass(add_crate(r, 0, level), (float)level + 1);
    add(r, ABUT_STATIC, rig_ball(r, 0.25f), 0, 3)->surface.sensor = 1;
    load(r, add_crate(r, 1, 0));
    add(r, ABUT_DYNAMIC, 0, SPACING * 2, 0.5);
    add(r, ABUT_DYNAMIC, 0, SPACING * 3, 0.5);
    body *ball = add_ball(r, 4);
    ball->surface.restitution = BALL_RESTITUTION;
    ball->surface.rolling_resistance = BALL_ROLLING_RESISTANCE;
    ball->surface.restitution_threshold = r->bodies[FLOOR].surface.restitution_threshold = BALL_THRESHOLD;
    add_crate(r, 5, 0);
    add_crate(r, 5, 1);
    add_crate(r, 6, 0);
    add_crate(r, 7, 0)->locks = ABUT_LOCK_ROTATION;
    add_crate(r, 8, 0);
    add_crate(r, 8, 1);
    add_crate(r, 9, 0);
    add_crate(r, 10, 0);
    add(r, ABUT_DYNAMIC, 0, 0, 10)->gravity_scale = 0;
    assert_int_equal(r->count, SLEEPERS_BODIES);
    memcpy(r->tick.gravity, (float[3]){(float)gravity.x, (float)gravity.y, (float)gravity.z},
           sizeof r->tick.gravity);
    let_sleep(r);
}

static bool is_left_out(const rig *r, uint32_t row)
{
    return r->omits_sleepers && is_asleep(&r->bodies[row]);
}

// The table is side A, and the legs are 1 m apart.
static void add_legs(rig *r)
{
    for (uint32_t leg = 0; leg < 2; leg++) {
        const float half[3] = {0.125f, 0.5f, 0.5f}, centre[3] = {(float)leg - 0.5f, 0, 0};
        abut_shape shape = 0;
        assert_ok(
            r, (r->axes == 2 ? abut2_create_box : abut3_create_box)(r->solver, half, centre, NULL, &shape));
        const abut_pairs pairs = {.size = sizeof pairs,
                                  .body_a = {&r->bodies[TABLE].id, 0, ABUT_64_BIT},
                                  .body_b = {&r->bodies[FLOOR].id, 0, ABUT_64_BIT},
                                  .part_a.data = &(uint32_t){FIRST_LEG_PART + leg},
                                  .part_b.data = &(uint32_t){FLOOR_PART},
                                  .shape_a.data = &shape,
                                  .shape_b.data = &r->bodies[FLOOR].shape};
        assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
    }
}

// The lower corners of a crate. Bit 0 of a feature id is set on the right, and bit 1 in front.
static void add_marked_manifold(rig *r)
{
    const body *b = &r->bodies[MARKED];
    vector position[ABUT3_MAX_POINTS];
    double separation[ABUT3_MAX_POINTS];
    uint32_t feature[ABUT3_MAX_POINTS];
    for (uint32_t i = 0; i < ABUT3_MAX_POINTS; i++) {
        const vector corner = xyz(i & 1 ? 0.5 : -0.5, -0.5, i & 2 ? 0.5 : -0.5);
        position[i] = plus(from_doubles(b->position), into_world(r, b, corner));
        separation[i] = position[i].y;
        position[i].y /= 2;
        feature[i] = FIRST_FEATURE + i;
    }
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {&r->bodies[FLOOR].id, 0, ABUT_64_BIT},
                              .body_b = {&b->id, 0, ABUT_64_BIT}};
    const abut_manifolds manifolds = {.size = sizeof manifolds,
                                      .points.first_point.data = &(uint32_t){0},
                                      .normal.data = (float[3]){0, 1, 0},
                                      .position = {position, sizeof *position, ABUT_DOUBLE},
                                      .separation = {separation, 0, ABUT_DOUBLE},
                                      .feature.data = feature};
    assert_ok(r, abut_add_manifolds(r->solver, &pairs, &manifolds, 1));
}

static void add_sleepers_pairs(rig *r)
{
    if (!is_left_out(r, TABLE))
        add_legs(r);
    if (!is_left_out(r, MARKED))
        add_marked_manifold(r);
    if (!is_left_out(r, LINKED_LEFT))
        assert_ok(r, abut_add_links(r->solver, &(abut_column){&r->bodies[LINKED_LEFT].id, 0, ABUT_64_BIT},
                                    &(abut_column){&r->bodies[LINKED_RIGHT].id, 0, ABUT_64_BIT}, 1));
}

static void scale_masses(rig *r)
{
    const abut_edits edits = {.size = sizeof edits,
                              .friction.data = &(float){EDITED_FRICTION},
                              .mass_scale_a = {&(double){LOWER_MASS_SCALE}, 0, ABUT_DOUBLE},
                              .mass_scale_b = {&(double){UPPER_MASS_SCALE}, 0, ABUT_DOUBLE}};
    if (!is_left_out(r, SCALED_UPPER))
        assert_ok(r, abut_edit_contacts(r->solver, find_report(r, SCALED_LOWER, SCALED_UPPER), &edits, 1));
}

static void build_awake(rig *r)
{
    add_floor(r);
    for (uint32_t level = 0; level < 4; level++)
        add_crate(r, 0, level);
    add_crate(r, 1, 0);
    add_crate(r, 2, 0)->surface.belt[0] = -BELT_SPEED;
    add_crate(r, 3, 0);
    for (uint32_t site = 4; site < 6; site++) {
        body *ball = add_ball(r, site);
        ball->position[1] = 5;
        ball->gravity_scale = 0;
        ball->surface.restitution = BOUNCE_RESTITUTION;
    }
    add_crate(r, 6, 0);
    body *visitor = add_ball(r, 7);
    visitor->surface.sensor = 1;
    visitor->gravity_scale = 0;
    visitor->velocity[1] = -0.1f;
    assert_int_equal(r->count, AWAKE_BODIES);
    r->door = DOOR_EACH_IN_TURN;
    r->margin = 0.25f;
}

void edit_surface_velocity(rig *r, uint32_t carried, float speed)
{
    const abut_edits edits = {.size = sizeof edits, .surface_velocity.data = (float[3]){speed, 0, 0}};
    assert_ok(r, abut_edit_contacts(r->solver, find_report(r, FLOOR, carried), &edits, 1));
}

static void carry(rig *r) { edit_surface_velocity(r, CARRIED, BELT_SPEED); }

static void build_hub(rig *r)
{
    add(r, ABUT_STATIC, rig_box(r, 1000, 100), 0, -100);
    body *tray = add(r, ABUT_DYNAMIC, rig_box(r, 200, 10), 0, 10);
    tray->mass = TRAY_MASS;
    memcpy(tray->inertia, (float[3]){130000, 260000, 130000}, sizeof tray->inertia);
    for (uint32_t i = 0; i < HUB_BALLS; i++)
        memset(add(r, ABUT_DYNAMIC, rig_ball(r, 4), 16 * (i - (HUB_BALLS - 1) / 2.0), 24)->inertia, 0,
               sizeof tray->inertia);
}

static void build_belts(rig *r)
{
    add_floor(r);
    for (uint32_t site = 0; site < 3; site++)
        add_crate(r, site, 0);
    let_sleep(r);
}

const scene SLEEPERS = {"sleepers", 1, build_sleepers, add_sleepers_pairs, scale_masses};
const scene AWAKE = {"awake", 1, build_awake, NULL, carry};
const scene HUB = {"hub", 100, build_hub, NULL, NULL};
const scene BELTS = {"belts", 1, build_belts, NULL, NULL};

rig *build_scene(const rig *like, const scene *s)
{
    rig *r = another(like, &(abut_options){.length_unit = s->length_unit});
    s->build(r);
    return r;
}

void scene_collide(rig *r, const scene *s)
{
    assert_ok(r, rig_begin(r));
    assert_ok(r, rig_add_pairs(r));
    if (s->add_pairs)
        s->add_pairs(r);
    assert_true(abut_collide(r->solver) >= ABUT_OK);
    if (s->edit)
        s->edit(r);
}

void scene_solve(rig *r)
{
    assert_true(abut_solve(r->solver) >= ABUT_OK);
    assert_ok(r, rig_collect(r));
}

void scene_run(rig *r, const scene *s, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++) {
        scene_collide(r, s);
        scene_solve(r);
    }
}

uint32_t find_report(const rig *r, uint32_t a, uint32_t b)
{
    for (uint32_t i = 0; i < rig_counters(r).reports; i++) {
        const report contact = read_report(r, i);
        if (contact.id[0] == r->bodies[a].id && contact.id[1] == r->bodies[b].id)
            return i;
    }
    return ABUT_NO_INDEX;
}

fixture_path path_of(const rig *r, const scene *s)
{
    fixture_path path;
    snprintf(path.text, sizeof path.text, "fixtures/format1_%s_%ud.bin", s->name, r->axes);
    return path;
}
