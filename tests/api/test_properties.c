// What must hold in any world, tried on random ones with locks, hand-set inertias and duplicate pairs. The
// environment variable ABUT_SEED offsets the seeds.
#include "check.h"
#include "world/random.h"

static void remove_gravity(rig *r) { r->tick.gravity[1] = 0; }

static void set_inertia(body *b, float x, float y, float z)
{
    memcpy(b->inertia, (const float[]){x, y, z}, sizeof b->inertia);
}

// Only the components that the dimension has are drawn.
static void draw_vector(uint64_t *seed, float size, uint32_t first, uint32_t end, float *values)
{
    for (uint32_t i = first; i < end; i++)
        values[i] = random_between(seed, -size, size);
}

static void draw_motion(const rig *r, uint64_t *seed, float speed, float spin, body *b)
{
    draw_vector(seed, speed, 0, r->axes, b->velocity);
    draw_vector(seed, spin, r->axes == 2 ? 2 : 0, 3, b->spin);
    for (uint32_t i = 0; i < 3; i++) {
        b->velocity[i] *= b->locks & (uint32_t)ABUT_LOCK_X << i ? 0.0f : 1.0f;
        b->spin[i] *= b->locks & (uint32_t)ABUT_LOCK_TURN_X << i ? 0.0f : 1.0f;
    }
}

static vector own_momentum(const rig *r, const body *b)
{
    const vector spin = into_frame(r, b, from_floats(b->spin));
    return xyz(b->inertia[0] * spin.x, b->inertia[1] * spin.y, b->inertia[2] * spin.z);
}

static double energy_of(const rig *r, const body *b)
{
    const vector spin = into_frame(r, b, from_floats(b->spin)), momentum = own_momentum(r, b);
    const double speed = length(from_floats(b->velocity));
    return (b->mass * speed * speed + spin.x * momentum.x + spin.y * momentum.y + spin.z * momentum.z) / 2;
}

static double total_energy(const rig *r)
{
    double sum = 0;
    for (uint32_t i = 0; i < r->count; i++)
        sum += energy_of(r, &r->bodies[i]);
    return sum;
}

static void assert_sound(const rig *r)
{
    for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
        const float *q = b->rotation;
        assert_near(hypot(hypotf(q[0], q[1]), r->axes == 2 ? 0 : hypotf(q[2], q[3])), 1, 1e-5);
        assert_true(isfinite(length(from_doubles(b->position)) + length(from_floats(b->velocity)) +
                             length(from_floats(b->spin))));
    }
    for (uint32_t i = 0, count = rig_counters(r).reports; i < count; i++) {
        const report contact = read_report(r, i);
        assert_true(isfinite(contact.normal_impulse + contact.twist_impulse +
                             length(from_floats(contact.friction_impulse)) +
                             length(from_floats(contact.last_friction_impulse))));
    }
}

// Locks that leave a body free along x and locked along the last axis: in 3D, those of a 2.5D game.
static uint32_t last_axis_locks(const rig *r)
{
    return r->axes == 2 ? ABUT_LOCK_Y : ABUT_LOCK_Z | ABUT_LOCK_TURN_X | ABUT_LOCK_TURN_Y;
}

TEST(a_locked_body_leaves_an_overlap_within_the_push_speed_whatever_the_normal)
{
    static const double depths[] = {0.001, 0.01, 0.3};
    for (uint32_t i = 0; i < 60; i++) {
        rig *own = rig_create(r->axes, NULL, 2);
        const double angle = 0.5 * pow(0.4, (double)(i % 20)), apart = 1 - depths[i / 20];
        const abut_shape ball = rig_ball(own, 0.5f);
        rig_add(own, ABUT_STATIC, ball, 0, 0);
        body *b = rig_add(own, ABUT_DYNAMIC, ball, apart * sin(angle), 0);
        b->position[r->axes - 1] = apart * cos(angle);
        b->locks = last_axis_locks(r);
        remove_gravity(own);
        for (uint32_t tick = 0; tick < 120; tick++) {
            const double before = b->position[0];
            run(own, 1);
            assert_near(b->position[0], before, 1.001 * own->tick.push_speed * DT);
            assert_near(b->velocity[0], 0, 0.01);
        }
        if (angle > 0.1)
            assert_true(length(from_doubles(b->position)) > 1 - 0.1 * depths[i / 20] - 0.001);
        rig_destroy(own);
    }
}

