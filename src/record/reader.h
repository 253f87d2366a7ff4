// Reading the records of a chunk. Its digest has matched, but nothing in it is believed: all that a call will
// read is first found to be there.
#ifndef ABUT_RECORD_READER_H
#define ABUT_RECORD_READER_H

#include "base/arena.h"
#include "format.h"
#include "layouts.h"

typedef struct reader {
    const environment *env;
    const uint8_t *bytes; // of the whole recording
    size_t at, end;       // within those
    size_t record_at;
} reader;

// Refuses the record that is being read.
abut_status abut_refuse_record(const reader *reader, const char *why);

// Each moves past what it reads, and its padding. The first leaves the bytes where they are.
abut_status abut_point_at_bytes(reader *reader, uint64_t bytes, const uint8_t **start);
abut_status abut_copy_bytes(reader *reader, void *to, size_t bytes);
#define READ(reader, value) abut_copy_bytes(reader, &(value), sizeof(value))
// A length of 64 bits, and then that many bytes.
abut_status abut_point_at_run(reader *reader, const uint8_t **start, size_t *bytes);
// An array with no format.
abut_status abut_point_at_array(reader *reader, uint64_t bytes, const uint8_t **start);

// Points a descriptor's columns at their arrays. `points` is for a layout that has columns of points.
abut_status abut_point_at_columns(reader *reader, const column_layout *layout, uint32_t count,
                                  batch_points points, void *descriptor);
// Gives manifolds the `first_point` of their one list of points.
abut_status abut_list_first_points(const reader *reader, abut_point_layout *layout, const abut_column *kind,
                                   uint32_t count, scope *scratch);

// The table is copied, so that it is aligned. It is null if the call had none.
abut_status abut_copy_surfaces(reader *reader, scope *scratch, const abut_surface **surfaces,
                               uint32_t *count);

#endif
