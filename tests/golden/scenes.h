// Small scenes that, with doors.c, use every shape and feature.
#ifndef ABUT_TESTS_GOLDEN_SCENES_H
#define ABUT_TESTS_GOLDEN_SCENES_H

#include "world/scene.h"

// Every convex shape falling on a chain or a mesh, some of them bouncing and some resisting rolling.
scene golden_rain(uint32_t dimension);

// A stack that sleeps and is shot awake, a belt, a turntable, a compound body, and changes of all kinds.
scene golden_yard(uint32_t dimension);

// Curved and rounded shapes, a slab and a long compound, which land on fine cells and roll.
scene golden_quarry(uint32_t dimension);

// Every class of joint.
scene golden_workshop(uint32_t dimension);

#endif