TEST(a_pinned_wheel_is_not_spun_by_a_push_at_its_axle)
{
    for (uint32_t i = 0; i < 20; i++) {
        rig *own = rig_create(r->axes, NULL, 2);
        const abut_shape ball = rig_ball(own, 0.5f);
        body *wheel = rig_add(own, ABUT_DYNAMIC, ball, 0, 0),
             *ram = rig_add(own, ABUT_KINEMATIC, ball, 0, 0.99);
        wheel->locks = ABUT_LOCK_X | ABUT_LOCK_Y | ABUT_LOCK_Z;
        wheel->centre[0] = 0.01f * powf(0.3f, (float)i);
        ram->velocity[1] = -0.1f;
        run(own, 10);
        assert_sound(own);
        assert_near(0.5 * length(from_floats(wheel->spin)), 0, 0.1);
        rig_destroy(own);
    }
}

TEST(a_locked_body_rests_on_a_slope_and_bears_a_load)
{
    body *slope = rig_add(r, ABUT_STATIC, rig_box(r, 5, 0.5f), 0, 0),
         *lift = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 0, 2.01);
    rig_tilt(r, slope, 1.0471976f);
    slope->surface.friction = 0;
    lift->locks = ABUT_LOCK_X | ABUT_LOCK_Z;
    lift->force[1] = -100;
    run(r, 120);
    assert_near(lift->position[1], 2, 0.02);
}

// Their faces are almost square to the last axis, so that many normals are almost along it.
static void scatter_locked(rig *r, uint64_t *seed, float spread, bool alike)
{
    const abut_shape shapes[] = {rig_ball(r, 0.5f), rig_box(r, 0.5f, 0.5f), rig_box(r, 0.2f, 0.6f)};
    for (uint32_t i = 0; i < 8; i++) {
        body *b = rig_add(r, ABUT_DYNAMIC, shapes[random_below(seed, 3)], 0, 0);
        float place[3] = {0};
        draw_vector(seed, spread, 0, r->axes, place);
        for (uint32_t axis = 0; axis < 3; axis++)
            b->position[axis] = place[axis];
        rig_tilt(r, b, random_between(seed, -1, 1) * (r->axes == 2 ? 1e-4f : 3));
        if (r->axes == 3)
            b->rotation[0] = powf(10, random_between(seed, -12, -2));
        b->locks = alike ? last_axis_locks(r) : random_below(seed, 64);
        b->mass = powf(10, random_between(seed, -0.5f, 0.5f));
        draw_vector(seed, 1, 0, 3, b->inertia);
        for (uint32_t axis = 0; axis < 3; axis++)
            b->inertia[axis] = b->mass / 2 * powf(5, b->inertia[axis]);
    }
    remove_gravity(r);
}

// Each of a body's 7 neighbours may add its push. Other locks than those of a 2.5D game can jam a heap, which
// may throw a body when it gives: the manual states how often.
TEST(locked_bodies_that_overlap_are_neither_teleported_nor_fired)
{
    uint32_t thrown = 0;
    for (uint32_t world = 0; world < 400; world++) {
        uint64_t seed = test_seed(world);
        rig *own = rig_create(r->axes, NULL, 8);
        double fastest = 0;
        scatter_locked(own, &seed, 1, world % 2);
        for (uint32_t tick = 0; tick < 30; tick++) {
            body before[8];
            memcpy(before, own->bodies, sizeof before);
            run(own, 1);
            assert_sound(own);
            for (uint32_t i = 0; i < 8; i++) {
                const body *b = &own->bodies[i];
                const vector move = minus(from_doubles(b->position), from_doubles(before[i].position));
                fastest = fmax(fastest, fmax(length(move) / DT, length(from_floats(b->velocity))));
            }
        }
        if (r->axes == 3 && world % 2)
            assert_near(fastest, 0, 7 * r->tick.push_speed);
        thrown += fastest > 7 * r->tick.push_speed;
        rig_destroy(own);
    }
    print_message("%u of 400 heaps threw a body\n", thrown);
    assert_in_range(thrown, 0, 12);
}

