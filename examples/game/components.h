// The game's components.
#ifndef GAME_COMPONENTS_H
#define GAME_COMPONENTS_H

#include <abut/abut3.h>

typedef struct pose {
    float position[3], rotation[4];
} pose;

// A static body has none.
typedef struct motion {
    float velocity[3], spin[3];
} motion;

// Most entities inherit this from a prefab.
typedef struct solid {
    uint32_t type, surface;
    abut_shape shape;
    abut_mass mass;
} solid;

typedef struct drive {
    float lower, upper, hertz, damping_ratio, target, speed, force;
} drive;

// Ties a dynamic entity, as side B, to its parent. Being on that entity, it is given to Abut whenever that
// is.
typedef struct joint {
    uint64_t parent;
    uint32_t kind;
    float anchor_a[3], anchor_b[3], frame_a[4], frame_b[4];
    drive slide, turn, swing;
} joint;

typedef enum component {
    POSE,
    MOTION,
    SOLID,
    JOINT,
    // Two tags, which have no data. A body with neither is kept by Abut, and no body has both.
    AWAKE,   // the last tick moved it
    CHANGED, // the game has changed it since then
    COMPONENTS
} component;

static const size_t component_sizes[COMPONENTS] = {sizeof(pose), sizeof(motion), sizeof(solid),
                                                   sizeof(joint)};

#endif
