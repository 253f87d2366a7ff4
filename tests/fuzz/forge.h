// Damaging a snapshot in ways that its length and digest do not give away.
#ifndef ABUT_TESTS_FUZZ_FORGE_H
#define ABUT_TESTS_FUZZ_FORGE_H

#include "snapshot/format2.h"

#include <stddef.h>

enum {
    MOST_FORGED_BYTES = 1 << 15
};

typedef struct forgery {
    size_t bytes;
    uint8_t data[MOST_FORGED_BYTES];
} forgery;

// Gives a snapshot of either format the digest that it should have, if its header and length agree.
void reseal(forgery *snapshot);

// The rest are for format 2, while the sections' headers are intact.

typedef struct section_extent {
    saved_section header; // its count is 0 if the section is absent
    size_t start, end;    // with the header; of an absent one, both are where it would go
} section_extent;

section_extent find_section(const forgery *snapshot, section_tag tag);
size_t element_offset(const forgery *snapshot, section_tag tag, size_t index);

// Replaces the bytes from `start` to `end` with `count` zeros, and corrects the length in the header.
void splice(forgery *snapshot, size_t start, size_t end, size_t count);
// Drops a section's last elements, or adds zeroed ones.
void resize_section(forgery *snapshot, section_tag tag, uint32_t count);

#endif
