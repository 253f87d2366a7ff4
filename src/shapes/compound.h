// Making composites: compounds of other shapes, and shapes from cooked bytes.
#ifndef ABUT_SHAPES_COMPOUND_H
#define ABUT_SHAPES_COMPOUND_H

#include "abut/composites.h"
#include "base/arena.h"
#include "table.h"

// `given` has been taken, and `count` is from 1 to ABUT_MAX_CHILDREN. Scaling a rotation to length 1 again
// may change its bits, so those that come from another compound are taken `as_given`.
abut_status abut_make_compound(shape_table *table, const abut_children *given, uint32_t count, bool as_given,
                               scope scratch, abut_shape *handle);
abut_status abut_make_cooked(shape_table *table, const uint8_t *bytes, size_t length, abut_shape *handle);
// The bytes that a cooked shape was made from.
abut_cooked abut_cooked_bytes_of(const shape *cooked);

#endif
