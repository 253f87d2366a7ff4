// The inside of a world, shared by the files of this folder.
#ifndef ABUT_TOOLS_STATE_H
#define ABUT_TOOLS_STATE_H

#include "broadphase.h"
#include "intern.h"
#include "vectors.h"
#include "world.h"

// What the world keeps of a body, by id. That is also its proxy in the broadphase.
typedef struct body_record {
    uint32_t row;
    abut_shape shape; // a compound, if the body has several
    uint32_t surface;
    bool sensor;
    bool removed;
    bool changed; // by an action, since the last tick that took time
    bool active;  // its pairs are submitted in this tick
    bool placed;  // its proxy holds the bounds of its present state
    float restitution;
    float motion[3]; // of its centre of mass in this tick
} body_record;

// The arrays that the library reads and writes, by row and packed for the scene's dimension.
typedef struct body_rows {
    uint32_t count;
    uint32_t *id, *type, *locks, *flags;
    double *position;
    float *rotation, *velocity, *spin, *mass, *inertia, *centre;
    uint32_t rotation_width, spin_width, inertia_width; // numbers a body
    bool has_locks, has_centres, has_sleepers;
    bool has_gaps; // the rows of removed bodies
} body_rows;

// One side of every pair of this tick.
typedef struct pair_side {
    uint32_t *row, *shape, *surface;
} pair_side;

// A pair as abut_compute_deflections takes it.
typedef struct encounter {
    uint32_t row[2];
    abut_shape shape[2];
    float restitution;
} encounter;

struct world {
    const scene *stage;
    abut_solver *solver;
    abut_tick settings;
    uint32_t ticks;

    body_record *bodies;
    abut_mass *masses; // by id
    body_rows rows;
    intern_table surfaces; // its keys are the array of abut_surface

    abut_shape *shapes; // by their index in the scene
    world_simplified simplified;
    bounds *boxes; // by id, without deflections

    const scene_action **actions; // by tick
    uint32_t next_action;

    broadphase *finder;
    bounds *deflections; // by row: how far hard hits may take it off its path, as a box around 0
    encounter *encounters;
    uint32_t encounter_capacity;

    pair_side sides[2];
    uint32_t pair_count, pair_capacity;

    world_contact *contacts;
    uint32_t contact_capacity;
};

// shapes.c: makes every body's shape, and works out its mass.
bool world_make_shapes(world *run, scene_error *error);

// rows.c
void world_make_rows(world *run);
void world_free_rows(body_rows *rows);
void world_close_gaps(world *run);
void world_set_velocity(world *run, uint32_t row, const float velocity[3]);
void world_set_spin(world *run, uint32_t row, const float spin[3]);

// actions.c
void world_sort_actions(world *run);
abut_status world_apply_due_actions(world *run);

// hard_hits.c: finds the overlapping pairs, after growing the boxes of bodies that may be hit hard.
const proxy_pair *world_find_overlaps(world *run, uint32_t *count);

#endif
