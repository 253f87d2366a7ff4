// The bodies of a tick, by row.
#ifndef ABUT_BODIES_BODIES_H
#define ABUT_BODIES_BODIES_H

#include "abut/bodies.h"
#include "base/memory.h"
#include "base/vector.h"

typedef enum body_field {
    FIELD_ROTATION,
    FIELD_VELOCITY,
    FIELD_SPIN,
    FIELD_MASS,
    FIELD_INERTIA, // in 3D: xx, yy, zz, xy, xz, yz
    FIELD_CENTRE,
    FIELD_FORCE,
    FIELD_TORQUE,
    FIELD_GRAVITY_SCALE,
    FIELD_LINEAR_DAMPING,
    FIELD_ANGULAR_DAMPING,
    FIELD_ANGLE,
    FIELD_COUNT
} body_field;

enum {
    MOTION_FIELDS = 1 << FIELD_ROTATION | 1 << FIELD_VELOCITY | 1 << FIELD_SPIN // always present
};

// A body's flags. The low bits, BODY_INPUT_FLAGS, come from the caller.
enum {
    BODY_TYPE = 3, // an abut_body_type; 3 is none of them
    BODY_LOCK_SHIFT = 2,
    BODY_LINEAR_LOCKS = 7 << BODY_LOCK_SHIFT,
    BODY_LOCKS = 63 << BODY_LOCK_SHIFT,
    BODY_INVERSE_MASS = 1 << 8,
    BODY_INVERSE_INERTIA = 1 << 9,
    BODY_HAS_ANGLE = 1 << 10,
    BODY_INPUT_FLAGS = (1 << 11) - 1,

    BODY_ASLEEP = 1 << 11,
    BODY_MOVED = 1 << 12,  // its pose is not that of the last tick
    BODY_MOVING = 1 << 13, // kinematic, with a velocity
    // Asleep or not dynamic as the tick began, and not moved: its pairs may be left out.
    BODY_STATIONARY = 1 << 14,
    BODY_NEW = 1 << 15,           // or forgotten: its contacts inherit nothing
    BODY_TYPE_CHANGED = 1 << 16,  // became or stopped being dynamic
    BODY_MASS_CHANGED = 1 << 17,  // its mass or centre of mass changed
    BODY_WAKING = 1 << 18,        // asleep, and its island wakes before the solve
    BODY_WOKE = 1 << 19,          // in this tick
    BODY_RESULT_COPIED = 1 << 20, // its results are its input
    BODY_DUPLICATE_ID = 1 << 21,  // shares its id
    BODY_TURNING = 1 << 22,       // kinematic, with a spin
    BODY_ANISOTROPIC = 1 << 23,   // free to turn in 3D, with unequal moments of inertia
    BODY_FAULT_SHIFT = 24,        // an abut_fault_cause
    BODY_FAULT = 31 << BODY_FAULT_SHIFT,
    BODY_FELL_ASLEEP = 1 << 29, // in this tick
    BODY_DISTURBED = 1 << 30    // waking because the caller changed its input
};

static inline bool is_dynamic(uint32_t flags) { return (flags & (BODY_TYPE | BODY_FAULT)) == ABUT_DYNAMIC; }
static inline bool is_awake(uint32_t flags)
{
    return (flags & (BODY_TYPE | BODY_FAULT | BODY_ASLEEP)) == ABUT_DYNAMIC;
}
// Whether the tick gives it a new pose.
static inline bool is_integrated(uint32_t flags) { return is_awake(flags) || (flags & BODY_MOVING); }
// Whether nothing about it can change a contact in this tick. That holds too for a sleeper that is woken by
// anything but its own input, so that it makes no difference whether its pairs are left out.
static inline bool is_inactive(uint32_t flags)
{
    return (flags & (BODY_STATIONARY | BODY_MOVING | BODY_DISTURBED)) == BODY_STATIONARY;
}

// What a body collides with, as the caller gave it: neither value has been checked.
typedef struct collider {
    uint32_t shape, surface;
} collider;

// The caller's columns, packed. Arrays have room for whole bundles.
typedef struct body_set {
    uint32_t count;
    uint32_t present; // a bit for each field that some chunk gave; the others have their default
    uint32_t row_ids; // ids below this index are known to equal their rows, even beyond `count`
    ARRAY(uint64_t) id;
    ARRAY(uint32_t) input_flags;
    ARRAY(double) position;
    ARRAY(float) field[FIELD_COUNT];
    ARRAY(collider) colliders;
    bool has_colliders; // some chunk gave them; otherwise they are 0
} body_set;

