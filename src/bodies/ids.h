// From ids to rows.
#ifndef ABUT_BODIES_IDS_H
#define ABUT_BODIES_IDS_H

#include "bodies.h"

enum {
    MOST_ROWS_READ = 256 // in one call of abut_read_rows
};

// Once the tick has all its bodies: makes their ids searchable, and flags those that are duplicates.
abut_status abut_index_ids(bodies *bodies, uint32_t *changes);
// For rows that are appended after that. The ids are not those of rows. The first call makes room for the
// second, and the third drops the appended rows from `count` on.
abut_status abut_reserve_another_id(bodies *bodies);
void abut_index_appended_row(bodies *bodies);
void abut_drop_appended_rows(bodies *bodies, uint32_t count);
// Sets same_rows.
void abut_compare_rows(bodies *bodies);
// NONE if the tick has no such body.
uint32_t abut_row_of(const bodies *bodies, uint64_t id);
// Reads a column of ids or rows. `guess` (may be null) holds likely rows. False if a body is unknown: its id
// then gives NONE. It changes nothing, so workers may call it at once.
bool abut_find_rows(const bodies *bodies, const abut_column *column, uint32_t first, uint32_t count,
                    const uint32_t *guess, uint32_t *rows);
// The same on one thread. Refuses an unknown body, and may give a row to a kept one.
abut_status abut_read_rows(const bodies *bodies, const char *name, const abut_column *column, uint32_t first,
                           uint32_t count, const uint32_t *guess, uint32_t *rows);
// Fills in last_row. A body that was set aside is as new as one that was absent.
void abut_match_rows(bodies *bodies);

#endif
