// Giving shapes the handles that they had in another solver, since snapshots hold handles.
#ifndef ABUT_SHAPES_CHOSEN_HANDLES_H
#define ABUT_SHAPES_CHOSEN_HANDLES_H

#include "table.h"

// Gives an empty table `count` entries that only a chosen handle can take.
abut_status abut_set_entries_aside(shape_table *table, uint32_t count);

// Makes `handle` that of the next shape. False if no shape can have it, or its entry is in use or is not
// among the `set_aside`.
bool abut_choose_handle(shape_table *table, abut_shape handle, uint32_t set_aside);

// Keeps the entries that have been freed for chosen handles.
static inline void keep_free_entries(shape_table *table) { table->first_free = 0; }

#endif
