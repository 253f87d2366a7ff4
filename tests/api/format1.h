// The scenes of the format-1 fixtures. A fixture holds a scene's snapshot and the motion of its bodies, and
// these functions supply the rest: shapes, masses, surfaces and settings. They are frozen with the fixtures.
#ifndef ABUT_TESTS_API_FORMAT1_H
#define ABUT_TESTS_API_FORMAT1_H

#include "check.h"

typedef struct scene {
    const char *name;
    float length_unit;
    void (*build)(rig *);
    void (*add_pairs)(rig *); // those that the rig's broadphase does not make; may be null
    void (*edit)(rig *);      // may be null
} scene;

// Islands that sleep under a slanted gravity, with their pairs left out. Two bodies are about to sleep.
extern const scene SLEEPERS;
// Sleep is off, and the pairs come through all three doors.
extern const scene AWAKE;
// A tray under more balls than there are colours, in centimetres. It has no optional section.
extern const scene HUB;
// Three sleepers whose contacts got a belt or a surface velocity in a tick that was then abandoned. In any
// other state those are given again before they are used, so only this one shows that they were saved.
extern const scene BELTS;

// The bodies of each scene, by their index in the rig.
enum {
    FLOOR
};

enum {
    STACK_BOTTOM = FLOOR + 1, // masses 1, 2 and 3
    STACK_MIDDLE,
    STACK_TOP,
    SENSOR, // static, around the top of the stack
    LOADED, // has every load that a body can be given
    TABLE,  // two legs, each a part
    MARKED, // its manifold is written by hand, with its own feature ids
    BALL,   // held by rolling resistance
    SCALED_LOWER,
    SCALED_UPPER,
    LINKED_LEFT, // one island, through a link alone
    LINKED_RIGHT,
    WOKEN_LOWER, // abut_wake waits for the upper one
    WOKEN_UPPER,
    FORGOTTEN, // abut_forget waits for it
    DOZING,    // has rested for TICKS_RESTED
    DRIFTING,  // has moved slowly at one velocity for as long
    SLEEPERS_BODIES
};

enum {
    COLUMN_BOTTOM = FLOOR + 1, // four crates of mass 1, whose contacts take each door in turn
    COLUMN_TOP = COLUMN_BOTTOM + 3,
    REMOVED, // absent since the last tick, so its contact's slot is free
    ON_BELT,
    CARRIED, // by an edited surface velocity
    BOUNCED, // hit the floor in the last tick
    FALLING, // will hit it in the next
    FAULTY,  // was set aside in the last tick
    VISITOR, // a sensor that is sinking through the floor
    AWAKE_BODIES
};

enum {
    TRAY = FLOOR + 1,
    FIRST_BALL,
    HUB_BALLS = 22,
    TRAY_MASS = 10
};

enum {
    BELTED_LOW_ID = FLOOR + 1, // their ids lie on either side of the floor's
    BELTED_HIGH_ID,
    PUSHED
};

enum {
    TICKS_TO_SLEEP = 30,
    TICKS_RESTED = 12,
    FLOOR_PART = 3, // under the table
    FIRST_LEG_PART = 70000,
    FIRST_FEATURE = 0x01020300
};

#define SLANTED_GRAVITY(r) xyz(0.5, -8, (r)->axes == 3 ? 0.25 : 0)
#define LOADED_MASS 4.0
#define LOADED_GRAVITY_SCALE 1.5
#define LOADED_FORCE(r) xyz(2, -6, (r)->axes == 3 ? -1 : 0)
#define LOADED_TWIST 0.5 // its torque about the vertical, in 3D
#define LOWER_MASS_SCALE 0.5
#define UPPER_MASS_SCALE 2.0
#define EDITED_FRICTION 0.75f
#define BALL_RADIUS 0.5f
#define BALL_RESTITUTION 0.25f
#define BALL_THRESHOLD 3.0f
#define BALL_ROLLING_RESISTANCE 0.125f
#define DRIFT_SPEED 0.02f
#define BELT_SPEED 0.0625f // friction reaches it within one tick
#define IMPACT_SPEED 6.0f
#define BOUNCE_RESTITUTION 0.5f

// The word of a contact between these bodies, in the scenes that have words.
static inline uint64_t word_of(uint32_t a, uint32_t b)
{
    return UINT64_C(0xfedcba9800000000) + (UINT64_C(1) << a) + (UINT64_C(1) << b);
}

// Another rig of the same dimension, with the scene's bodies where they start.
rig *build_scene(const rig *like, const scene *s);

// A tick is these two. Both accept a body that is set aside.
void scene_collide(rig *r, const scene *s);
void scene_solve(rig *r);
void scene_run(rig *r, const scene *s, uint32_t ticks);

// The index of the first report with these bodies as its sides A and B, or ABUT_NO_INDEX.
uint32_t find_report(const rig *r, uint32_t a, uint32_t b);
void edit_surface_velocity(rig *r, uint32_t carried, float speed);

// A fixture file is one of these for each body, and then the snapshot.
typedef struct saved_body {
    double position[3];
    float rotation[4], velocity[3], spin[3];
    uint32_t flags, absent;
} saved_body;

typedef struct fixture_path {
    char text[64];
} fixture_path;

fixture_path path_of(const rig *r, const scene *s);

enum {
    FORMAT_AT = 4 // bytes into a snapshot
};

#endif
