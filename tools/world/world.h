// A world plays the user's engine: it owns the body arrays, and runs a scene through the
// library's public API. A body's id is its index in the scene. Running out of memory for the world's own
// arrays ends the program with a message.
//
// In a scene with sleep, the world sets keep_bodies and gives only the bodies that are awake or changed. The
// contacts of the others then have no reports. To read them all, clear that setting for one tick.
//
//     scene_error error;
//     world *run = world_create(&stack, NULL, &error);
//     while (world_ticks(run) < stack.ticks && world_tick(run, 0) == ABUT_OK)
//         printf("%g\n", world_read_body(run, 1).position[1]);
//     world_destroy(run);
#ifndef ABUT_TOOLS_WORLD_H
#define ABUT_TOOLS_WORLD_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct world world;

// In 2D: z is 0, `rotation` starts with (cos, sin), and the spin is about z.
typedef struct world_body {
    double position[3];
    float rotation[4];
    float velocity[3], spin[3];
    uint32_t row; // in the world's arrays, and so in the latest tick unless that had kept bodies
    bool asleep;
    bool removed; // or not yet spawned; then all else is 0
} world_body;

// A manifold of the latest tick. Impulses are on B, and are 0 unless the tick asked for them.
typedef struct world_contact {
    uint32_t a, b; // ids
    uint32_t part_a, part_b;
    uint32_t report; // its index for abut_read_reports
    uint32_t flags, colour, point_count;
    float normal[3], separation;
    float normal_impulse, friction_impulse[3];
} world_contact;

// As in abut_joint_reports. In 2D the angular impulse is about z.
typedef struct world_joint {
    float impulse[3], angular_impulse[3];
    float slide, turn, swing;
} world_joint;

// The different hulls that had too many corners, and the one that lost the most by being simplified.
typedef struct world_simplified {
    uint32_t count;
    uint32_t body, shape; // its id, and which of that body's shapes it is
    uint32_t corners;     // that it was left with
    float error;          // the greatest distance from it to one of its points
} world_simplified;

// `stage` must outlive the world. `options` may be null; its length unit is replaced by the scene's.
// On failure gives null, and `error` names the body and the shape.
world *world_create(const scene *stage, const abut_options *options, scene_error *error);
void world_destroy(world *run);

// One tick: world_apply_due_actions, then world_run_stage. After any status but ABUT_OK, abut_error says why.
abut_status world_tick(world *run, uint32_t reports);

// The engine's half of a tick.
abut_status world_apply_due_actions(world *run);

// The library's half: world_submit, abut_solve and world_collect. `reports` are ABUT_REPORT_ flags.
abut_status world_run_stage(world *run, uint32_t reports);

// For a caller that edits contacts or runs the stages itself, between these two.
abut_status world_submit(world *run, uint32_t reports); // begins the tick, adds bodies and finds pairs
abut_status world_collect(world *run);                  // reads the bodies back, and counts the tick

// Applies an action now, between ticks, whatever its `tick`.
abut_status world_act(world *run, const scene_action *action);

abut_solver *world_solver(const world *run);
abut_tick *world_settings(world *run); // may be changed between ticks
uint32_t world_ticks(const world *run);
uint32_t world_body_count(const world *run); // that have not been removed
abut_counters world_counters(const world *run);
abut_search_counters world_search_counters(const world *run); // of the latest tick, with its time

world_body world_read_body(const world *run, uint32_t id);

// The mass, centre and inertia that the solver is given; all 0 unless the body is dynamic.
abut_mass world_read_mass(const world *run, uint32_t id);

// The handle of scene.shapes[index], with its offset. A body of several shapes is a compound of these, so its
// parts are numbered through them in order: one for each convex shape, segment or triangle.
abut_shape world_read_shape(const world *run, uint32_t index);

world_simplified world_read_simplified(const world *run);

// Every contact of two convex parts that has points and is not off or ignored. The array lasts until the next
// such call.
abut_status world_read_contacts(world *run, const world_contact **contacts, uint32_t *count);
// The same for any solver, into room for all its reports. Ids are cut to 32 bits.
abut_status world_list_contacts(const abut_solver *solver, bool with_impulses, world_contact *all,
                                uint32_t report_count, uint32_t *count);

// One for each of the scene's joints, which is 0 if the latest tick was not given it. The array lasts until
// the next such call.
abut_status world_read_joints(world *run, const world_joint **read);

// The distance between a joint's anchors, with its bodies in these states.
float world_joint_gap(const scene *stage, const scene_joint *own, const world_body *a, const world_body *b);

// Of the bits of every pose and velocity.
uint64_t world_hash(const world *run);

#ifdef __cplusplus
}
#endif
#endif
