// The bodies of a tick, by row.
#ifndef ABUT_CORE_BODIES_H
#define ABUT_CORE_BODIES_H

#include "abut/bodies.h"
#include "column.h"
#include "memory.h"

#define NONE UINT32_MAX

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

// A body's flags. Its traits are the low bits, which come from the caller.
enum {
    BODY_TYPE = 3, // an abut_body_type; 3 is none of them
    BODY_LOCK_SHIFT = 2,
    BODY_LINEAR_LOCKS = 7 << BODY_LOCK_SHIFT,
    BODY_LOCKS = 63 << BODY_LOCK_SHIFT,
    BODY_INVERSE_MASS = 1 << 8,
    BODY_INVERSE_INERTIA = 1 << 9,
    BODY_HAS_ANGLE = 1 << 10,
    BODY_TRAITS = (1 << 11) - 1,

    BODY_ASLEEP = 1 << 11,
    BODY_MOVED = 1 << 12,  // its pose is not that of the last tick
    BODY_MOVING = 1 << 13, // kinematic, with a velocity
    BODY_PARKED =
        1 << 14,        // asleep or not dynamic as the tick began, and not moved: its pairs may be left out
    BODY_NEW = 1 << 15, // or forgotten: its contacts inherit nothing
    BODY_RETYPED = 1 << 16, // became or stopped being dynamic
    BODY_ALTERED = 1 << 17, // its mass or centre of mass changed
    BODY_WAKES = 1 << 18,
    BODY_MARKED = 1 << 19,   // on an island's root, for the length of one search
    BODY_COPIED = 1 << 20,   // its results are its input
    BODY_TWIN = 1 << 21,     // shares its id
    BODY_TURNING = 1 << 22,  // kinematic, with a spin
    BODY_LOPSIDED = 1 << 23, // free to turn in 3D, with unequal moments of inertia
    BODY_FAULT_SHIFT = 24,   // an abut_fault_cause
    BODY_FAULT = 31 << BODY_FAULT_SHIFT
};

static inline bool is_dynamic(uint32_t flags) { return (flags & (BODY_TYPE | BODY_FAULT)) == ABUT_DYNAMIC; }
static inline bool is_awake(uint32_t flags)
{
    return (flags & (BODY_TYPE | BODY_FAULT | BODY_ASLEEP)) == ABUT_DYNAMIC;
}
// Whether the tick gives it a new pose.
static inline bool is_advanced(uint32_t flags) { return is_awake(flags) || (flags & BODY_MOVING); }
static inline bool is_still(uint32_t flags)
{
    return (flags & (BODY_PARKED | BODY_MOVING | BODY_WAKES)) == BODY_PARKED;
}

// The caller's columns, packed. Arrays have room for whole bundles.
typedef struct body_set {
    uint32_t count;
    uint32_t present;   // a bit for each field that some chunk gave; the others have their default
    uint32_t plain_ids; // so many of the first ids are known to be their rows, even beyond `count`
    ARRAY(uint64_t) id;
    ARRAY(uint32_t) traits;
    ARRAY(double) position;
    ARRAY(float) field[FIELD_COUNT];
} body_set;

static inline bool ids_are_rows(const body_set *set) { return set->count <= set->plain_ids; }

// Null where the field has its default.
static inline const float *field_of(const body_set *set, body_field field)
{
    return set->present >> field & 1 ? set->field[field].items : NULL;
}
static inline float field_default(body_field field)
{
    return field == FIELD_MASS || field == FIELD_GRAVITY_SCALE ? 1.0f : 0.0f;
}
static inline size_t whole_bundles(size_t count) { return (count + 15) & ~(size_t)15; }

// A call to abut_wake or abut_forget.
typedef struct body_request {
    uint64_t id;
    uint64_t flags;
} body_request;

typedef struct bodies {
    body_set sets[2];
    body_set *now;  // being added, or solved
    body_set *last; // the one that the arrays below describe; `now` once the tick has surveyed it
    body_set
        *next; // its MOTION_FIELDS and positions are the results. The survey frees the other set for this
    uint32_t components[FIELD_COUNT];

    ARRAY(uint32_t) by_id; // an open hash table of rows + 1
    uint32_t id_mask;
    bool table_fits_last, same_rows, has_twins;
    ARRAY(uint32_t) last_row; // unless same_rows: each row's in the last tick, or NONE
    ARRAY(body_request) requests;
    uint32_t request_count;

    // These last from tick to tick.
    ARRAY(uint32_t) flags;
    ARRAY(float) frame;
    ARRAY(uint32_t) island; // the row of its island's root, or of a body nearer to that
    ARRAY(float) rest;      // with sleep: seconds at rest, then the motion that it had when they began
    bool has_sleepers, rest_valid;

    // These follow from the input.
    ARRAY(float) moved; // motion since the last tick. The turn is a rotation: (sin, cos), or (2 xyz, w)
    ARRAY(float) speed, acceleration, mass;
    bool records_valid;
    uint32_t fault_count;
    bool stirred;        // whether anything in this tick can move a body or wake one
    ARRAY(float) turned; // in 2D: the angle that this tick turned an advanced body by
} bodies;

// bodies_in.c: makes room for `count` rows of the fields in `present`.
abut_status abut_reserve_set(abut_solver *solver, body_set *set, uint32_t count, uint32_t present);

// ids.c
abut_status abut_seal_bodies(abut_solver *solver);
uint32_t abut_row_of(const bodies *bodies, uint64_t id);
// Reads a column of ids or rows. `guess` (may be null) holds likely rows. Refuses an unknown body.
abut_status abut_read_rows(const abut_solver *solver, const char *name, const abut_column *column,
                           uint32_t first, uint32_t count, const uint32_t *guess, uint32_t *rows);
void abut_match_rows(abut_solver *solver);

// roster.c: makes `now` the last set, moving all that is kept by row and ending the contacts of the removed.
abut_status abut_reserve_rows(abut_solver *solver, uint32_t count, bool with_rest);
abut_status abut_commit_bodies(abut_solver *solver);

// survey.c
void abut_survey_bodies(abut_solver *solver);

// bodies_out.c
void abut_copy_unmoved_bodies(abut_solver *solver);
// Makes a body's result its pose as it came in, at rest.
void abut_halt_result(abut_solver *solver, uint32_t row);

#endif
