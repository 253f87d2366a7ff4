// The caller's own manifolds, local and world, read into one form.
#ifndef ABUT_CONTACTS_GIVEN_H
#define ABUT_CONTACTS_GIVEN_H

#include "pairs.h"

// `origin` has each side's position, and `flipped` says whether the caller's A is to be the second side.
typedef struct manifold_sides {
    const double *origin[2];
    bool flipped;
} manifold_sides;

// Each copies and checks a descriptor.
abut_status abut_take_local_manifolds(const environment *env, const abut_local_manifolds *given,
                                      uint32_t count, abut_local_manifolds *copy);
abut_status abut_take_manifolds(const environment *env, const abut_manifolds *given, uint32_t count,
                                abut_manifolds *copy);

// Each reads one manifold. A bad value gives an empty one, with its fault.
abut_status abut_read_local_manifold(const environment *env, const abut_local_manifolds *from, uint32_t index,
                                     bool flipped, given_manifold *to);
abut_status abut_read_manifold(const environment *env, const abut_manifolds *from, uint32_t index,
                               const manifold_sides *sides, given_manifold *to);

#endif
