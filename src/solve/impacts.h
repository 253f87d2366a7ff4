// What a bundle holds for restitution (restitution.h), and for undoing the push of a deep overlap
// (overlap.h).
#ifndef ABUT_SOLVE_IMPACTS_H
#define ABUT_SOLVE_IMPACTS_H

#include "rows.h"

typedef struct bounce_point {
    wide energy;   // e² (v² - 2 a s_start): the squared speed to leave the surface with
    wide eligible; // 1 where the point came in fast enough
    wide leeway;   // how fast a point that was leaving may be sent back
    wide impulse;
    wide unpushed; // its impulse before this substep's push
} bounce_point;

// The points come last, so that a bundle of fewer takes less room.
typedef struct wide_bounce {
    wide deep;    // 1 where the overlap is deep
    wide coupled; // 1 where the contact takes part in the bounce pass
    wide pull;    // the acceleration along the normal
    wide elastic; // 1 where friction could make the bounce gain energy
    wide slip[2]; // along the tangents, as the tick began; 2D has one
    bounce_point point[MAX_POINTS];
} wide_bounce;

#define BOUNCE_FLOATS(points) \
    ((offsetof(wide_bounce, point) + (points) * sizeof(bounce_point)) / sizeof(wide))

#endif
