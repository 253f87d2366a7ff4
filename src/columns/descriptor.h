// Checking the structs that callers pass, which may be older or newer than this library's.
#ifndef ABUT_COLUMNS_DESCRIPTOR_H
#define ABUT_COLUMNS_DESCRIPTOR_H

#include "abut/shapes.h"
#include "base/error.h"
#include "column.h"

// What a column holds, which decides the format flags that it may have.
typedef enum column_kind {
    COLUMN_NUMBER,
    COLUMN_VECTOR,
    COLUMN_AXIAL,
    COLUMN_MATRIX,
    COLUMN_INTEGER,
    COLUMN_BODY,
    COLUMN_ROTATION,
    COLUMN_MASS,
    COLUMN_INERTIA,
    COLUMN_WORLD_POINT
} column_kind;

typedef enum column_use {
    OPTIONAL_INPUT,
    REQUIRED_INPUT,
    OUTPUT
} column_use;

// One column of a descriptor.
typedef struct column_rule {
    const char *name;
    uint16_t offset;
    uint8_t kind; // a column_kind
    uint8_t use;  // a column_use
} column_rule;

// clang-format off
#define RULE(type, field, kind, use) {#field, offsetof(type, field), kind, use}
// clang-format on

// A public struct that starts with its size.
typedef struct descriptor_type {
    const char *name;
    uint32_t size;
    const column_rule *rules; // ended by one with no name; may be null
    uint32_t first_size;      // in the first version that had it, or 0 if it has not grown since
} descriptor_type;

// Copies a descriptor, with zeros for the fields that an older one lacks, and checks its size and columns.
// With `count` 0 no column is required.
abut_status abut_take_descriptor(const environment *env, const descriptor_type *type, const void *given,
                                 void *copy, uint32_t count);

// The same for the one descriptor that several modules take.
abut_status abut_take_poses(const environment *env, const abut_poses *given, uint32_t count,
                            abut_poses *poses);

// Checks the size that the caller gives for a struct whose first version had `least` bytes.
abut_status abut_check_size(const environment *env, const char *name, uint32_t size, size_t least);

// Writes a struct to one of `size` bytes: as much as fits, and zeros for what this version lacks.
static inline void give_struct(void *to, uint32_t size, const void *from, size_t from_size)
{
    if (size < from_size) {
        memcpy(to, from, size);
        return;
    }
    memcpy(to, from, from_size);
    if (size > from_size)
        memset((uint8_t *)to + from_size, 0, size - from_size);
}

// The components of one element, and so the arrays that a split column must name.
uint32_t abut_components_of(const environment *env, column_kind kind, uint32_t format);

// Checks a column that is required and not part of a descriptor.
abut_status abut_check_column(const environment *env, const char *name, const abut_column *column,
                              column_kind kind);

#endif
