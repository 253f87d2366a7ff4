// The ranges of input that Abut accepts. Lengths and speeds are in metres, and scale with the length unit.
// They are wide enough for any game, and narrow enough that no product of them overflows a float.
#ifndef ABUT_TUNING_LIMITS_H
#define ABUT_TUNING_LIMITS_H

#define MAX_POSITION 1e12         // m; a double still resolves 0.1 mm there
#define MAX_LENGTH 1e6f           // m, of a shape or an offset within a body
#define MIN_CHILD_SCALE 1e-4f     // a factor on a leaf of a compound, through all the compounds around it
#define MAX_CHILD_SCALE 1e4f      // likewise
#define MIN_LEAF_WIDTH 0.9999e-4f // m, of a solid leaf once it is scaled; 0.1 mm passes however it rounds
#define MAX_SPEED 1e6f            // m/s
#define MAX_SPIN 1e5f             // rad/s
#define MAX_ANGLE 1e9f            // rad; its quarter turns still fit 32 bits
#define MAX_ACCELERATION 1e9f     // m/s², or rad/s²
#define MIN_MASS 1e-12f           // kg
#define MAX_MASS 1e18f            // kg
#define MIN_GYRATION 1e-6f        // m, the radius of gyration
#define MAX_GYRATION 1e6f         // m
#define MAX_DAMPING 1e6f          // 1/s
#define MAX_SCALE 1000.0f         // a factor on gravity or inverse mass, or a friction coefficient
#define MAX_RESTITUTION 10.0f     // a ratio of speeds
#define UNIT_SQUARE_ERROR 0.0201f // of a squared length that is 1 within 1%

#endif
