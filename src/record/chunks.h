// Finding how much of a recording is there, and is as it was written.
#ifndef ABUT_RECORD_CHUNKS_H
#define ABUT_RECORD_CHUNKS_H

#include "abut/recording.h"
#include "base/error.h"
#include "format.h"

typedef struct checked_recording {
    recording_header header;
    size_t length; // up to the end of the last sound chunk
    uint32_t ticks, shape_entries;
    abut_recording_end end;
} checked_recording;

// Refuses bytes without a sound header. If they are not whole, the message says why.
abut_status abut_check_chunks(const environment *env, const uint8_t *bytes, size_t length,
                              checked_recording *checked);

#endif
