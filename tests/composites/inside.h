// The library's own calls on leaves, which the tick uses and no public call shows.
#ifndef ABUT_TESTS_INSIDE_H
#define ABUT_TESTS_INSIDE_H

#include <abut/abut.h>
#include <stdbool.h>

typedef struct near_pair {
    uint32_t leaf[2];
    float gap;
    uint32_t rest;
} near_pair;

// Of B, in A's frame.
typedef struct float_pose {
    float position[3], rotation[4];
} float_pose;

typedef struct search_request {
    abut_shape a, b;
    float_pose at;
    float sweep[3], turn[3], margin;
    const near_pair *candidates; // null, or what was found at `then`
    uint32_t candidate_count;
    float_pose then;
} search_request;

// False if the build or the CPU lacks the back end.
bool has_backend(abut_backend backend);
uint32_t search_leaves(const abut_solver *solver, abut_backend backend, const search_request *request,
                       near_pair *found, uint32_t capacity);

abut_status hold_leaf(abut_solver *solver, abut_shape whole, uint32_t leaf, uint32_t *entry,
                      uint32_t *surface);
void let_go(abut_solver *solver, uint32_t entry);
uint32_t entry_of_handle(abut_shape handle);
uint32_t digest_of_entry(const abut_solver *solver, uint32_t entry);
// Whether two entries hold the same geometry, bit for bit.
bool same_geometry(const abut_solver *solver, uint32_t first, uint32_t second);
uint32_t count_composites(const abut_solver *solver);

#endif
