// All that a tick reports, read into plain structs.
#ifndef ABUT_TESTS_API_READINGS_H
#define ABUT_TESTS_API_READINGS_H

#include "rig.h"

typedef struct report_point {
    double position[3];
    float anchor[2][3];
    float separation, speed, impulse, last_impulse;
    uint32_t feature, matched;
} report_point;

// It has no padding, so equal reports have equal bytes.
typedef struct report {
    uint64_t id[2], word;
    uint32_t part[2], flags, colour, point_count;
    float friction, restitution, restitution_threshold, rolling_resistance;
    float normal[3], separation;
    float normal_impulse, friction_impulse[3], twist_impulse, rolling_impulse[3];
    float last_friction_impulse[3], friction_anchor[2][3];
    double friction_point[3];
    report_point points[ABUT3_MAX_POINTS];
    uint32_t row[2];
} report;

// Columns for every field of an array of reports; those that need a finished tick only `with_impulses`.
abut_reports report_columns(const rig *r, report *reports, bool with_impulses);

abut_counters rig_counters(const rig *r);

// Of a finished tick's reports, events and body contacts, whatever the order and orientation of its input.
uint64_t rig_hash_readings(const rig *r);
// Of the events alone, on top of `hash`.
uint64_t rig_hash_events(const rig *r, uint64_t hash);

// The caller frees it. Null if the solver refuses.
uint8_t *rig_save(const rig *r, size_t *bytes);

#endif
