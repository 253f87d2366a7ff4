// Making the shapes of a recording again, with the handles and the bits that they had.
#ifndef ABUT_RECORD_LOAD_SHAPES_H
#define ABUT_RECORD_LOAD_SHAPES_H

#include "reader.h"
#include "shapes/check_stored.h"
#include "shapes/table.h"

typedef struct shape_loader {
    shape_table *table;
    uint32_t entries; // that were set aside
    stored_shape_check *is_sound;
} shape_loader;

// Reads the rest of a record of a convex, cooked or compound shape. If the table refuses the shape, the
// message is the table's, and `refused` is set.
abut_status abut_load_shape(reader *reader, const shape_loader *loader, record_kind kind, scope scratch,
                            bool *refused);

#endif