static bool has_overlap(const rig *r)
{
    bool any = false;
    for (uint32_t i = 0, count = rig_counters(r).reports; i < count; i++) {
        const report contact = read_report(r, i);
        any |= contact.point_count && contact.separation < 0;
    }
    return any;
}

TEST(locked_bodies_that_collide_gain_no_energy)
{
    uint32_t struck = 0;
    for (uint32_t world = 0; world < 400; world++) {
        uint64_t seed = test_seed(world);
        rig *own = rig_create(r->axes, NULL, 8);
        scatter_locked(own, &seed, r->axes == 2 ? 5 : 2.5f, world % 2);
        for (uint32_t i = 0; i < 8; i++)
            draw_motion(own, &seed, 4, 2, &own->bodies[i]);
        const double start = total_energy(own);
        run(own, 1);
        const bool began_apart = !has_overlap(own);
        for (uint32_t tick = 0; began_apart && tick < 60; tick++) {
            run(own, 1);
            assert_sound(own);
            assert_near(fmax(total_energy(own) / start, 1), 1, 0.01);
        }
        struck += began_apart && total_energy(own) < 0.99 * start;
        rig_destroy(own);
    }
    assert_true(struck > 40);
}

TEST(a_free_body_of_any_inertia_keeps_its_energy)
{
    for (uint32_t world = 0; world < 16; world++) {
        uint64_t seed = test_seed(world);
        rig *own = rig_create(r->axes, NULL, 32);
        double start[32];
        for (uint32_t i = 0; i < 32; i++) {
            body *b = rig_add(own, ABUT_DYNAMIC, 0, 0, 0);
            draw_vector(&seed, 2, 0, 3, b->inertia);
            set_inertia(b, powf(10, b->inertia[0]), powf(10, b->inertia[1]), powf(10, b->inertia[2]));
            draw_motion(own, &seed, 0, powf(10, (float)(i % 4) - 1), b);
            start[i] = energy_of(own, b);
        }
        remove_gravity(own);
        for (uint32_t tick = 0; tick < 60; tick++) {
            run(own, 1);
            assert_sound(own);
            for (uint32_t i = 0; i < 32; i++)
                assert_near(energy_of(own, &own->bodies[i]) / start[i], 0.98, 0.025);
        }
        rig_destroy(own);
    }
}

TEST(a_body_that_is_stiffened_about_one_axis_keeps_its_angular_momentum)
{
    body *b = rig_add(r, ABUT_DYNAMIC, 0, 0, 0);
    set_inertia(b, 100, 1.7f, 1.1f);
    memcpy(b->spin, (const float[]){r->axes == 2 ? 0.0f : -6.0f, r->axes == 2 ? 0.0f : 7.0f, -4},
           sizeof b->spin);
    const vector start = own_momentum(r, b);
    for (uint32_t tick = 0; tick < 60; tick++) {
        run(r, 1);
        assert_sound(r);
        assert_vector(into_world(r, b, own_momentum(r, b)), start, 0.005 * length(start));
    }
}

typedef struct copy {
    uint64_t id[2];
    uint32_t shape[2], surface[2];
} copy;

enum {
    LOOSE_BODIES = 6,
    MOST_COPIES = 4 * LOOSE_BODIES * LOOSE_BODIES
};

