// Passing contacts in. There are three ways, called "doors", and one tick may use all of them: pairs of
// shapes, manifolds in the bodies' frames, and manifolds in world space. A contact is identified by the id
// and the part number of each of its two sides, whichever side is A.
//
// Submit each pair in every tick, or its contact ends. The exception is a pair in which each body is either
// asleep, or static or kinematic and has not moved. Abut "keeps" such a pair if you leave it out, and solves
// it from its stored manifold if its island wakes.
//
// A pair that is submitted more than once counts once. Which copy is used depends on what the copies hold,
// and not on their order. Copies whose shapes cannot meet within the tick may all be reported as used. Copies
// that differ usually mean that a body's shapes lack part numbers; see abut_counters.conflicting_pairs.
#ifndef ABUT_CONTACTS_H
#define ABUT_CONTACTS_H

#include "column.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// A feature id packs, a byte each from the low byte up: index on A, index on B, type on A, type on B. A call
// is refused if an id needs more than 32 bits, except that 64 bits of ones are ABUT_NO_FEATURE too.
enum {
    ABUT_VERTEX = 0,
    ABUT_FACE = 1,
    ABUT_EDGE = 2
};
#define ABUT_NO_FEATURE UINT32_C(0xffffffff)

// The material and collision filter of one side of a pair. Start from abut_default_surface.
// If both sides have the same non-zero group, they always collide when it is positive and never when it is
// negative. Otherwise they collide if each side's category shares a bit with the other's mask.
// A pair's friction is the geometric mean of its two sides'. It takes the larger restitution, the smaller
// restitution threshold and the larger rolling resistance.
typedef struct abut_surface {
    uint64_t category;           // Default 1
    uint64_t mask;               // Default all
    int32_t group;               // Default 0
    uint32_t sensor;             // 1 reports overlap and pushes nothing. Default 0
    float friction;              // 0 to 1000. Default 0.6
    float restitution;           // 0 to 10. Default 0
    float restitution_threshold; // slower impacts do not bounce, 0 to 1e6 m/s. Default 1 m/s
    float rolling_resistance;    // the most torque per unit of normal force, 0 to 1e6 m. Default 0
    float belt[3];               // conveyor velocity in the body's frame, up to 1e6 m/s. Default 0
    uint32_t reserved;           // 0
} abut_surface;

// The two sides of each pair in a batch; all three doors take this. An unknown body, shape or surface makes
// Abut refuse the whole call. A pair with a value that is not finite, or is outside its range, is set aside:
// the tick goes on without it (see abut_read_faults).
typedef struct abut_pairs {
    uint32_t size;
    abut_column body_a, body_b;       // integer: an id, or with ABUT_ROWS a row. Required
    abut_column part_a, part_b;       // integer: which shape or triangle of the body. Default 0
    abut_column shape_a, shape_b;     // integer, an abut_shape. Required by abut_add_pairs only
    abut_column surface_a, surface_b; // integer, an index into `surfaces`. Default 0
    const abut_surface *surfaces;     // null gives every side the default surface
    uint32_t surface_count;
    uint32_t surface_size; // sizeof(abut_surface), which is also the stride
    // If you mix materials yourself, these replace what the two surfaces give. Ranges are as in abut_surface.
    abut_column friction, restitution, restitution_threshold, rolling_resistance;
} abut_pairs;

// Says where each manifold's points are, in the columns that are marked "per point". There are two layouts.
// - Each manifold has a fixed array. Point j of manifold i is at data + i * stride + j * point_stride, and
//   a stride of 0 means max_points packed points.
// - All points are in one list, and `first_point` is given. The same point is then at
//   data + (first_point[i] + j) * stride.
typedef struct abut_point_layout {
    abut_column count;       // integer, 0 to max_points. Default max_points
    abut_column first_point; // integer. Default: each manifold has a fixed array
    uint32_t max_points;     // up to ABUT_MAX_GIVEN_POINTS. Default 2 in 2D, 4 in 3D
    uint32_t point_stride;   // bytes; 0 means packed
} abut_point_layout;

enum {
    ABUT_MAX_GIVEN_POINTS = 256
};

