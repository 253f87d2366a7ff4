// A trial on the bare API: all three doors in one tick, every body column, edits and the stages. It does
// no arithmetic that rounds, so the whole of it, shape makers and all, runs in the trial's mode.
#include "trial.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <string.h>

// Rows and ids.
enum {
    FLOOR,
    PEBBLE, // through the shape door
    ROD,
    CRATE, // through the world door
    BALL,  // through the local door
    MARBLE,
    DRIFTER, // damped until its speed is no normal float
    BODY_COUNT
};

enum {
    TICKS = 90,
    SUBSTEPS = 4
};

// Laid out for 3D. 2D reads the start of each array.
typedef struct body {
    uint32_t type, locks;
    float position[3], rotation[4], velocity[3], spin[3], centre[3], force[3], torque[3];
    float gravity_scale, damping;
} body;

typedef struct bench {
    abut_solver *solver;
    abut_shape shapes[CRATE + 1];
    abut_mass mass; // of the pebble, and shared by all
    body bodies[BODY_COUNT];
} bench;

#define FIELD(name)                          \
    {                                        \
        &at->bodies[0].name, sizeof(body), 0 \
    }

static const body START[BODY_COUNT] = {
    [FLOOR] = {.type = ABUT_STATIC},
    [PEBBLE] = {.position = {-4, 0.9f}, .spin = {3, 1, 2}, .centre = {0.05f, 0.1f}, .gravity_scale = 1},
    [ROD] = {.position = {-8, 0.8f}, .velocity = {1}, .torque = {0.2f, 0.1f}, .gravity_scale = 2},
    [CRATE] =
        {.position = {0, 0.7f}, .spin = {1, 2}, .force = {2, 0, 1}, .gravity_scale = 1, .damping = 0.3f},
    [BALL] = {.locks = ABUT_LOCK_X, .position = {5, 0.6f}, .spin = {4, 0, 1}, .gravity_scale = 1},
    [MARBLE] = {.position = {5.1f, 1.7f, 0.1f}, .gravity_scale = 0.5f},
    [DRIFTER] = {.position = {0, 20}, .velocity = {1, 1e-40f}, .spin = {1, 1, 1}, .damping = 200},
};

static void make_shapes(bench *at, const trial *run)
{
    static const float points[][3] = {{-0.5f, -0.3f, 0.4f},
                                      {0.6f, -0.4f, 0.3f},
                                      {0.1f, -0.35f, -0.6f},
                                      {0.4f, 0.3f, 0.1f},
                                      {-0.3f, 0.45f, -0.2f}};
    static const float left[3] = {-30}, right[3] = {30}, slab[3] = {30, 1, 30}, below[3] = {0, -1};
    static const float from[3] = {-0.5f, -0.1f}, to[3] = {0.5f, 0.2f}, half[3] = {0.5f, 0.4f, 0.3f};
    const abut_column cloud = {points, sizeof *points, 0};
    const uint32_t count = sizeof points / sizeof *points;
    const abut_options options = {.size = sizeof options, .backend = run->backend};
    if (run->dimension == 2) {
        SUCCEED(abut2_create(&options, &at->solver));
        SUCCEED(abut2_create_segment(at->solver, left, right, &at->shapes[FLOOR]));
        SUCCEED(abut2_create_hull(at->solver, &cloud, count, 0.1f, &at->shapes[PEBBLE]));
        SUCCEED(abut2_create_capsule(at->solver, from, to, 0.3f, &at->shapes[ROD]));
        SUCCEED(abut2_create_box(at->solver, half, NULL, (float[]){0.96f, 0.28f}, &at->shapes[CRATE]));
    } else {
        SUCCEED(abut3_create(&options, &at->solver));
        SUCCEED(abut3_create_box(at->solver, slab, below, NULL, &at->shapes[FLOOR]));
        SUCCEED(abut3_create_hull(at->solver, &cloud, count, &at->shapes[PEBBLE]));
        SUCCEED(abut3_create_capsule(at->solver, from, to, 0.3f, &at->shapes[ROD]));
        SUCCEED(abut3_create_box(at->solver, half, NULL, (float[]){0.28f, 0, 0, 0.96f}, &at->shapes[CRATE]));
    }
    at->mass.size = sizeof at->mass;
    SUCCEED(abut_compute_mass(at->solver, &at->shapes[PEBBLE], 1, 1.3f, &at->mass));
}

static void add_bodies(const bench *at, uint32_t rotation_format)
{
    const abut_bodies bodies = {
        .size = sizeof bodies,
        .type = FIELD(type),
        .position = FIELD(position),
        .rotation = {at->bodies[0].rotation, sizeof(body), rotation_format},
        .velocity = FIELD(velocity),
        .spin = FIELD(spin),
        .mass = {&at->mass.mass, 0, ABUT_SHARED},
        .inertia = {at->mass.inertia, 0, ABUT_SHARED},
        .centre = FIELD(centre),
        .force = FIELD(force),
        .torque = FIELD(torque),
        .gravity_scale = FIELD(gravity_scale),
        .linear_damping = FIELD(damping),
        .angular_damping = FIELD(damping),
        .locks = FIELD(locks),
    };
    SUCCEED(abut_add_bodies(at->solver, &bodies, BODY_COUNT, NULL));
}

static abut_pairs pairs_between(const uint32_t *a, const uint32_t *b)
{
    return (abut_pairs){.size = sizeof(abut_pairs), .body_a = {.data = a}, .body_b = {.data = b}};
}

static void add_shape_pairs(const bench *at)
{
    static const uint32_t a[] = {FLOOR, FLOOR}, b[] = {PEBBLE, ROD};
    abut_pairs pairs = pairs_between(a, b);
    pairs.shape_a = (abut_column){&at->shapes[FLOOR], 0, ABUT_SHARED};
    pairs.shape_b.data = &at->shapes[PEBBLE];
    SUCCEED(abut_add_pairs(at->solver, &pairs, 2));
}

