// What every module may use: the dimension, the length unit, the caller's allocator, and the error message.
#ifndef ABUT_BASE_ENVIRONMENT_H
#define ABUT_BASE_ENVIRONMENT_H

#include "abut/solver.h"
#include "assert.h"
#include "atomics.h"
#include "dimension.h"

typedef struct allocator {
    abut_allocate_fn allocate;
    abut_release_fn release;
    void *user;
    uint64_t bytes, peak_bytes; // held from it
} allocator;

// Calls that take a const solver can fail on several threads at once.
typedef struct message {
    atomic_bool busy;
    char text[256];
} message;

typedef struct environment {
    const dimension *dimension;
    float length_unit;    // world units in a metre
    allocator *allocator; // written by memory.c alone
    message *message;     // written by error.c alone
    struct tasks *tasks;  // the solver's; null outside a solver
} environment;

static inline bool is_length_unit(float unit) { return unit >= 1e-4f && unit <= 1e4f; }

#endif
