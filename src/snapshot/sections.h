// The sections of a snapshot of format 2: finding them, and writing them.
#ifndef ABUT_SNAPSHOT_SECTIONS_H
#define ABUT_SNAPSHOT_SECTIONS_H

#include "base/error.h"
#include "format2.h"

enum {
    SNAPSHOT_FORMAT = 2
};

// Where each section's elements are, and how many.
typedef struct sections {
    uint32_t count[SECTION_COUNT];
    uint64_t offset[SECTION_COUNT];
    uint64_t bytes; // of the whole snapshot
} sections;

uint32_t abut_element_bytes(uint32_t axes, section_tag tag);

// From the counts, fills in the rest.
void abut_lay_out_sections(uint32_t axes, sections *sections);
// Once the elements are written: writes the headers, and the digest.
void abut_seal_snapshot(const environment *env, const sections *sections, uint8_t *snapshot);

// Checks the length, the digest and the sections' headers of a snapshot whose prefix has been checked.
abut_status abut_find_sections(const environment *env, const uint8_t *snapshot, size_t bytes,
                               sections *sections);

// Refusals that every format shares.
abut_status abut_refuse_corrupt(const environment *env, const char *what);
abut_status abut_check_header_fits(const environment *env, size_t bytes, size_t header_bytes);
abut_status abut_check_length(const environment *env, size_t bytes, uint64_t expected);

#endif