static void add_world_manifold(const bench *at, uint32_t rotation_format)
{
    static const uint32_t a = FLOOR, b = CRATE;
    uint32_t count = 0;
    float normal[3], positions[4 * 3], separations[4];
    const abut_poses poses = {.size = sizeof poses,
                              .position_b = {.data = at->bodies[b].position},
                              .rotation_b = {at->bodies[b].rotation, 0, rotation_format}};
    const abut_manifold_outputs clipped = {.size = sizeof clipped,
                                           .point_count = {.data = &count},
                                           .normal = {.data = normal},
                                           .position = {.data = positions},
                                           .separation = {.data = separations}};
    SUCCEED(abut_clip(at->solver, &poses, &(abut_column){.data = &at->shapes[a]},
                      &(abut_column){.data = &at->shapes[b]}, 1, &clipped, 1));
    REQUIRE(count > 0);

    const abut_pairs pairs = pairs_between(&a, &b);
    const abut_manifolds manifolds = {.size = sizeof manifolds,
                                      .points = {.count = {.data = &count}},
                                      .normal = {.data = normal},
                                      .position = {.data = positions},
                                      .separation = {.data = separations}};
    SUCCEED(abut_add_manifolds(at->solver, &pairs, &manifolds, 1));
}

static void add_local_manifolds(const bench *at)
{
    static const uint32_t a[] = {FLOOR, MARBLE, BALL}, b[] = {BALL, FLOOR, MARBLE};
    static const uint32_t kinds[] = {ABUT_FACE_A, ABUT_FACE_B, ABUT_CIRCLES};
    static const float up[3] = {0, 1}, origins[3 * 3] = {0};
    static const float radius_a[] = {0, 0.4f, 0.5f}, radius_b[] = {0.5f, 0, 0.4f};
    const abut_pairs pairs = pairs_between(a, b);
    const abut_local_manifolds manifolds = {.size = sizeof manifolds,
                                            .points = {.max_points = 1},
                                            .kind = {.data = kinds},
                                            .normal = {up, 0, ABUT_SHARED},
                                            .point = {.data = origins},
                                            .radius_a = {.data = radius_a},
                                            .radius_b = {.data = radius_b},
                                            .clip_point = {.data = origins}};
    SUCCEED(abut_add_local_manifolds(at->solver, &pairs, &manifolds, 3));
}

static void edit_contacts(abut_solver *solver)
{
    static const uint32_t reports[] = {0, 1, 5};
    static const float friction[] = {0.9f, 0.1f, 0.3f}, restitution[] = {0.4f, 0, 0.2f};
    static const float carried[][3] = {{0.3f}, {0}, {0}}, mass_scale[] = {1, 1, 0.25f};
    const abut_edits edits = {.size = sizeof edits,
                              .index = {.data = reports},
                              .friction = {.data = friction},
                              .restitution = {.data = restitution},
                              .surface_velocity = {carried, sizeof *carried, 0},
                              .mass_scale_a = {.data = mass_scale}};
    SUCCEED(abut_edit_contacts(solver, 0, &edits, 3));
}

// As a motor would, holds the rod's spin in every substep.
static void solve_in_stages(abut_solver *solver)
{
    static const uint32_t driven = ROD;
    static const float spin[3] = {0.7f, 0.1f, 0.2f};
    const abut_motion motor = {.size = sizeof motor, .body = {.data = &driven}, .spin = {.data = spin}};
    SUCCEED(abut_prepare(solver));
    for (uint32_t substep = 0; substep < SUBSTEPS; substep++) {
        SUCCEED(abut_integrate_velocities(solver));
        SUCCEED(abut_set_motion(solver, &motor, 1));
        SUCCEED(abut_push(solver));
        SUCCEED(abut_integrate_positions(solver));
        SUCCEED(abut_relax(solver));
    }
    SUCCEED(abut_bounce(solver));
    SUCCEED(abut_finish(solver));
}

static void run_tick(bench *at, uint32_t rotation_format, bool staged)
{
    abut_tick tick;
    SUCCEED(abut_default_tick(at->solver, &tick, sizeof tick));
    tick.substeps = SUBSTEPS;
    tick.reports = ALL_REPORTS;
    SUCCEED(abut_begin(at->solver, &tick));
    add_bodies(at, rotation_format);
    add_shape_pairs(at);
    add_world_manifold(at, rotation_format);
    add_local_manifolds(at);
    SUCCEED(abut_collide(at->solver));
    edit_contacts(at->solver);
    if (staged)
        solve_in_stages(at->solver);
    else
        SUCCEED(abut_solve(at->solver));

    const abut_body_results results = {.size = sizeof results,
                                       .position = FIELD(position),
                                       .rotation = {at->bodies[0].rotation, sizeof(body), rotation_format},
                                       .velocity = FIELD(velocity),
                                       .spin = FIELD(spin)};
    SUCCEED(abut_read_bodies(at->solver, 0, &results, BODY_COUNT));
}

void trial_doors(trial *run)
{
    bench at = {0};
    memcpy(at.bodies, START, sizeof START);
    for (uint32_t i = 0; i < BODY_COUNT; i++)
        at.bodies[i].rotation[3] = 1;

    mode_set(run->mode);
    make_shapes(&at, run);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        run_tick(&at, run->dimension == 2 ? ABUT_ANGLE : 0, tick % 2);
        trial_observe(run, at.solver);
        trial_hash(run, at.bodies, sizeof at.bodies);
    }
    abut_destroy(at.solver);
    REQUIRE(mode_is(run->mode));
    mode_set(MODE_PLAIN);
}
