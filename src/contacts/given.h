// The caller's own manifolds, local and world, read into one form.
#ifndef ABUT_CONTACTS_GIVEN_H
#define ABUT_CONTACTS_GIVEN_H

#include "given_block.h"

// Each copies and checks a descriptor.
abut_status abut_take_local_manifolds(const environment *env, const abut_local_manifolds *given,
                                      uint32_t count, abut_local_manifolds *copy);
abut_status abut_take_manifolds(const environment *env, const abut_manifolds *given, uint32_t count,
                                abut_manifolds *copy);

// Where some of one call's manifolds come from.
typedef struct given_source {
    const environment *env;
    const environment *voice; // takes the message of a refusal; may be null
    finish_given_kernel *finish;
    const abut_local_manifolds *local; // or else world
    const abut_manifolds *world;
    // The bodies by row, and the rows of each side, from the first manifold that is read. Local manifolds may
    // do without: A then has the lower id.
    const uint64_t *id;
    const double *position;
    const uint32_t *row[2];
    uint32_t room; // manifolds in the list, from the first that is read
} given_source;

// Reads a run of manifolds into a list. A bad value gives an empty one with its fault, and sets `faults`.
abut_status abut_read_given(const given_source *source, uint32_t first, uint32_t count, float *to,
                            bool *faults);

// The same for one local manifold, outside any tick.
abut_status abut_read_local_manifold(const environment *env, const abut_local_manifolds *from, uint32_t index,
                                     bool flipped, given_manifold *to);

#endif
