// A course is a scene, and the ticks of it that are timed.
#ifndef ABUT_BENCH_COURSE_H
#define ABUT_BENCH_COURSE_H

#include "world/scene.h"

typedef enum family {
    PYRAMID,
    FIELD,
    TRAY,
    TUMBLER,
    RAIN,
    SMALL,      // one pyramid of base 10
    WIDE_FIELD, // ten times the field
    MILLION,    // a field of a million manifolds
    LOGS,
    FINE_LOGS,
    ROCKS,
    MIXER,
    SHARDS,
    LEVEL,
    NET,
    RAGDOLLS,
    FAMILY_COUNT
} family;

// Sets of families, a bit each.
enum {
    RESTING_FAMILIES = 1 << PYRAMID | 1 << FIELD | 1 << TRAY | 1 << SMALL,
    CHURNING_FAMILIES = 1 << TUMBLER | 1 << RAIN,
    RACED_FAMILIES = RESTING_FAMILIES | CHURNING_FAMILIES, // run on every back end and peer
    // Meshes, compounds and large hulls. Each has one dimension, and races one back end against the main
    // peer.
    GEOMETRY_FAMILIES = 1 << LOGS | 1 << FINE_LOGS | 1 << ROCKS | 1 << MIXER | 1 << SHARDS,
    JOINTED_FAMILIES = 1 << NET | 1 << RAGDOLLS,
    // Joints are raced in the same way, and so is the level, with sleep, spawning and removal.
    DUELLED_FAMILIES = GEOMETRY_FAMILIES | 1 << LEVEL | JOINTED_FAMILIES,
    MOVING_FAMILIES = CHURNING_FAMILIES | DUELLED_FAMILIES,
    LARGE_STACKS = 1 << PYRAMID | 1 << FIELD
};

enum {
    MOST_COURSES = 2 * FAMILY_COUNT,
    MOST_REPETITIONS = 15
};

// A contender settles, and then each repetition runs the next stretch of the scene: one tick to fill the
// caches, the timed ticks, and one tick to count the contacts.
typedef struct schedule {
    uint32_t settle, repetitions, timed;
} schedule;

typedef struct course {
    char name[16];
    family family;
    uint32_t dimension;
    uint32_t size;    // for the family's constructor
    uint32_t lead_in; // ticks that Abut runs to make the state that every contender starts from
    schedule ticks;
} course;

// Gives how many it wrote. All of 2D come first. A quick course is smaller and shorter, and only shows that
// the benchmark works.
uint32_t list_courses(bool quick, course courses[MOST_COURSES]);

const char *family_name(family kind);
bool family_has_dimension(family kind, uint32_t dimension);
static inline bool family_in(family kind, uint32_t set) { return set >> kind & 1; }

// The scene after its lead-in, with every dynamic body's mass set.
scene course_scene(const course *track);

// Whether a body whose origin is here has gone through the ground or a wall. False outside GEOMETRY_FAMILIES.
bool course_has_lost(const course *track, const double position[3]);

#endif