static inline collider collider_of(const body_set *set, size_t row)
{
    return set->has_colliders ? set->colliders.items[row] : (collider){0};
}

static inline bool ids_are_rows(const body_set *set) { return set->count <= set->row_ids; }

// Null where the field has its default.
static inline const float *field_of(const body_set *set, body_field field)
{
    return set->present >> field & 1 ? set->field[field].items : NULL;
}
static inline float field_default(body_field field)
{
    return field == FIELD_MASS || field == FIELD_GRAVITY_SCALE ? 1.0f : 0.0f;
}

// Each does all that those before it do. Snapshots store these numbers.
typedef enum request_kind {
    REQUEST_WAKE,
    REQUEST_FORGET,
    REQUEST_REMOVE
} request_kind;

typedef struct body_request {
    uint64_t id;
    request_kind kind;
} body_request;

// Called for an id that a pair or link names, and that has no row. Gives it one, or gives NONE.
struct keeper;
typedef abut_status find_kept_fn(struct keeper *keeper, uint64_t id, uint32_t *row);

typedef struct bodies {
    const environment *env;
    const struct body_kernels *kernels;
    uint32_t components[FIELD_COUNT];

    // Two sets take turns. A tick's input is compared with the last tick's, whose memory then takes the
    // results.
    body_set sets[2];
    body_set *now;  // this tick's input
    body_set *last; // the input that the arrays below describe: `now`, once the tick has checked it
    body_set *next; // the results: positions and MOTION_FIELDS

    uint32_t given_count;    // the first rows of `now`, which the caller gave; the rest are of kept bodies
    find_kept_fn *find_kept; // null unless the tick has kept bodies, and can still give them rows
    struct keeper *keeper;

    ARRAY(uint32_t) by_id; // an open hash table of rows + 1
    uint32_t id_mask;
    bool table_fits_last, same_rows, has_duplicate_ids;
    ARRAY(uint32_t) last_row; // unless same_rows: each row's in the last tick, or NONE
    ARRAY(body_request) requests;
    uint32_t request_count;

    // These last from tick to tick.
    ARRAY(const uint32_t) flags; // written by this module alone, through writable_flags
    ARRAY(float) frame;
    ARRAY(uint32_t) island; // the row of its island's root, or of a body nearer to that
    // With sleep: the motion record that a body had when it became slow. Its last float is the seconds since.
    ARRAY(float) timer;
    bool has_sleepers, timers_valid;
    struct sleep_log *sleep_log; // null unless the tick asks for ABUT_REPORT_SLEEP
    float gravity[3];

    // These follow from the input.
    ARRAY(float) moved; // motion since the last tick. The turn is a rotation: (sin, cos), or (2 xyz, w)
    ARRAY(float) velocity, acceleration, mass;

    uint32_t fault_count;

    ARRAY(float) turned; // in 2D: the angle that this tick turned a body by
} bodies;

static inline uint32_t *writable_flags(bodies *bodies) { return (uint32_t *)bodies->flags.items; }

static inline const float *frame_of(const bodies *bodies, size_t row)
{
    return bodies->frame.items + row * bodies->env->dimension->motion_floats;
}

static inline const float *mass_record_of(const bodies *bodies, size_t row)
{
    return bodies->mass.items + row * bodies->env->dimension->mass_floats;
}

// A body's row in the last tick, or NONE.
static inline uint32_t last_row_of(const bodies *bodies, uint32_t row)
{
    return bodies->same_rows ? row : bodies->last_row.items[row];
}

void abut_init_bodies(bodies *bodies, const environment *env, const struct body_kernels *kernels);
void abut_release_bodies(bodies *bodies);
// Drops every body, and keeps the memory.
void abut_clear_bodies(bodies *bodies);
// Makes room for `count` rows of the fields in `present`.
abut_status abut_reserve_set(bodies *bodies, body_set *set, uint32_t count, uint32_t present);
// Makes room for `count` rows of everything else.
abut_status abut_reserve_rows(bodies *bodies, uint32_t count, bool with_timers);

// The world position of a body's centre of mass as the tick began.
void abut_centre_of(const bodies *bodies, uint32_t row, double centre[3]);

#endif
