// Walks of the finder's trees, apart from the rig, whose names clash with the library's own.
#ifndef ABUT_TESTS_FINDER_TREES_H
#define ABUT_TESTS_FINDER_TREES_H

#include <abut/solver.h>

typedef struct tree_survey {
    uint32_t proxies, nodes, depth;
} tree_survey;

tree_survey survey_trees(const abut_solver *solver);

// The proxies that have this id and position, and that are reached through boxes which all hold this one.
uint32_t count_holders(const abut_solver *solver, uint64_t id, const double position[3],
                       const double lower[3], const double upper[3]);

#endif
