// What a 3D contact keeps, in quads that one gather each brings into lanes.
#ifndef ABUT_3D_RECORD_H
#define ABUT_3D_RECORD_H

#include <stddef.h>
#include <stdint.h>

typedef struct record_point3 {
    float offset[3]; // from the first point
    uint32_t feature;
} record_point3;

// Vectors have the world's axes. A contact without points keeps the gap of gap.h instead: its normal in
// `drift`, its arms in the bases and its reaches in the extents.
typedef struct record3 {
    float normal[3];
    uint32_t first_feature;
    float separation[4];
    float base_a[3], extent_a; // the first point from each centre of mass; the farthest point of that core
    float base_b[3], extent_b;
    record_point3 others[3];
    float drift[3]; // since it was clipped: B's base from A's, and each side's turn
    float slack;    // how far it may drift before it is clipped again
    float turn_a[3];
    float closing; // the fastest approach when it was clipped
    float turn_b[3], unused;
    float impulse[4]; // from here on, of the last substep
    float friction[3], twist;
    float rolling[3], zero;
} record3;

// The tick's impulses, and where its friction acted. Each class of contact needs more of them than the one
// before.
typedef struct totals3 {
    float first_impulse, friction[3], friction_gap;
    float other_impulses[3], twist, friction_offset[3];
    float rolling[3];
} totals3;

#define AT3(field) (offsetof(record3, field) / sizeof(float))
#define TOTAL_AT3(field) (offsetof(totals3, field) / sizeof(float))

enum {
    RECORD3_FLOATS = sizeof(record3) / sizeof(float),
    TOTALS3_FLOATS = sizeof(totals3) / sizeof(float),
    MOTION3_FLOATS = 8, // a vector, 0, an axial vector, 0
    // Inverse mass along each axis, share; inverse inertia xx, yy, zz, xy, xz, yz; MASS3_ON_AXLE, 0.
    MASS3_FLOATS = 12
};

#endif