typedef enum abut_manifold_kind {
    ABUT_CIRCLES = 0, // `point` is the centre on A; the one clip point is the centre on B
    ABUT_FACE_A = 1,  // `normal` and `point` are a face of A; the clip points are in B's frame
    ABUT_FACE_B = 2   // `normal` and `point` are a face of B; the clip points are in A's frame
} abut_manifold_kind;

// Manifolds in their bodies' frames and relative to the bodies' origins, like b2Manifold in Box2D 2.4.
// Lengths go up to 1e6 m. A manifold has at most 2 points in 2D and 4 in 3D.
typedef struct abut_local_manifolds {
    uint32_t size;
    abut_point_layout points;
    abut_column kind;               // integer, an abut_manifold_kind. Required
    abut_column normal;             // vector of length 1 within 1%, out of the face. Required for faces
    abut_column point;              // vector. Required
    abut_column radius_a, radius_b; // the skin of each side. Default 0
    abut_column clip_point;         // vector per point. Required
    abut_column feature;            // integer per point. Default ABUT_NO_FEATURE
} abut_local_manifolds;

// World-space manifolds from your own narrow phase. Abut reduces each to at most 2 points in 2D or 4 in 3D.
typedef struct abut_manifolds {
    uint32_t size;
    abut_point_layout points;
    abut_column normal;     // vector of length 1 within 1%. Required
    abut_column position;   // vector per point, midway between the surfaces; accepts ABUT_FROM_A. Required
    abut_column separation; // per point, up to 1e6 m either way. Required
    abut_column feature;    // integer per point. Default ABUT_NO_FEATURE
} abut_manifolds;

// Fills `size` bytes of `surface` with the defaults, in the solver's length unit.
ABUT_API abut_status abut_default_surface(const abut_solver *solver, abut_surface *surface, uint32_t size);

// Each call appends `count` pairs to the tick; their reports keep that order.
ABUT_API abut_status abut_add_pairs(abut_solver *solver, const abut_pairs *pairs, uint32_t count);
ABUT_API abut_status abut_add_local_manifolds(abut_solver *solver, const abut_pairs *pairs,
                                              const abut_local_manifolds *manifolds, uint32_t count);
ABUT_API abut_status abut_add_manifolds(abut_solver *solver, const abut_pairs *pairs,
                                        const abut_manifolds *manifolds, uint32_t count);

// Flags for abut_edits.flags. An edit cannot clear them: a filtered pair stays off, and a sensor a sensor.
enum {
    ABUT_EDIT_OFF = 1 << 0,   // the contact does nothing in this tick, and does not touch
    ABUT_EDIT_SENSOR = 1 << 1 // it reports overlap, and pushes nothing
};

// Changes to contacts, made between abut_collide and abut_prepare, as in a pre-solve callback. A null column
// changes nothing. A and B are the sides that you submitted. An edit lasts until the pair is next submitted,
// except for `word`, which is your own data and lasts until the pair ends. An edit of a composite pair's own
// report is made to each contact that its leaves have in this tick.
typedef struct abut_edits {
    uint32_t size;
    abut_column index; // integer: which reports to edit. Default first, first + 1, ...
    abut_column friction, restitution, restitution_threshold, rolling_resistance; // as in abut_surface
    abut_column surface_velocity; // world vector: B is carried at this, relative to A; adds to belts
    abut_column mass_scale_a, mass_scale_b; // multiply the inverse mass and inertia, 0 to 1000
    abut_column flags;                      // integer, ABUT_EDIT_ flags
    abut_column word;                       // integer of up to 64 bits, the caller's own; 0 in a new pair

    // These seed the warm start, as when a world moves over from another solver. Each is what the contact is
    // expected to give B over this whole tick, like its namesake in abut_reports, and is at most 1e30 in
    // size. They replace what the contact inherited. A report that has no points or pushes nothing ignores
    // them, and so does a composite pair's own report: seed its leaves.
    abut_column point_impulse;    // per point, laid out as in abut_reports; not negative
    abut_column friction_impulse; // vector; its part along the normal is dropped
    abut_column twist_impulse;    // ignored in 2D
    abut_column rolling_impulse;  // axial
    uint32_t point_stride;        // bytes; 0 means packed
    uint32_t reserved;            // 0
} abut_edits;

ABUT_API abut_status abut_edit_contacts(abut_solver *solver, uint32_t first, const abut_edits *edits,
                                        uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
