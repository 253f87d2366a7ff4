// Contacts in, through three doors that mix freely in one tick: shape pairs, local manifolds and world
// manifolds. A contact is keyed by both ids and both part numbers, in either order.
//
// A pair that is absent from a tick ends, unless each side was asleep, or is static or kinematic and has
// not moved. Then it is kept, and solved from its stored manifold if its island wakes.
// Duplicates count once, and their contents pick the winner.
#ifndef ABUT_CONTACTS_H
#define ABUT_CONTACTS_H

#include "column.h"
#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// A feature id packs, a byte each from the low byte up: index on A, index on B, type on A, type on B.
enum {
    ABUT_VERTEX = 0,
    ABUT_FACE = 1,
    ABUT_EDGE = 2
};
#define ABUT_NO_FEATURE UINT32_C(0xffffffff)

// The material and filter of one side. Start from abut_default_surface.
// An equal non-zero group decides (positive collides, negative never). Otherwise each side's category
// must share a bit with the other's mask.
typedef struct abut_surface {
    uint64_t category;           // Default 1
    uint64_t mask;               // Default all
    int32_t group;               // Default 0
    uint32_t sensor;             // 1 reports overlap and pushes nothing. Default 0
    float friction;              // 0 to 1000; a pair takes sqrt(a b). Default 0.6
    float restitution;           // 0 to 10; a pair takes the larger. Default 0
    float restitution_threshold; // slower impacts do not bounce, 0 to 1e6 m/s; the smaller. Default 1 m/s
    float rolling_resistance;    // torque over normal force, 0 to 1e6 m; the larger. Default 0
    float belt[3];               // the surface's velocity in its body's frame, up to 1e6 m/s. Default 0
    uint32_t reserved;           // 0
} abut_surface;

// Who meets whom, at any door. An unknown body, shape or surface refuses the whole call. A pair with a
// value that is not finite, or outside its range, is set aside (see abut_read_faults).
typedef struct abut_pairs {
    uint32_t size;
    abut_column body_a, body_b;       // integer: an id, or with ABUT_ROWS a row. Required
    abut_column part_a, part_b;       // integer: which shape or triangle of the body. Default 0
    abut_column shape_a, shape_b;     // integer, an abut_shape. Required by abut_add_pairs only
    abut_column surface_a, surface_b; // integer, an index into `surfaces`. Default 0
    const abut_surface *surfaces;     // null gives every side the default surface
    uint32_t surface_count;
    uint32_t surface_size; // sizeof(abut_surface), which is also the stride
    // Ready-mixed values, which replace what the two surfaces give. Their ranges are a surface's.
    abut_column friction, restitution, restitution_threshold, rolling_resistance;
} abut_pairs;

// Where the points of each manifold are, in the columns that hold one element a point.
// Point j of manifold i is at data + i stride + j point_stride; a stride of 0 means max_points packed
// points. With first_point the points form one list, and it is at data + (first_point[i] + j) stride.
typedef struct abut_point_layout {
    abut_column count;       // integer, 0 to max_points. Default max_points
    abut_column first_point; // integer. Default: not one list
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

// Manifolds in their bodies' frames, relative to the origins, as Box2D 2.4 keeps them. Lengths go up to
// 1e6 m. At most 2 points in 2D and 4 in 3D.
typedef struct abut_local_manifolds {
    uint32_t size;
    abut_point_layout points;
    abut_column kind;               // integer, an abut_manifold_kind. Required
    abut_column normal;             // vector of length 1 within 1%, out of the face. Faces need it
    abut_column point;              // vector. Required
    abut_column radius_a, radius_b; // the skin of each side. Default 0
    abut_column clip_point;         // vector, one a point. Required
    abut_column feature;            // integer, one a point. Default ABUT_NO_FEATURE
} abut_local_manifolds;

// Manifolds from the caller's narrow phase. More than 2 points in 2D, or 4 in 3D, are reduced.
typedef struct abut_manifolds {
    uint32_t size;
    abut_point_layout points;
    abut_column normal;     // vector of length 1 within 1%. Required
    abut_column position;   // vector, one a point, midway between the surfaces; takes ABUT_FROM_A. Required
    abut_column separation; // one a point, up to 1e6 m either way. Required
    abut_column feature;    // integer, one a point. Default ABUT_NO_FEATURE
} abut_manifolds;

// Fills `size` bytes of `surface` with the defaults, in the solver's length unit.
ABUT_API abut_status abut_default_surface(const abut_solver *solver, abut_surface *surface, uint32_t size);

// Each call appends `count` pairs to the tick; their reports keep that order.
ABUT_API abut_status abut_add_pairs(abut_solver *solver, const abut_pairs *pairs, uint32_t count);
ABUT_API abut_status abut_add_local_manifolds(abut_solver *solver, const abut_pairs *pairs,
                                              const abut_local_manifolds *manifolds, uint32_t count);
ABUT_API abut_status abut_add_manifolds(abut_solver *solver, const abut_pairs *pairs,
                                        const abut_manifolds *manifolds, uint32_t count);

// Flags for abut_edits.flags. They only add: 0 leaves a filtered pair off, and a sensor a sensor.
enum {
    ABUT_EDIT_OFF = 1 << 0,   // the contact does nothing in this tick, and does not touch
    ABUT_EDIT_SENSOR = 1 << 1 // it reports overlap, and pushes nothing
};

// Changes to contacts, between abut_collide and abut_prepare. A null column changes nothing. Sides are as
// submitted. An edit lasts until the pair is next submitted; `word` lasts until the pair ends.
typedef struct abut_edits {
    uint32_t size;
    abut_column index; // integer: which reports to edit. Default first, first + 1, ...
    abut_column friction, restitution, restitution_threshold, rolling_resistance; // as in abut_surface
    abut_column surface_velocity; // world vector: B is carried at this, relative to A; adds to belts
    abut_column mass_scale_a, mass_scale_b; // multiply the inverse mass and inertia, 0 to 1000
    abut_column flags;                      // integer, ABUT_EDIT_ flags
    abut_column word;                       // integer of up to 64 bits, the caller's own; 0 in a new pair
} abut_edits;

ABUT_API abut_status abut_edit_contacts(abut_solver *solver, uint32_t first, const abut_edits *edits,
                                        uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
