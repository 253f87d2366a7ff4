// A 3D world of a few bodies and joints on a floor, for the ragdoll and the car. Each body's row serves as
// its id, and Abut finds the pairs.
#ifndef ABUT_EXAMPLES_MACHINE_H
#define ABUT_EXAMPLES_MACHINE_H

#include "check.h"

#include <abut/abut3.h>

enum {
    FLOOR = 0, // its row
    MAX_BODIES = 16,
    MAX_JOINTS = 16
};

typedef struct body {
    uint32_t type, flags;
    abut_shape shape;
    float mass, inertia[9];
    float position[3], rotation[4], velocity[3], spin[3];
} body;

typedef struct drive {
    float lower, upper, hertz, damping_ratio, target, speed, force;
} drive;

typedef struct joint {
    uint32_t id, kind, body_a, body_b;
    float anchor_a[3], anchor_b[3], frame_a[4], frame_b[4];
    drive slide, turn, swing;
    struct {
        float impulse[3], slide, turn, swing;
    } report;
} joint;

typedef struct machine {
    abut_solver *solver;
    abut_tick tick;
    body bodies[MAX_BODIES];
    joint joints[MAX_JOINTS];
    uint32_t body_count, joint_count;
} machine;

static inline float length_of(const float v[3]) { return hypotf(hypotf(v[0], v[1]), v[2]); }

// The shape is centred on the body's origin.
static inline body *add_body(machine *world, abut_shape shape, float mass, const float position[3])
{
    abut_mass unit = {.size = sizeof unit};
    check(world->solver, abut_compute_mass(world->solver, &shape, 1, 1, &unit));
    expect(world->body_count < MAX_BODIES, "there is room for another body");
    body *added = &world->bodies[world->body_count++];
    *added = (body){.shape = shape,
                    .mass = mass,
                    .position = {position[0], position[1], position[2]},
                    .rotation = {0, 0, 0, 1}};
    for (int i = 0; i < 9; i++)
        added->inertia[i] = unit.inertia[i] * mass / unit.mass;
    return added;
}

static inline void open_machine(machine *world)
{
    abut_shape floor;
    world->body_count = world->joint_count = 0;
    check(NULL, abut3_create(NULL, &world->solver));
    check(world->solver, abut_default_tick(world->solver, &world->tick, sizeof world->tick));
    check(world->solver, abut3_create_box(world->solver, (float[]){1000, 1, 1000}, NULL, NULL, &floor));
    add_body(world, floor, 1, (float[]){0, -1, 0})->type = ABUT_STATIC;
    world->tick.sleep = 1;
}

// Joins two bodies as they now stand. The anchor and the axes are in the world, and `axle` may be null.
static inline joint *add_joint(machine *world, abut_joint_kind kind, uint32_t a, uint32_t b,
                               const float anchor[3], const float axis[3], const float axle[3])
{
    const drive unused = {.lower = -INFINITY, .upper = INFINITY};
    expect(world->joint_count < MAX_JOINTS, "there is room for another joint");
    joint *added = &world->joints[world->joint_count];
    *added = (joint){world->joint_count++, kind, a, b, .slide = unused, .turn = unused, .swing = unused};
    const abut_poses poses = {.size = sizeof poses,
                              .position_a = {.data = world->bodies[a].position},
                              .rotation_a = {.data = world->bodies[a].rotation},
                              .position_b = {.data = world->bodies[b].position},
                              .rotation_b = {.data = world->bodies[b].rotation}};
    const abut_joint_placements placement = {.size = sizeof placement,
                                             .anchor = {.data = anchor},
                                             .axis = {.data = axis},
                                             .axle = {.data = axle},
                                             .anchor_a = {.data = added->anchor_a},
                                             .anchor_b = {.data = added->anchor_b},
                                             .frame_a = {.data = added->frame_a},
                                             .frame_b = {.data = added->frame_b}};
    check(world->solver, abut_place_joints(world->solver, &poses, &placement, 1));
    return added;
}

// The columns of one freedom of every joint.
static inline abut_drives drives_from(const drive *first)
{
    return (abut_drives){.lower = {&first->lower, sizeof(joint), 0},
                         .upper = {&first->upper, sizeof(joint), 0},
                         .hertz = {&first->hertz, sizeof(joint), 0},
                         .damping_ratio = {&first->damping_ratio, sizeof(joint), 0},
                         .target = {&first->target, sizeof(joint), 0},
                         .speed = {&first->speed, sizeof(joint), 0},
                         .force = {&first->force, sizeof(joint), 0}};
}

// Runs a tick that is given the first `joint_count` joints.
static inline void step(machine *world, uint32_t joint_count)
{
    abut_solver *solver = world->solver;
    body *bodies = world->bodies;
    joint *joints = world->joints;
    const abut_body_results out = {.size = sizeof out,
                                   .position = FIELD(bodies, position),
                                   .rotation = FIELD(bodies, rotation),
                                   .velocity = FIELD(bodies, velocity),
                                   .spin = FIELD(bodies, spin),
                                   .flags = FIELD(bodies, flags)};
    const abut_bodies in = {.size = sizeof in,
                            .type = FIELD(bodies, type),
                            .shape = FIELD(bodies, shape),
                            .mass = FIELD(bodies, mass),
                            .inertia = FIELD(bodies, inertia),
                            .position = as_input(out.position),
                            .rotation = as_input(out.rotation),
                            .velocity = as_input(out.velocity),
                            .spin = as_input(out.spin)};
    const abut_joints ties = {.size = sizeof ties,
                              .id = FIELD(joints, id),
                              .kind = FIELD(joints, kind),
                              .body_a = FIELD(joints, body_a),
                              .body_b = FIELD(joints, body_b),
                              .anchor_a = FIELD(joints, anchor_a),
                              .anchor_b = FIELD(joints, anchor_b),
                              .frame_a = FIELD(joints, frame_a),
                              .frame_b = FIELD(joints, frame_b),
                              .slide = drives_from(&joints->slide),
                              .turn = drives_from(&joints->turn),
                              .swing = drives_from(&joints->swing)};
    const abut_joint_reports reports = {.size = sizeof reports,
                                        .impulse = FIELD(joints, report.impulse),
                                        .slide = FIELD(joints, report.slide),
                                        .turn = FIELD(joints, report.turn),
                                        .swing = FIELD(joints, report.swing)};
    check(solver, abut_begin(solver, &world->tick));
    check(solver, abut_add_bodies(solver, &in, world->body_count, NULL));
    check(solver, abut_add_joints(solver, &ties, joint_count));
    check(solver, abut_find_pairs(solver, NULL, NULL));
    check(solver, abut_solve(solver));
    check(solver, abut_read_bodies(solver, 0, &out, world->body_count));
    check(solver, abut_read_joints(solver, 0, &reports, joint_count));
}

#endif
