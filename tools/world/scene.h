// A scene as plain data: settings, bodies, their shapes, and timed actions. It needs no solver.
// Every vector has 3 numbers; in 2D z is 0, and a spin is about z.
//
//     scene stack = scene_make(2);
//     scene_add_body(&stack, ABUT_STATIC, 0, -1, 0, scene_box(50, 1, 50));
//     scene_add_body(&stack, ABUT_DYNAMIC, 0, 2, 0, scene_ball(0.5f))->restitution = 0.8f;
//     scene_add_action(&stack, (scene_action){.tick = 60, .body = 1, .sets = SCENE_REMOVE});
//     ...
//     scene_free(&stack);
#ifndef ABUT_TOOLS_SCENE_H
#define ABUT_TOOLS_SCENE_H

#include <abut/abut.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum scene_shape_kind {
    SCENE_BALL,
    SCENE_BOX,
    SCENE_CAPSULE,
    SCENE_HULL,
    SCENE_CHAIN,    // 2D; collides on its left
    SCENE_MESH,     // 3D; collides on the counter-clockwise side
    SCENE_CYLINDER, // 3D
    SCENE_CONE,     // 3D; its base is at `from`
    SCENE_HEIGHTS,  // 3D; collides from above
    SCENE_SHAPE_KINDS
} scene_shape_kind;

// In its body's frame. Fields that a kind does not use are 0.
typedef struct scene_shape {
    scene_shape_kind kind;
    float offset[3];      // moves the whole shape, whatever its kind
    float rounding;       // grows a convex shape by this much all round
    float radius;         // ball, capsule, cylinder, cone
    float half[3];        // box
    float from[3], to[3]; // capsule, cylinder, cone
    float cell;           // heights: the distance between samples
    uint32_t row_length;  // heights: samples along x
    uint32_t two_sided;   // mesh: 0 or 1
    uint32_t point_count, triangle_count;
    // Hull, chain, mesh, heights: 3 numbers a point, in 2D too. A height of NaN is a hole.
    const float *points;
    const uint32_t *triangles; // mesh: 3 indices a triangle
} scene_shape;

typedef struct scene_body {
    const char *name; // null means its index; set it with scene_name_body
    abut_body_type type;
    double position[3];
    double angle;      // 2D, radians
    float rotation[4]; // 3D, quaternion x, y, z, w
    float velocity[3], spin[3];
    float mass;       // 0 means density 1
    bool has_inertia; // else it follows from the shapes and the mass
    float inertia[9]; // as in abut_mass
    bool lock_rotation;
    uint32_t locks; // ABUT_LOCK_ flags, besides those of `lock_rotation`
    bool sensor;
    bool late; // it is not in the world until an action spawns it
    float friction, restitution, rolling_resistance, belt[3];
    float restitution_threshold; // negative means the library's default
    uint64_t category, mask;
    int32_t group;
    uint32_t first_shape, shape_count; // in scene.shapes
} scene_body;

// Flags for scene_action.sets.
enum {
    SCENE_POSITION = 1 << 0,
    SCENE_VELOCITY = 1 << 1,
    SCENE_SPIN = 1 << 2,
    SCENE_MASK = 1 << 3,
    SCENE_FRICTION = 1 << 4,
    SCENE_BELT = 1 << 5,
    SCENE_REMOVE = 1 << 6,
    SCENE_DT = 1 << 7,
    SCENE_SUBSTEPS = 1 << 8,
    SCENE_SPAWN = 1 << 9,                             // brings in a body that is late
    SCENE_BODY_CHANGES = (SCENE_DT - 1) | SCENE_SPAWN // those that need a body
};

// Applies once `tick` ticks have run. Actions of one tick apply in the order added.
typedef struct scene_action {
    uint32_t tick;
    uint32_t sets; // which of the fields below count
    uint32_t body; // its index
    double position[3];
    float velocity[3], spin[3];
    uint64_t mask;
    float friction, belt[3];
    float dt;
    uint32_t substeps;
} scene_action;

// As in abut_drives.
typedef struct scene_drive {
    float lower, upper, hertz, damping_ratio, target, speed, force;
} scene_drive;

// As in abut_joints.
typedef struct scene_joint {
    uint32_t id; // its index
    abut_joint_kind kind;
    uint32_t flags;
    uint32_t body[2];
    float anchor[2][3], frame[2][4];
    scene_drive slide, turn, swing;
} scene_joint;

// Where a joint is in the world, as its bodies now stand. The vectors have length 1.
typedef struct scene_placement {
    double anchor[2][3];
    float axis[3];
    float axle[3]; // 0 for any
} scene_placement;

typedef struct scene {
    uint32_t dimension;
    float gravity[3];
    float dt;
    uint32_t substeps, ticks;
    float contact_hertz, length_unit;
    bool sleep, soft_stacks, borrow_inertia;
    scene_body *bodies;
    scene_shape *shapes;
    scene_action *actions;
    scene_joint *joints;
    uint32_t body_count, shape_count, action_count, joint_count;
    uint32_t body_capacity, shape_capacity, action_capacity, joint_capacity;
} scene;

// Why a scene could not be read, built or run.
typedef struct scene_error {
    char text[512];
} scene_error;

// An empty scene with the default settings: gravity 10 along -y, 600 ticks of 1/60 s, 4 substeps.
scene scene_make(uint32_t dimension);
void scene_free(scene *stage);

// Appends a body of one shape, with friction 0.6 and density 1. The pointer lasts until the next body is
// added. In 2D, z is dropped.
scene_body *scene_add_body(scene *stage, abut_body_type type, double x, double y, double z,
                           scene_shape shape);

// Appends a body that has no shape yet.
scene_body *scene_add_bare_body(scene *stage);

// Gives the latest body one more shape. Its points and triangles are copied.
void scene_add_shape(scene *stage, scene_shape shape);

void scene_add_action(scene *stage, scene_action action);

// Appends a joint with no limit, spring or motor. The pointer lasts until the next is added. Null if the
// placement is refused by abut_place_joints.
scene_joint *scene_add_joint(scene *stage, abut_joint_kind kind, uint32_t a, uint32_t b,
                             const scene_placement *where);
// One anchor for both bodies.
scene_placement scene_place(double x, double y, double z, const float axis[3]);

// In the order in which they apply. The caller frees the list.
const scene_action **scene_sort_actions(const scene *stage);

// The name is copied.
void scene_name_body(scene_body *body, const char *name);

enum {
    SCENE_INDEX_DIGITS = 12
};

// A body's name, or its index written into `digits`.
const char *scene_body_name(const scene *stage, uint32_t body, char digits[SCENE_INDEX_DIGITS]);

// Turns a body about z, in either dimension.
void scene_tilt_body(scene_body *body, double angle);

// "ball", "box" and so on; null past the last kind.
const char *scene_shape_name(scene_shape_kind kind);

// Chains, meshes and height fields are not: they are surfaces, and have no mass.
bool scene_shape_is_convex(scene_shape_kind kind);

scene_shape scene_ball(float radius);
scene_shape scene_box(float half_x, float half_y, float half_z);
scene_shape scene_capsule(float half_length, float radius); // along x
scene_shape scene_hull(const float *points, uint32_t point_count);
scene_shape scene_chain(const float *points, uint32_t point_count);
scene_shape scene_mesh(const float *points, uint32_t point_count, const uint32_t *triangles,
                       uint32_t triangle_count);
scene_shape scene_offset(scene_shape shape, float x, float y, float z);

#ifdef __cplusplus
}
#endif
#endif
