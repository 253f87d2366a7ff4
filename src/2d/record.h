// What a 2D contact keeps, in quads that one gather each brings into lanes.
#ifndef ABUT_2D_RECORD_H
#define ABUT_2D_RECORD_H

#include <stddef.h>
#include <stdint.h>

// Vectors have the world's axes. The tangent is a quarter turn to the left of the normal.
typedef struct record2 {
    float normal[2], separation[2];
    float base_a[2], base_b[2]; // the first point, from each centre of mass
    float span[2];              // from the first point to the second
    uint32_t feature[2];
    float impulse[2], friction, rolling; // of the last substep
    float drift[2], turn_a, turn_b;      // since it was clipped: B's base from A's, and each side's turn
    float slack;                         // how far it may drift before it is clipped again
    float closing;                       // the fastest approach when it was clipped
    float extent_a, extent_b;            // from each centre of mass to the farthest point of its shape's core
} record2;

// The tick's impulses. Each class of contact needs more of them than the one before.
typedef struct totals2 {
    float first_impulse, friction;
    float second_impulse;
    float rolling;
} totals2;

#define AT2(field) (offsetof(record2, field) / sizeof(float))
#define TOTAL_AT2(field) (offsetof(totals2, field) / sizeof(float))

enum {
    RECORD2_FLOATS = sizeof(record2) / sizeof(float),
    TOTALS2_FLOATS = sizeof(totals2) / sizeof(float),
    MOTION2_FLOATS = 4, // x, y, angle, 0
    MASS2_FLOATS = 4    // inverse mass along x and y, inverse inertia, share
};

#endif
