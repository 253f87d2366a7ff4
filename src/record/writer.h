// The bytes of a recording on their way out: chunks, and arrays that are written once however often they
// repeat. After a failure every call does nothing, so callers need not check.
#ifndef ABUT_RECORD_WRITER_H
#define ABUT_RECORD_WRITER_H

#include "abut/recording.h"
#include "base/id_map.h"
#include "format.h"

// The arrays of one tick, each behind a `remembered`.
typedef struct array_memory {
    ARRAY(uint64_t) words;
    size_t used;
    id_map by_digest;
} array_memory;

typedef struct writer {
    environment env; // with a message of its own, so that a failure overwrites none of the solver's
    message message;
    abut_status status;
    abut_write_fn write;
    void *user;
    uint64_t written; // the bytes that `write` has taken

    ARRAY(uint8_t) chunk; // starts with room for its header
    size_t length;
    uint32_t shape_entries;
    array_memory now, last;
} writer;

// Writes the recording's header. `writer` must not move afterwards.
void abut_open_writer(writer *writer, const environment *env, abut_write_fn write, void *user);
void abut_release_writer(writer *writer);
// Ends the recording unless `status` is ABUT_OK, and tells whether it goes on.
bool abut_note_status(writer *writer, abut_status status);

// Appends room for `bytes`, and padding. Null after a failure.
uint8_t *abut_put_room(writer *writer, uint64_t bytes);
void abut_put_bytes(writer *writer, const void *from, size_t bytes);
static inline void put_word(writer *writer, uint32_t word) { abut_put_bytes(writer, &word, sizeof word); }
static inline void put_wide(writer *writer, uint64_t wide) { abut_put_bytes(writer, &wide, sizeof wide); }

// To write an array, gather it into this room, which is aligned and is null after a failure. Then put as much
// of it as you used.
void *abut_array_room(writer *writer, uint64_t bytes);
void abut_put_array(writer *writer, uint32_t format, size_t bytes);
// From now on, arrays are compared only with those since the last such call.
void abut_age_arrays(writer *writer);

static inline bool has_records(const writer *writer) { return writer->length > sizeof(chunk_header); }
// Between records.
void abut_end_chunk(writer *writer, chunk_end end);

#endif
