// All that the core knows of 2D and 3D: the sizes of their records, and their kernels.
#ifndef ABUT_CORE_DIMENSION_H
#define ABUT_CORE_DIMENSION_H

#include "shape.h"

#include <stdbool.h>

enum {
    MAX_LANES = 16,
    MAX_POINTS = 4,
    MAX_MOTION_FLOATS = 8,
    LEAST_RECORD_FLOATS = 24, // 2D's
    MAX_RECORD_FLOATS = 52,   // 3D's
    MAX_OUTCOME_FLOATS = 15,
    BACKEND_COUNT = ABUT_BACKEND_AVX512 + 1
};

// The separation of a point that a manifold does not have.
#define NO_POINT 1e15f

// The same feature id with A and B swapped.
static inline uint32_t flipped_feature(uint32_t feature)
{
    return (feature & 0x00ff00ffU) << 8 | (feature >> 8 & 0x00ff00ffU);
}

struct bundle_run;
struct pair_lanes;
struct scans;
struct tally;
struct worker;
struct workspace;

// Which kernel a contact takes.
typedef enum contact_class {
    CLASS_POINT,
    CLASS_PATCH,
    CLASS_RARE, // restitution, impacts, rolling resistance, belts, mass scales, linear locks
    CLASS_COUNT
} contact_class;

// A bundle is kept in pieces, each in an array of its own, so that a pass streams only what it reads.
typedef enum piece {
    PIECE_FRONT, // all that the biased pass needs
    PIECE_BACK,
    PIECE_RARE,
    PIECE_COUNT
} piece;

// What a solver pass does to each bundle.
typedef enum pass {
    PASS_PREPARE,    // builds the rows, and applies the first warm start
    PASS_WARM_START, // applies the impulses afresh
    PASS_SEPARATE,   // brings the separations up to date with the deltas
    PASS_PUSH,
    PASS_EASE, // takes the push back where the overlap is deep
    PASS_RELAX,
    PASS_BOUNCE,
    PASS_STORE,
    PASS_COUNT
} pass;

// Checks rows, and fills their records. `shift` is each origin's motion since the last tick, or NaN where
// the position is out of range. Each verdict has a body's traits, fault, MOVED and MOVING.
typedef void survey_kernel(abut_solver *solver, uint32_t first, uint32_t count, const float *shift,
                           uint32_t *verdict);
// Carries over those of the listed contacts that can be, and lists the others in `due`. Gives how many.
typedef uint32_t refresh_kernel(abut_solver *solver, struct tally *tally, const uint32_t *slots,
                                uint32_t count, uint32_t *due);
// Makes and matches manifolds. Gives the lanes that it left for the sweep. `next` is only prefetched.
typedef uint32_t collide_kernel(abut_solver *solver, struct worker *worker, const struct pair_lanes *lanes,
                                const struct pair_lanes *next);
typedef void sweep_kernel(abut_solver *solver, struct worker *worker, const struct pair_lanes *lanes);
// Refreshes or clips every contact in a run of slots.
typedef void collide_slots_kernel(abut_solver *solver, struct worker *worker, uint32_t begin, uint32_t end);
// From the leader: sweeps the listed contacts.
typedef void sweep_slots_kernel(abut_solver *solver, const uint32_t *slots, uint32_t count);
// Writes the geometry of a record for each lane, outside any tick.
typedef void place_kernel(const struct pair_lanes *lanes, const float *frames, float margin, float slop,
                          float *records);
typedef void pass_kernel(const struct bundle_run *run);
// Works on floats `first` to first + count of the motion records, whatever they mean.
typedef void substep_kernel(const struct workspace *space, size_t first, size_t count, float h,
                            uint32_t substep);
// Turns the deltas and velocities of some places into the results of their rows.
typedef void advance_kernel(abut_solver *solver, const struct workspace *space, const uint32_t *rows,
                            uint32_t first, uint32_t count);

// One dimension on one back end.
typedef struct kernels {
    uint32_t lanes;
    uint32_t lane_floats[CLASS_COUNT][PIECE_COUNT]; // of a bundle, over its lanes
    survey_kernel *survey;
    const struct scans *scans;
    refresh_kernel *recycle, *wait; // for contacts with points, and without
    collide_kernel *collide;
    sweep_kernel *sweep;
    collide_slots_kernel *collide_slots;
    sweep_slots_kernel *sweep_slots;
    place_kernel *place;
    pass_kernel *pass[PASS_COUNT];
    substep_kernel *integrate_velocities, *integrate_positions;
    advance_kernel *advance;
} kernels;

// What a manifold does to B in some span of time. 2D is the plane z = 0, here and in manifold_view.
typedef struct impulses {
    float normal[MAX_POINTS];
    float friction[3], twist, rolling[3];
} impulses;

// A contact's record and outcome, unpacked.
typedef struct manifold_view {
    uint32_t count;
    float normal[3];
    float base[2][3];            // the first point, from each centre of mass
    float offset[MAX_POINTS][3]; // from the first point
    float separation[MAX_POINTS];
    uint32_t feature[MAX_POINTS];
    impulses last, total;
    float friction_offset[3]; // from the first point
    float friction_gap;       // friction acts on each surface, this far from the midpoint
} manifold_view;

// A motion record is a vector in its first half and an axial value in its second, padded with zeros.
// A frame record is the same size: a unit rotation, then the centre of mass from the origin.
// A mass record starts with the inverse mass along each axis, and has MASS_SHARE at that place.
// A contact's record starts with its normal. Its outcome is the tick's impulses.
enum {
    MASS_SHARE = 3 // the part of a body that a place stands for: 1, less for a hub's copy, 0 for scenery
};

typedef struct dimension {
    uint32_t axes, turn_axes, max_points;
    uint32_t rotation_floats, inertia_floats, motion_floats, mass_floats;
    uint32_t record_floats;
    uint32_t outcome_floats[CLASS_COUNT]; // that each class fills; the last are the rolling impulse
    uint32_t base_at[2], separation_at, closing_at, slack_at, impulses_at, impulse_floats; // in a record
    bool solves_impacts_apart; // whether a fast landing on several points needs the rare kernel
    const kernels *kernels[BACKEND_COUNT];
    // `outcome` may be null; `view` comes zeroed.
    void (*unpack)(const float *record, const float *outcome, manifold_view *view);
    void (*unpack_inertia)(const float *mass_record, float *inverse_inertia);
    shape_mass (*shape_mass)(const shape *shape);
    void (*shape_bounds)(const shape *shape, const float *rotation, float *lower, float *upper);
} dimension;

// A dimension's table of kernels, with null for the back ends that were not compiled.
#ifdef ABUT_HAS_SIMD4
#define SIMD4_KERNELS(name) &name##_simd4
#else
#define SIMD4_KERNELS(name) NULL
#endif
#ifdef ABUT_HAS_AVX2
#define AVX2_KERNELS(name) &name##_avx2
#else
#define AVX2_KERNELS(name) NULL
#endif
#ifdef ABUT_HAS_AVX512
#define AVX512_KERNELS(name) &name##_avx512
#else
#define AVX512_KERNELS(name) NULL
#endif
#define BUILT_KERNELS(name)                                                                 \
    {                                                                                       \
        NULL, &name##_scalar, SIMD4_KERNELS(name), AVX2_KERNELS(name), AVX512_KERNELS(name) \
    }

abut_status abut_create(const dimension *dimension, const abut_options *given, abut_solver **made);

#endif
