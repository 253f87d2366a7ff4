// The inside of a world, shared by the files of this folder.
#ifndef ABUT_TOOLS_STATE_H
#define ABUT_TOOLS_STATE_H

#include "intern.h"
#include "vectors.h"
#include "world.h"

// The three components of a body. 2D uses the first numbers of each field, and the last of the spin.
typedef struct body_pose {
    double position[3];
    float rotation[4];
} body_pose;

typedef struct body_motion {
    float velocity[3], spin[3];
    uint32_t flags; // as read back
} body_motion;

typedef struct body_solid {
    uint32_t type, locks;
    abut_shape shape; // a compound, if the body has several
    uint32_t surface;
    float mass, centre[3], inertia[9];
} body_solid;

// The bodies, as an entity component system would hold them: an array of ids, and one of structs for each
// component. The library reads and writes them where they are. The first `given` rows are those of the bodies
// that a tick is given. The rest are of bodies that it keeps, and of those that are not in the world.
typedef struct body_rows {
    uint32_t count, given;
    uint64_t *id;
    body_pose *pose;
    body_motion *motion;
    body_solid *solid;
    bool has_locks, has_centres, has_sleepers;
    bool has_kept;     // some body that is in the world may not be among those given
    bool has_gaps;     // one of those given has been removed
    bool has_products; // of inertia; otherwise only the principal moments are stored
} body_rows;

// What the world keeps of a body, by id.
typedef struct body_record {
    uint32_t row;
    abut_shape shape;
    bool removed; // or not yet spawned
    bool changed; // since the last tick that took time
} body_record;

// The joints that the latest tick was given, and which columns any of the scene's needs.
typedef struct joint_rows {
    const scene_joint *given; // the scene's, or `chosen`
    scene_joint *chosen;
    uint32_t count;
    world_joint *reports; // by the scene's index
    bool has_kinds, has_slides, has_turns, has_swings;
} joint_rows;

struct world {
    const scene *stage;
    abut_solver *solver;
    abut_tick settings;
    uint32_t ticks;
    uint32_t body_count; // that are in the world

    body_record *bodies;
    abut_mass *masses; // by id
    body_rows rows;
    joint_rows joints;
    intern_table surfaces; // its keys are the array of abut_surface

    abut_shape *shapes; // by their index in the scene
    world_simplified simplified;

    const scene_action **actions; // by tick
    uint32_t next_action;
    bool has_changes; // some body has `changed` set

    abut_search_counters search;

    world_contact *contacts;
    uint32_t contact_capacity;
};

// shapes.c: makes every body's shape, and works out its mass.
bool world_make_shapes(world *run, scene_error *error);

// joints.c
void world_make_joints(world *run);
abut_status world_add_joints(world *run);

// rows.c
void world_make_rows(world *run);
void world_free_rows(body_rows *rows);
// Moves a body among those given, and gives its row.
uint32_t world_give_row(world *run, uint32_t id);
// Before a tick: leaves out the bodies that are removed, and those that the tick will keep.
void world_sort_rows(world *run);
void world_set_velocity(world *run, uint32_t row, const float velocity[3]);
void world_set_spin(world *run, uint32_t row, const float spin[3]);

#endif
