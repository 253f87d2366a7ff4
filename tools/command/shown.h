// What a replay page shows: a scene as it runs, or a recording as it plays. The page numbers bodies and
// joints from 0, whatever their ids. Each source has this struct as its first member.
#ifndef ABUT_TOOLS_SHOWN_H
#define ABUT_TOOLS_SHOWN_H

#include "world/world.h"

#include <stdio.h>

typedef struct shown_body {
    world_body state;
    uint64_t id;
    bool dynamic; // in any tick
    abut_mass mass;
    const double *start; // the position that it first had
} shown_body;

typedef struct shown shown;
struct shown {
    uint32_t dimension, body_count, ticks;
    float length_unit;

    // Of the latest tick. The source sets them.
    const abut_solver *solver;
    uint32_t tick;
    float dt, gravity[3];
    bool sleep; // is on, and the tick asked for ABUT_REPORT_SLEEP

    shown_body (*body)(const shown *source, uint32_t number);
    uint32_t (*body_number)(const shown *source, uint64_t id);
    uint32_t (*joint_number)(const shown *source, uint64_t id);
    // As world_read_contacts, but with the numbers of the bodies.
    abut_status (*contacts)(shown *source, const world_contact **contacts, uint32_t *count);
    // Writes what does not change: the JSON members "bodies", "shapes" and "joints".
    void (*write_outline)(const shown *source, FILE *out);
};

#endif
