// Bad values. The body or pair is set aside and named, and all else gets the bits that it would without it.
#include "check.h"

#include <float.h>

enum {
    VICTIM = 2 // the middle of a stack
};

// Two rigs with the same history, of which the second will go without what the first is given wrong.
typedef struct two_rigs {
    rig *poisoned, *clean;
} two_rigs;

static two_rigs make_two_rigs(const rig *r, door through)
{
    const two_rigs made = {another(r, NULL), another(r, NULL)};
    for (uint32_t i = 0; i < 2; i++) {
        rig *own = i ? made.clean : made.poisoned;
        rig_stack(own, 3);
        rig_crate(own, 1.001, 0.5);
        rig_crate(own, 5, 0.5);
        own->door = through;
        run(own, 3);
    }
    return made;
}

static abut_fault read_fault(const rig *r, uint32_t index)
{
    abut_fault fault;
    assert_ok(r, abut_read_faults(r->solver, index, &fault, sizeof fault, 1));
    return fault;
}

// The victim has been given a bad value. Afterwards it gets a good one, and the two rigs agree again.
static void assert_set_aside(two_rigs two, abut_fault_cause cause, const char *words)
{
    body *victim = &two.poisoned->bodies[VICTIM], *healthy = &two.clean->bodies[VICTIM];
    const body given = *victim;
    healthy->absent = true;
    assert_says(two.poisoned, rig_tick(two.poisoned), ABUT_SET_ASIDE, "body 102 (row 2)");
    assert_non_null(strstr(abut_error(two.poisoned->solver), words));
    run(two.clean, 1);
    const abut_fault fault = read_fault(two.poisoned, 0);
    assert_true(fault.id == given.id && fault.index == VICTIM && !fault.pair);
    assert_int_equal(fault.cause, cause);
    assert_true(rig_counters(two.poisoned).faults == 1 && victim->flags == ABUT_BODY_SET_ASIDE);
    assert_memory_equal(victim, &given, offsetof(body, mass));
    assert_int_equal(count_events(two.poisoned, ABUT_END), count_events(two.clean, ABUT_END));

    *victim = *healthy;
    assert_int_equal(rig_hash(two.poisoned), rig_hash(two.clean));
    victim->absent = healthy->absent = false;
    run(two.poisoned, 2);
    run(two.clean, 2);
    assert_int_equal(rig_hash(two.poisoned), rig_hash(two.clean));
}

typedef struct field {
    size_t offset;
    uint32_t components[2]; // in 2D and 3D, where an axial value in 2D is 0
    abut_fault_cause cause;
    const char *words;
    float beyond, below; // the nearest wrong values
} field;

static const field FIELDS[] = {
    {offsetof(body, rotation), {2, 4}, ABUT_FAULT_ROTATION, "rotation", 1.02f, -1.02f},
    {offsetof(body, velocity), {2, 3}, ABUT_FAULT_VELOCITY, "velocity", 1.01e6f, -1.01e6f},
    {offsetof(body, spin), {0, 3}, ABUT_FAULT_SPIN, "spin", 1.01e5f, -1.01e5f},
    {offsetof(body, mass), {1, 1}, ABUT_FAULT_MASS, "mass", 1.01e18f, 0},
    {offsetof(body, inertia), {0, 3}, ABUT_FAULT_INERTIA, "inertia", 1e13f, -1},
    {offsetof(body, centre), {2, 3}, ABUT_FAULT_CENTRE, "centre of mass", 1.01e6f, -1.01e6f},
    {offsetof(body, force), {2, 3}, ABUT_FAULT_FORCE, "force", 1.01e9f, -1.01e9f},
    {offsetof(body, torque), {0, 3}, ABUT_FAULT_TORQUE, "torque", 1e9f, -1e9f},
    {offsetof(body, gravity_scale), {1, 1}, ABUT_FAULT_GRAVITY_SCALE, "gravity scale", 1001, -1001},
    {offsetof(body, linear_damping), {1, 1}, ABUT_FAULT_DAMPING, "damping", 1.01e6f, -1e-3f},
    {offsetof(body, angular_damping), {1, 1}, ABUT_FAULT_DAMPING, "damping", 1.01e6f, -1e-3f}};

