// The bodies and the grounds that the trials are made of.
#ifndef ABUT_TESTS_PHYSICS_FIGURES_H
#define ABUT_TESTS_PHYSICS_FIGURES_H

#include "trial.h"

typedef enum figure {
    BALL,
    CUBE,
    PLANK,   // 5 times as long as it is high
    POST,    // 4 times as high as it is wide
    CAPSULE, // lying along x
    PRISM,   // a hexagonal hull
    COMPOUND // a cube made of two boxes
} figure;

typedef enum ground {
    SLAB,
    MESH, // a chain in 2D
    TILES
} ground;

// A dynamic body that reaches `size` up and down from its origin, and at most 5 times that sideways.
scene_body *add_figure(trial *trial, figure figure, float size, double x, double y, double z);

// Static ground whose top is y = 0, from 3 cells before the origin to `length` cells along x and `width`
// along z.
void add_ground(trial *trial, ground ground, float cell, uint32_t length, uint32_t width, float friction);

// Static walls of 10 cm, whose insides are `half` from the origin on every axis.
void add_room(trial *trial, float half, float friction);

void turn_at_random(trial *trial, scene_body *body);

// Turns gravity instead of the ground: it then runs downhill along x.
void slope_ground(trial *trial, double angle);

static inline void remove_gravity(trial *trial) { trial->stage.gravity[1] = 0; }

#endif
