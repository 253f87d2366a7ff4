// Snapshots: all the state that lasts between ticks, as versioned little-endian bytes. They hold no
// pointers, shapes or lane layout, so any solver of the same dimension and length unit can restore one.
// Restoring, and replaying the same input, gives the same bits.
#ifndef ABUT_SNAPSHOT_H
#define ABUT_SNAPSHOT_H

#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

// Between ticks: gives the snapshot's length in `bytes`, and writes it to `buffer` unless that is null.
ABUT_API abut_status abut_save(const abut_solver *solver, uint8_t *buffer, size_t capacity, size_t *bytes);

// Replaces the solver's state, abandoning any tick. Shapes are kept.
ABUT_API abut_status abut_restore(abut_solver *solver, const uint8_t *buffer, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