TEST(a_bad_number_in_any_field_sets_its_body_aside)
{
    const two_rigs two = make_two_rigs(r, DOOR_SHAPES);
    for (const field *f = FIELDS; f < FIELDS + COUNT_OF(FIELDS); f++) {
        const float values[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, f->beyond, f->below};
        const uint32_t components = f->components[r->axes - 2];
        for (size_t i = 0; i < COUNT_OF(values) * (components ? components : 1); i++) {
            const size_t at = f->offset + sizeof(float) * (components ? i / COUNT_OF(values) : 2);
            memcpy((uint8_t *)&two.poisoned->bodies[VICTIM] + at, &values[i % COUNT_OF(values)],
                   sizeof(float));
            assert_set_aside(two, f->cause, f->words);
        }
    }
}

TEST(so_does_a_bad_position_type_lock_or_short_rotation_at_every_door)
{
    for (door through = DOOR_SHAPES; through <= DOOR_WORLD; through++) {
        const two_rigs two = make_two_rigs(r, through);
        body *victim = &two.poisoned->bodies[VICTIM];
        const double positions[] = {NAN, INFINITY, -1.01e12, DBL_MAX};
        for (size_t i = 0; i < COUNT_OF(positions) * r->axes; i++) {
            victim->position[i % r->axes] = positions[i / r->axes];
            assert_set_aside(two, ABUT_FAULT_POSITION, "position");
        }
        victim->type = 3;
        assert_set_aside(two, ABUT_FAULT_TYPE, "type");
        victim->locks = 64;
        assert_set_aside(two, ABUT_FAULT_TYPE, "locks");
        memset(victim->rotation, 0, sizeof victim->rotation);
        assert_set_aside(two, ABUT_FAULT_ROTATION, "length 1");
    }
}

TEST(a_rotation_within_a_percent_is_normalised)
{
    body *crate = rig_stack(r, 1);
    for (uint32_t tick = 0; tick < 30; tick++) {
        for (size_t i = 0; i < 4; i++)
            crate->rotation[i] *= 1.009f;
        run(r, 1);
    }
    assert_near(crate->position[1], 0.5, 2e-4);
    assert_near(crate->rotation[r->axes == 2 ? 0 : 3], 1, 1e-6);
}

TEST(bodies_that_share_an_id_are_all_set_aside)
{
    const two_rigs two = make_two_rigs(r, DOOR_SHAPES);
    body *bodies = two.poisoned->bodies;
    two.poisoned->shuffle = 1;
    bodies[3].id = bodies[5].id = bodies[VICTIM].id;
    two.clean->bodies[VICTIM].absent = two.clean->bodies[3].absent = two.clean->bodies[5].absent = true;
    for (uint32_t tick = 0; tick < 4; tick++) {
        assert_says(two.poisoned, rig_tick(two.poisoned), ABUT_SET_ASIDE, "same id");
        run(two.clean, 1);
        assert_int_equal(rig_counters(two.poisoned).faults, 3);
        assert_int_equal(read_fault(two.poisoned, 2).cause, ABUT_FAULT_DUPLICATE_ID);
    }
    bodies[VICTIM].absent = bodies[3].absent = bodies[5].absent = true;
    assert_int_equal(rig_hash(two.poisoned), rig_hash(two.clean));
}

// The first two bodies' only pair is bad, so the crate falls as if it had none.
static void assert_pair_set_aside(rig *r, abut_fault_cause cause)
{
    float velocity[3];
    assert_says(r, abut_solve(r->solver), ABUT_SET_ASIDE, "pair 0 (bodies 100 and 101)");
    const abut_fault fault = read_fault(r, 0);
    assert_true(fault.pair && fault.index == 0 && fault.id == r->bodies[0].id);
    assert_int_equal(fault.cause, cause);
    assert_int_equal(read_report(r, 0).flags, ABUT_CONTACT_IGNORED);
    assert_ok(r, abut_read_bodies(
                     r->solver, 1,
                     &(abut_body_results){.size = sizeof(abut_body_results), .velocity.data = velocity}, 1));
    assert_near(velocity[1], -GRAVITY * DT, 1e-6);
}

static const float BAD[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -2e7f};

