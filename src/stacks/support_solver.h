// Solves one body a lane against all its supports at once.
#ifndef ABUT_STACKS_SUPPORT_SOLVER_H
#define ABUT_STACKS_SUPPORT_SOLVER_H

#include "tiers.h"

typedef struct support_problem {
    uint32_t lanes;
    uint32_t fresh;      // these start from no impulses, so that an impact leaves no stress behind
    const wide *inertia; // the triangle of the matrix that the body is solved with
    const wide *weight;  // that as one mass
    const wide *error;   // the body's velocity less its goal
} support_problem;

// Leaves the impulses in each support's `next`, and gives what the body misses its goal by.
void KERNEL(abut_solve_supports)(const pack_run *run, const tier_bodies *tier, const support_problem *problem,
                                 wide *miss);

#endif
