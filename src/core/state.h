// The solver.
#ifndef ABUT_CORE_STATE_H
#define ABUT_CORE_STATE_H

#include "bodies.h"
#include "collide.h"
#include "contacts.h"
#include "error.h"
#include "events.h"
#include "ranges.h"
#include "scans.h"
#include "sort.h"
#include "tasks.h"
#include "vector.h"

// Where the tick is. A step that runs out of memory leaves this as it was, and can be repeated.
typedef enum stage {
    STAGE_IDLE,
    STAGE_BODIES,
    STAGE_PAIRS,
    STAGE_SURVEYED,
    STAGE_LOOKED_UP,
    STAGE_CLIPPED,
    STAGE_COLLIDED,
    STAGE_VELOCITIES, // from here to BOUNCE, named for the call that is due
    STAGE_PUSH,
    STAGE_POSITIONS,
    STAGE_RELAX,
    STAGE_BOUNCE,
    STAGE_FINISH,
    STAGE_ADVANCED,
    STAGE_RESTED,
    STAGE_DONE
} stage;

// A soft contact: a spring and damper, as an implicit step sees them.
typedef struct softness {
    float stiffness; // hw (2 zeta + hw)
    float bias_rate; // 1/s
} softness;

// The tick's settings in the forms that kernels use, in world units.
typedef struct step {
    float h, inverse_h;
    float horizon; // a contact can act this far ahead: the tick, and the substep that the last relax foresees
    softness soft[3];   // between dynamic bodies, against scenery, and between small dynamic bodies
    float small_square; // bodies are small if the squared distance between their centres is less
    float slop, margin, impact_speed, push_speed;
    float fall; // how far gravity can close a gap within the horizon
} step;

typedef struct shape_entry {
    shape *shape;    // null if free
    uint32_t handle; // if free: its count of uses, under another entry's index
    uint32_t digest; // with the shape's kind in its low bits; or the next free entry + 1
} shape_entry;

typedef struct shapes {
    ARRAY(shape_entry) entries;
    uint32_t count, first_free;
} shapes;

// Calls that take a const solver can fail on several threads at once.
typedef struct message {
    atomic_bool busy;
    char text[256];
} message;

struct abut_solver {
    const dimension *dimension;
    const kernels *kernels;
    abut_options options;
    uint64_t bytes, peak_bytes;
    message *message, message_storage;

    stage stage;
    uint32_t substep;
    bool deltas_set; // by the caller, since the separations were computed
    abut_tick tick;
    step step;
    float last_gravity[3];

    shapes shapes;
    bodies bodies;
    pairs pairs;
    contacts contacts;
    kicks kicks;
    schedule schedule;
    outcomes outcomes;
    events events;
    // For the length of one step. From prepare to finish, it is the leader's workspace.
    ARRAY(uint32_t) scratch;

    worker *workers;
    abut_work *work; // while helpers may be running
    double seconds[TIMER_COUNT];
};

static inline bool is_paused(const abut_solver *solver) { return solver->tick.dt == 0; }
static inline bool wants(const abut_solver *solver, uint32_t reports)
{
    return solver->tick.reports & reports;
}

static inline float *record_of(const abut_solver *solver, uint32_t slot)
{
    return solver->contacts.record.items + (size_t)slot * solver->dimension->record_floats;
}

static inline contact_key key_of(const abut_solver *solver, uint32_t slot)
{
    const uint32_t *row = solver->contacts.head.items[slot].row,
                   *part = solver->contacts.link.items[slot].part;
    const uint64_t *id = solver->bodies.last->id.items;
    return (contact_key){{id[row[0]], id[row[1]]}, {part[0], part[1]}};
}

// Of a solved contact: side A's, unless that is scenery.
static inline uint32_t dynamic_row(const abut_solver *solver, uint32_t slot)
{
    const uint32_t *row = solver->contacts.head.items[slot].row;
    return row[!is_dynamic(solver->bodies.flags.items[row[0]])];
}

// A handle is an entry's index, under a count of its uses that is never 0.
enum {
    SHAPE_KIND = 7,
    SHAPE_INDEX_BITS = 24,
    SHAPE_INDEX = (1 << SHAPE_INDEX_BITS) - 1
};

static inline const shape_entry *entry_of(const abut_solver *solver, abut_shape handle)
{
    return &solver->shapes.entries.items[handle & SHAPE_INDEX];
}

// `side` is as submitted.
static inline const shape *shape_of(const abut_solver *solver, const contact_head *head, uint32_t side)
{
    return entry_of(solver, solver->pairs.shape[side].items[head->pair])->shape;
}

static inline bool is_shape(const abut_solver *solver, abut_shape handle)
{
    return (handle & SHAPE_INDEX) < solver->shapes.count && entry_of(solver, handle)->handle == handle;
}

// Spreads every bit of a value over the high half.
static inline uint64_t mix_bits(uint64_t value)
{
    value *= 0x9e3779b97f4a7c15U;
    return (value ^ value >> 32) * 0xd6e8feb86659fd93U;
}

// digest.c: of a multiple of 4 bytes. `seed` chains one digest to the next.
uint64_t abut_digest(uint64_t seed, const void *data, size_t bytes);

// settings.c: checks and copies a tick's settings; null means the defaults.
abut_status abut_take_tick(const abut_solver *solver, const abut_tick *given, abut_tick *tick);
step abut_make_step(const abut_solver *solver, const abut_tick *tick);

// order.c: refuses a null solver, or a call outside these stages.
abut_status abut_check_stage(const abut_solver *solver, const char *call, stage first, stage last);
abut_status abut_check_range(const abut_solver *solver, const char *things, uint32_t first, uint32_t count,
                             uint32_t have);

// counters.c: with ABUT_REPORT_TIMES, the time now; and adds the time since `start` to `seconds`, giving the
// time now.
double abut_clock(const abut_solver *solver);
double abut_lap(const abut_solver *solver, double start, double *seconds);

// tick.c: drops what was derived from the last tick.
void abut_reset_caches(abut_solver *solver);
// Drops all bodies and contacts; the contacts' table must then be rebuilt.
void abut_drop_world(abut_solver *solver);

// shape.c
void abut_release_shapes(abut_solver *solver);

// rotation.c: rotations as (cos, sin) or x, y, z, w, whatever the column's format. A null one is no turn.
void abut_read_rotations(const dimension *dimension, const abut_column *column, span span, float *to);
// A 2D rotation is followed by its angle, which is used unless it is NaN.
void abut_write_rotations(const dimension *dimension, const abut_output *output, span span,
                          const float *from);
// False if its length is not 1 within 1%.
bool abut_normalise(float *values, uint32_t count);
void abut_rotate(const dimension *dimension, const float *rotation, const float vector[3], float turned[3]);

#endif
