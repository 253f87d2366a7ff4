// Writing the caller's columns to a recording, packed, whatever their strides and however they are split.
#ifndef ABUT_RECORD_PUT_COLUMNS_H
#define ABUT_RECORD_PUT_COLUMNS_H

#include "bodies/bodies.h"
#include "layouts.h"
#include "writer.h"

// The columns of a call that the solver has accepted.
typedef struct batch {
    const column_layout *layout;
    const void *descriptor; // of this version's size
    uint32_t count;
    batch_points points; // if the layout has columns of points
} batch;

// Writes 64 bits that say which columns there are, and then an array for each.
void abut_put_columns(writer *writer, const bodies *bodies, const batch *batch);

// Writes an array of this version's structs, from `count` that are `stride` bytes apart.
void abut_put_surfaces(writer *writer, const abut_surface *surfaces, uint32_t count, uint32_t stride);

#endif
