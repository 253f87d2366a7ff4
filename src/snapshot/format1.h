// Format 1, which version 1.0 wrote. It is read by converting it to format 2.
#ifndef ABUT_SNAPSHOT_FORMAT1_H
#define ABUT_SNAPSHOT_FORMAT1_H

#include "base/arena.h"

// Checks the length and the digest of a snapshot whose prefix has been checked, and points `bytes` and
// `length` at its conversion, in `scratch`.
abut_status abut_convert_format1(const environment *env, const uint8_t **bytes, size_t *length,
                                 scope *scratch);

// The digest that such a snapshot should end with. False if its header does not call for this length.
bool abut_digest_format1(const uint8_t *bytes, size_t length, uint64_t *digest);

#endif
