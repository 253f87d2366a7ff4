// The smallest engine around a solver: an array of bodies, a broadphase, and switches for each way of
// handing a tick over. It serves both dimensions: 2D is the plane z = 0, and turns about z.
#ifndef ABUT_TESTS_API_RIG_H
#define ABUT_TESTS_API_RIG_H

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <stdbool.h>

typedef struct body {
    uint64_t id;
    double position[3];
    float rotation[4]; // starts with (cos, sin) in 2D
    float velocity[3], spin[3];
    float mass, inertia[3], centre[3], force[3], torque[3];
    float gravity_scale, linear_damping, angular_damping;
    uint32_t type, locks;
    abut_shape shape; // 0 for a body that meets nothing
    abut_surface surface;
    bool absent;

    uint32_t row, flags; // of the latest tick; a body that was left out to be kept has the row ABUT_NO_INDEX
    uint64_t known_id;   // under which the solver has it, or 0
    uint64_t known_hash; // of its values as the latest tick left them
    double lower[3], upper[3];
} body;

// Indices into the rig's bodies.
typedef struct pair {
    uint32_t a, b;
} pair;

typedef struct tie_drive {
    float lower, upper, hertz, damping_ratio, target, speed, force;
} tie_drive;

// A built-in joint.
typedef struct tie {
    uint64_t id;
    pair bodies;
    uint32_t kind;
    float anchor[2][3], frame[2][4], aim[3];
    tie_drive slide, turn, swing;
    uint32_t absent;
    uint64_t known_hash; // of the above, as they were last submitted
} tie;

typedef enum door {
    DOOR_SHAPES,
    DOOR_LOCAL,
    DOOR_WORLD,
    DOOR_EACH_IN_TURN
} door;

enum {
    RIG_MANY_BODIES = 8400,
    RIG_MOST_LINKS = 8,
    RIG_MOST_TIES = 128
};

typedef struct rig rig;
struct rig {
    uint32_t axes;
    abut_solver *solver;
    abut_tick tick;
    body *bodies, *rows; // `rows` is the copy that the solver is given
    uint32_t count, capacity;
    pair *pairs, links[RIG_MOST_LINKS];
    tie ties[RIG_MOST_TIES];
    uint32_t pair_count, pair_capacity, link_count, tie_count;

    uint64_t shuffle; // if not 0, the seed of the order, orientation and chunks of bodies and pairs
    bool flipped;     // every pair is given as (B, A)
    bool staged;
    bool omits_sleepers; // leaves out the pairs that the solver must keep
    bool omits_still;    // the same, but not those of bodies that the test has changed
    bool repeats;        // repeats a call that ran out of memory
    door door;
    float margin;                    // of the manifolds for the local and world doors
    bool featureless;                // those manifolds have no feature ids
    void (*edit)(rig *);             // runs after abut_collide
    void (*joints)(rig *, uint32_t); // runs after each later stage, given how many have run
};

// Returns from the caller with the status of a call that failed, unless the rig is to repeat it.
#define RIG_CALL(r, call)                                                      \
    do {                                                                       \
        abut_status status_ = ABUT_OK;                                         \
        for (uint32_t tries_ = 0; tries_ < ((r)->repeats ? 2U : 1U); tries_++) \
            if ((status_ = (call)) != ABUT_OUT_OF_MEMORY)                      \
                break;                                                         \
        if (status_ < ABUT_OK)                                                 \
            return status_;                                                    \
    } while (0)

// rig.c. `options` may be null, and needs no size. Null if the solver cannot be made.
rig *rig_create(uint32_t axes, const abut_options *options, uint32_t capacity);
void rig_destroy(rig *r);

// A tick is rig_begin, rig_add_pairs, rig_solve and rig_collect. Gives the status of the solve.
abut_status rig_tick(rig *r);
abut_status rig_begin(rig *r); // with the bodies
abut_status rig_solve(rig *r);
abut_status rig_collect(rig *r);

// Whether it is static or asleep, and the test has not changed it since the latest tick. If the tick keeps
// bodies, the rig leaves these out, removes by id, and reads back only what moved.
bool rig_lies_still(const body *b);
// What a body's `known_hash` must be for that.
uint64_t rig_hash_values(const body *b);

// Of the bits of every body's pose, velocity and flags.
uint64_t rig_hash(const rig *r);
uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes);

// rig_pairs.c: submits the joints, runs the broadphase, and submits what it finds.
abut_status rig_add_pairs(rig *r);
// Whether a pair or joint of two such bodies is left for the solver to keep.
bool rig_omits(const rig *r, const body *b);

// rig_joints.c. The frames have their bodies' axes, and meet at `anchor`.
tie *rig_join(rig *r, abut_joint_kind kind, const body *a, const body *b, const double *anchor);
// Of any kind, with any of its limits, springs and friction.
void rig_join_at_random(rig *r, uint64_t *seed, const body *a, const body *b);
abut_status rig_add_joints(rig *r);
// While this is set, the churning scene has such joints between neighbours.
extern bool rig_churns_joints;

// rig_scenes.c. Shapes are 0 if they cannot be made. Bodies have mass 1, and ids from 100 up.
abut_shape rig_box(rig *r, float half_width, float half_height);
abut_shape rig_ball(rig *r, float radius);
body *rig_add(rig *r, abut_body_type type, abut_shape shape, double x, double y);
body *rig_floor(rig *r);                     // its top is at y = 0
body *rig_crate(rig *r, double x, double y); // 1 m across
void rig_tilt(const rig *r, body *b, float angle);
// A floor, then a column of crates. Gives the top one.
body *rig_stack(rig *r, uint32_t crates);
// A floor, a paddle and a tray, under `count` bouncy bodies of every shape, most of them on the tray.
void rig_churn(rig *r, uint64_t seed, uint32_t count);
// While this is set, that floor is a wavy mesh or chain, and the tray and some bodies are compounds.
extern bool rig_churns_composites;
// Between ticks of that scene: takes bodies out, and brings them back under new ids.
void rig_stir(rig *r, uint32_t tick);

// rig_composites.c. A strip along x, centred on the origin: a chain in 2D, and in 3D a mesh of square cells
// that is `width` cells wide. `height` may be null for y = 0. With `halves` the cells at x > 0 have the
// surface 1.
typedef struct ground {
    uint32_t cells, width;
    float cell;
    float (*height)(float x, float z);
    bool halves;
    bool two_sided; // of a mesh
} ground;
abut_shape rig_ground(rig *r, ground shape);
// A compound of `count` copies of a shape along x, `pitch` apart, and in 3D of `width` such rows.
abut_shape rig_row_of(rig *r, abut_shape child, uint32_t count, uint32_t width, float pitch);

// Enough short stacks to be solved in several groups. Some of their crates are compounds, and so have
// patches.
// The rig needs room for RIG_MANY_BODIES.
void rig_many_groups(rig *r);

// The column of a field that is spin or torque, which in 2D is the part about z.
#define AXIAL(r, values) ((values) + ((r)->axes == 2 ? 2 : 0))

// How many of `left` elements go into the next call.
uint32_t rig_chunk(rig *r, uint32_t left);

#endif
