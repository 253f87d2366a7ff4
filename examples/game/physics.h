// The glue between an archetype ECS and Abut. It keeps no state of its own between ticks, so a rollback
// needs only the components and a checkpoint of the solver.
#ifndef GAME_PHYSICS_H
#define GAME_PHYSICS_H

#include "world.h"

enum {
    MAX_SURFACES = 16
};

typedef struct physics {
    world *world;
    abut_solver *solver;
    abut_tick tick;
    abut_surface surfaces[MAX_SURFACES]; // by solid.surface
    abut_counters counters;              // of the last tick
    uint32_t given;                      // how many bodies that tick was given
} physics;

typedef void event_fn(void *context, const abut_event *event);

void physics_open(physics *physics, world *world);
void physics_close(physics *physics);

// Call this for a body that is new, or one of whose components you change. It moves the entity to another
// table. If you teleport a body, call it for the children too, and call abut_forget.
void physics_change(physics *physics, entity id);
// Ends an entity's joint, even while it sleeps.
void physics_detach(physics *physics, entity id);
// Detach or despawn its children too.
void physics_despawn(physics *physics, entity id);

// Runs a tick and updates the components. `on_event` may change and despawn entities.
void physics_step(physics *physics, event_fn *on_event, void *context);

#endif
