// Casts and distances between convex leaves, one pair a lane.
#ifndef ABUT_QUERIES_PAIRS_H
#define ABUT_QUERIES_PAIRS_H

#include "leaf_tests.h"

typedef struct wide_answer {
    wide_mask struck, inside; // a lane that is inside has no points and no normal
    wide_mask behind[2];      // the normal is on the back of that side's triangle
    wide value;
    wide_vec3 point[2], normal;
} wide_answer;

typedef struct pair_bundle {
    wide_leaves side[2];
    wide_mask lanes, two_sided[2];
    wide_vec3 path;
    wide margin;
    wide limit; // a greater value is of no use. It never changes a lesser one
    wide_answer found;
    float length_unit;
} pair_bundle;

pair_task KERNEL(abut_cast_pairs), KERNEL(abut_measure_pairs);

#endif
