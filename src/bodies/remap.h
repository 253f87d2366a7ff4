// Carries what is known of each body over to its row in this tick, when the rows differ from the last one's.
#ifndef ABUT_BODIES_REMAP_H
#define ABUT_BODIES_REMAP_H

#include "base/arena.h"
#include "bodies.h"

// Rows that move together.
typedef struct row_run {
    uint32_t row, count;
} row_run;

typedef struct row_map {
    uint32_t *new_row; // by the last tick's row; NONE for a body that is gone
    uint32_t *room;    // for the records while they move
    row_run *runs;     // room for a list of them
} row_map;

// Takes all the memory that the move needs, and moves nothing yet.
abut_status abut_map_rows(bodies *bodies, scope *scratch, row_map *map);
// A sleeping island that has lost a body wakes whole.
void abut_move_rows(bodies *bodies, const row_map *map);

#endif
