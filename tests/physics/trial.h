// Runs many variants of a scene, holds each to what physics gives, and prints the worst error of them all.
#ifndef ABUT_TESTS_PHYSICS_TRIAL_H
#define ABUT_TESTS_PHYSICS_TRIAL_H

#include "../tools/check.h"

#include <math.h>

#define GRAVITY 10.0 // m/s², and the ticks a second, of scene_make
#define TICK_RATE 60.0
#define DEGREE 0.017453292519943295

// One variant. Even ones are 2D and odd ones 3D, and each draws its parameters from a seed of its own: its
// number, plus the offset in the environment variable ABUT_SEED.
typedef struct trial {
    uint32_t variant;
    uint64_t seed;
    scene stage;
    world *run;
    uint32_t swept, recycled, overflowed; // contacts that took these paths, over all ticks
} trial;

typedef struct gauge {
    const char *what; // with its unit
    double limit;
    uint32_t excused; // variants that may pass the limit, where docs/accuracy.md gives a rate of failure
    double worst[2];  // in 2D and 3D
    uint32_t failed[2], last_failed;
    uint32_t worst_variant, count;
} gauge;

trial begin_trial(uint32_t variant);
// Frees the trial's world and scene, and begins the next variant.
void next_trial(trial *trial);

#define FOR_EACH_TRIAL(name, count) \
    for (trial name = begin_trial(0); (name).variant < (count); next_trial(&(name)))

// Runs some ticks, with impulses and events. The scene is fixed from the first call on.
void advance(trial *trial, double ticks);
world_body body_of(const trial *trial, uint32_t id);
// The latest tick's normal impulse on a body, over all its contacts.
double impulse_on(const trial *trial, uint32_t id);
double deepest_overlap(const trial *trial);
double fastest_speed(const trial *trial);
// Kinetic energy in joules, with that of the spin.
double energy_of(const trial *trial, uint32_t id);
void angular_momentum_of(const trial *trial, uint32_t id, double momentum[3]);

// C leaves the order of a call's arguments open, so draw one number a statement.
float between(trial *trial, double low, double high);
float pick(trial *trial, const double *values, uint32_t count);
#define PICK(trial, ...) \
    pick(trial, (const double[]){__VA_ARGS__}, ARRAY_LENGTH(((const double[]){__VA_ARGS__})))
#define PICK_WHOLE(trial, ...) ((uint32_t)PICK(trial, __VA_ARGS__))

void measure(gauge *gauge, const trial *trial, double error);
// Prints the worst errors, and fails if more variants passed the limit than are excused.
void check_gauge(const gauge *gauge);

static inline bool is_solid(const trial *trial) { return trial->stage.dimension == 3; }

static inline double distance_to(const float vector[3], double x, double y, double z)
{
    return hypot(hypot(vector[0] - x, vector[1] - y), vector[2] - z);
}

static inline double size_of(const float vector[3]) { return distance_to(vector, 0, 0, 0); }

static inline void set_vector(float vector[3], double x, double y, double z)
{
    vector[0] = (float)x;
    vector[1] = (float)y;
    vector[2] = (float)z;
}

#endif
