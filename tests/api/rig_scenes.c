// Shapes, bodies and the scenes that several tests share.
#include "rig.h"
#include "world/random.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_ID = 100,
    CHURN_FIRST_LOOSE = 3,
    CHURN_COLUMNS = 48
};

abut_shape rig_box(rig *r, float half_width, float half_height)
{
    const float half[3] = {half_width, half_height, half_width};
    abut_shape shape = 0;
    (void)(r->axes == 2 ? abut2_create_box(r->solver, half, NULL, NULL, &shape)
                        : abut3_create_box(r->solver, half, NULL, NULL, &shape));
    return shape;
}

abut_shape rig_ball(rig *r, float radius)
{
    abut_shape shape = 0;
    (void)(r->axes == 2 ? abut2_create_circle(r->solver, NULL, radius, &shape)
                        : abut3_create_sphere(r->solver, NULL, radius, &shape));
    return shape;
}

static abut_shape make_capsule(rig *r)
{
    const float from[3] = {-0.1f, 0, 0}, to[3] = {0.1f, 0, 0};
    abut_shape shape = 0;
    (void)(r->axes == 2 ? abut2_create_capsule(r->solver, from, to, 0.12f, &shape)
                        : abut3_create_capsule(r->solver, from, to, 0.12f, &shape));
    return shape;
}

static abut_shape make_wedge(rig *r)
{
    static const float corners[5][3] = {{-0.2f, -0.1f, -0.2f},
                                        {0.2f, -0.1f, -0.2f},
                                        {0.2f, -0.1f, 0.2f},
                                        {-0.2f, -0.1f, 0.2f},
                                        {0.05f, 0.2f, 0}};
    const abut_column points = {corners, sizeof *corners, 0};
    abut_shape shape = 0;
    (void)(r->axes == 2 ? abut2_create_hull(r->solver, &points, 5, 0.01f, &shape)
                        : abut3_create_hull(r->solver, &points, 5, &shape));
    return shape;
}

void rig_tilt(const rig *r, body *b, float angle)
{
    const bool flat = r->axes == 2;
    b->rotation[0] = flat ? cosf(angle) : 0;
    b->rotation[1] = flat ? sinf(angle) : 0;
    b->rotation[2] = flat ? 0 : sinf(angle / 2);
    b->rotation[3] = flat ? 0 : cosf(angle / 2);
}

body *rig_add(rig *r, abut_body_type type, abut_shape shape, double x, double y)
{
    if (r->count == r->capacity)
        abort();
    body *b = &r->bodies[r->count];
    *b = (body){.id = FIRST_ID + r->count++, .position = {x, y, 0}, .mass = 1, .gravity_scale = 1};
    b->type = type;
    b->shape = shape;
    rig_tilt(r, b, 0);
    abut_default_surface(r->solver, &b->surface, sizeof b->surface);
    abut_mass mass = {.size = sizeof mass};
    const bool solid = shape && abut_compute_mass(r->solver, &shape, 1, 1, &mass) == ABUT_OK;
    for (size_t axis = 0; axis < 3; axis++)
        b->inertia[axis] = solid ? mass.inertia[r->axes == 2 ? 0 : 4 * axis] / mass.mass : 1;
    return b;
}

body *rig_floor(rig *r) { return rig_add(r, ABUT_STATIC, rig_box(r, 100, 1), 0, -1); }
body *rig_crate(rig *r, double x, double y) { return rig_add(r, ABUT_DYNAMIC, rig_box(r, 0.5f, 0.5f), x, y); }

body *rig_stack(rig *r, uint32_t crates)
{
    body *top = rig_floor(r);
    for (uint32_t i = 0; i < crates; i++)
        top = rig_crate(r, 0, 0.5 + i);
    return top;
}

static void drop_in(const rig *r, body *b, uint64_t seed)
{
    const uint32_t index = (uint32_t)(b - r->bodies) - CHURN_FIRST_LOOSE, layer = index / CHURN_COLUMNS;
    b->position[0] = 0.55 * (index % CHURN_COLUMNS) - 13;
    b->position[1] = 0.75 + 0.6 * layer;
    b->position[2] = 0;
    rig_tilt(r, b, random_between(&seed, -0.5f, 0.5f));
    for (uint32_t axis = 0; axis < r->axes; axis++)
        b->velocity[axis] = random_between(&seed, -0.3f, 0.3f);
    b->velocity[1] -= index % 11 == 0 ? 20 : 0;
}

bool rig_churns_composites;

// Level from x = 15 on. It is made of straight pieces, so that it is the same with any maths library.
static float ripple(float x, float z) { return x < 15 ? -0.03f * fabsf(fmodf(fabsf(x + z), 3) - 1.5f) : 0; }

void rig_churn(rig *r, uint64_t seed, uint32_t count)
{
    abut_shape shapes[] = {rig_box(r, 0.2f, 0.15f), rig_ball(r, 0.2f), make_capsule(r), make_wedge(r)};
    if (rig_churns_composites) {
        shapes[0] = rig_row_of(r, rig_box(r, 0.07f, 0.15f), 3, 2, 0.14f);
        rig_add(r, ABUT_STATIC,
                rig_ground(r, (ground){.cells = 100, .width = 30, .cell = 0.7f, .height = ripple}), 0, 0);
    } else {
        rig_floor(r);
    }
    rig_add(r, ABUT_KINEMATIC, rig_box(r, 0.6f, 0.1f), -12.5, 0.7)->spin[2] = 2;
    body *tray = rig_add(
        r, ABUT_DYNAMIC,
        rig_churns_composites ? rig_row_of(r, rig_box(r, 1, 0.2f), 10, 3, 2) : rig_box(r, 10, 0.2f), -1, 0.2);
    tray->mass = 40;
    for (uint32_t axis = 0; axis < 3; axis++)
        tray->inertia[axis] *= tray->mass;
    for (uint32_t i = 0; i < count; i++) {
        body *b = rig_add(r, ABUT_DYNAMIC, shapes[random_below(&seed, 4)], 0, 0);
        b->id = random_bits(&seed) << 16 | i;
        b->surface.friction = random_between(&seed, 0.2f, 1);
        b->surface.restitution = i % 5 == 0 ? 0.5f : 0;
        b->surface.rolling_resistance = i % 3 == 0 || b->shape == shapes[1] ? 0.05f : 0;
        b->surface.sensor = i % 29 == 28;
        b->gravity_scale = b->surface.sensor ? 0 : 1;
        drop_in(r, b, random_bits(&seed));
        if (rig_churns_joints && i % CHURN_COLUMNS % 4 && r->tie_count < RIG_MOST_TIES)
            rig_join_at_random(r, &seed, b - 1, b);
    }
}

void rig_stir(rig *r, uint32_t tick)
{
    uint64_t seed = tick / 8;
    body *b = &r->bodies[CHURN_FIRST_LOOSE + random_below(&seed, r->count - CHURN_FIRST_LOOSE)];
    if (tick % 8 == 3)
        b->absent = true;
    if (tick % 8 == 6) {
        b->absent = false;
        b->flags = 0;
        b->id += UINT64_C(1) << 40;
        drop_in(r, b, seed);
        b->position[1] += 1;
    }
}