TEST(a_bad_material_sets_its_pair_aside)
{
    abut_surface *surface = &rig_stack(r, 1)->surface;
    const abut_surface sound = *surface;
    float *const numbers[] = {&surface->friction, &surface->restitution, &surface->restitution_threshold,
                              &surface->rolling_resistance, &surface->belt[1]};
    for (size_t i = 0; i < COUNT_OF(BAD) * COUNT_OF(numbers); i++) {
        const size_t which = i / COUNT_OF(BAD);
        *numbers[which] = BAD[i % COUNT_OF(BAD)];
        assert_ok(r, rig_begin(r));
        assert_ok(r, rig_add_pairs(r));
        assert_pair_set_aside(r, ABUT_FAULT_MATERIAL);
        *surface = sound;

        abut_pairs pairs = first_two(r);
        abut_column *const ready[] = {&pairs.friction, &pairs.restitution, &pairs.restitution_threshold,
                                      &pairs.rolling_resistance};
        ready[which % COUNT_OF(ready)]->data = &BAD[i % COUNT_OF(BAD)];
        assert_ok(r, rig_begin(r));
        assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
        assert_pair_set_aside(r, ABUT_FAULT_MATERIAL);
    }
}

// Every number of one manifold with a point at the world's origin.
typedef struct numbers {
    float normal[3], position[3], separation;
    float face[3], clip_point[3], radius[2];
} numbers;

static void give(rig *r, const numbers *given, bool local)
{
    const abut_pairs pairs = first_two(r);
    const abut_manifolds world = {.size = sizeof world,
                                  .points.max_points = 1,
                                  .normal.data = given->normal,
                                  .position.data = given->position,
                                  .separation.data = &given->separation};
    const abut_local_manifolds face = {.size = sizeof face,
                                       .points.max_points = 1,
                                       .kind.data = &(uint32_t){ABUT_FACE_A},
                                       .normal.data = given->normal,
                                       .point.data = given->face,
                                       .radius_a.data = &given->radius[0],
                                       .radius_b.data = &given->radius[1],
                                       .clip_point.data = given->clip_point};
    assert_ok(r, rig_begin(r));
    assert_ok(r, local ? abut_add_local_manifolds(r->solver, &pairs, &face, 1)
                       : abut_add_manifolds(r->solver, &pairs, &world, 1));
}

TEST(a_bad_normal_point_or_radius_sets_its_manifold_aside)
{
    const numbers sound = {.normal = {0, 1.009f, 0}, .face = {0, 1, 0}, .clip_point = {0, -0.5f, 0}};
    numbers n = sound;
    float *const spoilt[2][5] = {
        {n.normal, n.position, &n.position[r->axes - 1], &n.separation, &n.separation},
        {n.normal, n.face, &n.clip_point[r->axes - 1], n.radius, n.radius + 1}};
    rig_stack(r, 1);
    for (uint32_t local = 0; local < 2; local++) {
        give(r, &sound, local);
        assert_ok(r, abut_solve(r->solver));
        assert_near(read_report(r, 0).normal[1], 1, 1e-6);
        for (size_t i = 0; i < 5 * COUNT_OF(BAD); i++, n = sound) {
            *spoilt[local][i % 5] = BAD[i / 5];
            give(r, &n, local);
            assert_pair_set_aside(r, i % 5 ? ABUT_FAULT_POINT : ABUT_FAULT_NORMAL);
        }
        for (uint32_t i = 0; i < 2; i++, n = sound) {
            n.normal[1] = i ? 1.02f : 0;
            give(r, &n, local);
            assert_pair_set_aside(r, ABUT_FAULT_NORMAL);
        }
    }
}

TEST(values_at_the_ends_of_their_ranges_give_finite_results)
{
    for (uint32_t corner = 0; corner < 256; corner++) {
        rig *own = another(r, NULL);
        body *top = rig_stack(own, 2);
        for (body *b = top - 1; b <= top; b++) {
            const float gyration = corner & 4 ? 0.9e6f : 1.1e-6f;
            b->mass = corner >> (b == top) & 1 ? 1e18f : 1e-12f;
            b->inertia[0] = b->inertia[1] = b->inertia[2] = b->mass * gyration * gyration;
            b->surface.friction = 1000;
            b->surface.restitution = corner & 8 ? 10 : 0;
        }
        top->velocity[1] = corner & 16 ? -1e6f : 0;
        top->spin[2] = corner & 32 ? 1e5f : 0;
        top->centre[0] = corner & 64 ? 1e6f : 0;
        own->tick.dt = corner & 128 ? 10 : 1e-7f;
        run(own, 1);
        for (const body *b = top - 1; b <= top; b++)
            if (!isfinite(length(from_doubles(b->position)) + length(from_floats(b->velocity)) +
                          length(from_floats(b->spin)) + angle_of(own, b)))
                fail_msg("corner %u", corner);
    }
}
