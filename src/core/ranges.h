// Ranges of input, and tolerances. Lengths and speeds are in metres, and scale with the length unit.
#ifndef ABUT_CORE_RANGES_H
#define ABUT_CORE_RANGES_H

#define MAX_POSITION 1e12
#define MAX_LENGTH 1e6f
#define MAX_SPEED 1e6f
#define MAX_SPIN 1e5f
#define MAX_ANGLE 1e9f
#define MAX_ACCELERATION 1e9f
#define MIN_MASS 1e-12f
#define MAX_MASS 1e18f
#define MIN_GYRATION 1e-6f
#define MAX_GYRATION 1e6f
#define MAX_DAMPING 1e6f
#define MAX_SCALE 1000.0f // of gravity, friction and inverse mass
#define MAX_RESTITUTION 10.0f
#define UNIT_SQUARE_ERROR 0.0201f // of a squared length that is 1 within 1%

#define SLOP 0.005f
#define MARGIN 0.02f
#define IMPACT_SPEED \
    0.5f // a contact that closes faster is an impact, and one that moves faster is not at rest
#define SMALL_SHAPE 0.1f // below this thickness, the thresholds for sweeping and recycling shrink with it
#define SMALL_BODY 0.12f // a spring sinks as far at any size, so bodies narrower than this get a stiffer one
#define SMALL_BODY_HERTZ 1.7f // of the tick's; from 1.8, the push can outgrow the damping in a deep pile
#define TINY_SPEED 1e-12f     // snapped to zero, before it can decay into a slow denormal
#define TINY_IMPULSE 1e-30f

#endif