// Every pair comes up to four times, and a copy may be filtered, slippery, or of another shape. Which copies
// there are follows from `seed`, and their order and sides from `order`.
static void tick_with_copies(rig *r, const abut_shape *others, uint64_t seed, uint64_t order)
{
    abut_surface surfaces[3] = {r->bodies->surface, r->bodies->surface, r->bodies->surface};
    surfaces[1].mask = 0;
    surfaces[2].friction = 0.1f;
    copy copies[MOST_COPIES];
    uint32_t count = 0;
    for (uint32_t pair = 0; pair < r->count * r->count; pair++) {
        const body *a = &r->bodies[pair / r->count], *b = &r->bodies[pair % r->count];
        for (uint32_t left = a < b ? 1 + random_below(&seed, 4) : 0; left > 0; left--) {
            const uint32_t kind = left == 1 ? 0 : random_below(&seed, 5), first = random_below(&order, 2),
                           at = random_below(&order, count + 1);
            copy made = {0};
            made.id[first] = a->id;
            made.id[1 - first] = b->id;
            made.shape[first] = a->shape;
            made.shape[1 - first] = kind < 3 ? b->shape : others[kind - 3];
            made.surface[first] = kind < 3 ? kind : 0;
            copies[count] = made;
            copies[count++] = copies[at];
            copies[at] = made;
        }
    }
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {&copies->id[0], sizeof *copies, ABUT_64_BIT},
                              .body_b = {&copies->id[1], sizeof *copies, ABUT_64_BIT},
                              .shape_a = {&copies->shape[0], sizeof *copies, 0},
                              .shape_b = {&copies->shape[1], sizeof *copies, 0},
                              .surface_a = {&copies->surface[0], sizeof *copies, 0},
                              .surface_b = {&copies->surface[1], sizeof *copies, 0},
                              .surfaces = surfaces,
                              .surface_count = 3,
                              .surface_size = sizeof *surfaces};
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_pairs(r->solver, &pairs, count));
    assert_ok(r, rig_solve(r));
    assert_ok(r, rig_collect(r));
}

// Worlds differ in whether the ground and some bodies are composite, in sleep, and in whether some are fast.
static rig *world_for_copies(uint32_t axes, uint32_t world, abut_shape others[2])
{
    rig *r = rig_create(axes, NULL, LOOSE_BODIES + 1);
    uint64_t seed = test_seed(world);
    if (world & 1)
        rig_add(r, ABUT_STATIC, rig_ground(r, (ground){.cells = 40, .width = 8, .cell = 0.5f}), 0, 0);
    else
        rig_floor(r);
    others[0] = rig_box(r, 0.49f, 0.5f);
    others[1] =
        world & 2 ? rig_row_of(r, rig_box(r, 0.1f, 0.5f), world & 16 ? 2 : 5, 1, 0.2f) : rig_ball(r, 0.5f);
    for (uint32_t i = 0; i < LOOSE_BODIES; i++) {
        body *b = rig_crate(r, 1.5 * (i % 3), i < 3 ? 0.5 : 1.5);
        b->centre[0] = random_between(&seed, -0.1f, 0.1f);
        b->shape = i == 1 ? others[1] : b->shape;
        b->velocity[0] = world & 4 && i == 3 ? 20 : 0;
    }
    r->tick.sleep = (world & 8) != 0;
    r->tick.sleep_time = 0.1f;
    return r;
}

TEST(the_order_of_duplicate_pairs_changes_no_bit)
{
    for (uint32_t world = 0; world < 64; world++) {
        abut_shape others[2][2];
        rig *both[2] = {world_for_copies(r->axes, world, others[0]),
                        world_for_copies(r->axes, world, others[1])};
        for (uint32_t tick = 0; tick < 40; tick++) {
            // In half of the worlds the same copies come in every tick, so that bodies can rest.
            const uint64_t seed = 100 * test_seed(world) + (world & 32 ? tick : 0);
            for (uint32_t i = 0; i < 2; i++)
                tick_with_copies(both[i], others[i], seed, 2 * tick + i);
            if (rig_hash(both[0]) != rig_hash(both[1]))
                fail_msg("world %u differs in tick %u", world, tick);
        }
        assert_sound(both[0]);
        rig_destroy(both[0]);
        rig_destroy(both[1]);
    }
}
