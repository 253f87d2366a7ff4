// Reading and writing the caller's columns and descriptors.
#ifndef ABUT_CORE_COLUMN_H
#define ABUT_CORE_COLUMN_H

#include "abut/column.h"
#include "abut/solver.h"

#include <stdbool.h>
#include <string.h>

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

#define RULE(type, field, kind, use)             \
    {                                            \
#field, offsetof(type, field), kind, use \
    }

// A public struct that starts with its size.
typedef struct descriptor_type {
    const char *name;
    uint32_t size;
    const column_rule *rules; // ended by one with no name; may be null
} descriptor_type;

// Copies a descriptor and checks its size and columns. With `count` 0 no column is required.
abut_status abut_take_descriptor(const abut_solver *solver, const descriptor_type *type, const void *given,
                                 void *copy, uint32_t count);

// Whether a descriptor that has been taken asks for anything.
bool abut_has_outputs(const descriptor_type *type, const void *descriptor);

// Checks the size that the caller gives for a struct whose first version had `least` bytes.
abut_status abut_check_size(const abut_solver *solver, const char *name, uint32_t size, size_t least);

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

// Checks a column that is required and not part of a descriptor.
abut_status abut_check_column(const abut_solver *solver, const char *name, const abut_column *column,
                              column_kind kind);

// A run of elements in a column, and their layout on Abut's side.
typedef struct span {
    uint32_t first, count;
    uint32_t components; // of an element
    uint32_t stride;     // values from one element to the next in Abut's array
} span;

// `count` packed elements.
static inline span packed(uint32_t first, uint32_t count, uint32_t components)
{
    return (span){first, count, components, components};
}

// Each reads a checked column. A null column reads as `fallback`, in every component.
void abut_read_floats(const abut_column *column, span span, float fallback, float *to);
void abut_read_doubles(const abut_column *column, span span, double *to);
void abut_read_wide_integers(const abut_column *column, span span, uint64_t *to);
// False if a value needs more than 32 bits; it then reads as UINT32_MAX.
bool abut_read_integers(const abut_column *column, span span, uint32_t fallback, uint32_t *to);

// Each writes a checked output; a null one is skipped.
void abut_write_floats(const abut_output *output, span span, const float *from);
void abut_write_doubles(const abut_output *output, span span, const double *from);
void abut_write_wide_integers(const abut_output *output, span span, const uint64_t *from);
void abut_write_integers(const abut_output *output, span span, const uint32_t *from);

// Where one point of every element is, in a column that holds several points an element.
typedef struct point_place {
    uint32_t point, max_points, point_stride;
} point_place;

// That point's own column. `arrays` is room for the pointers of a split one.
abut_column abut_point_column(const abut_column *column, point_place place, uint32_t components,
                              uint32_t bytes, const uint8_t *arrays[3]);
// Each writes that point of a span of elements.
void abut_write_point_floats(const abut_output *output, point_place place, span span, const float *from);
void abut_write_point_doubles(const abut_output *output, point_place place, span span, const double *from);
void abut_write_point_integers(const abut_output *output, point_place place, span span, const uint32_t *from);

// One of the pointers of a split column.
static inline const uint8_t *split_array(const void *data, uint32_t component)
{
    const uint8_t *array = NULL;
    memcpy(&array, (const uint8_t *)data + component * sizeof array, sizeof array);
    return array;
}

// Bytes of one component in a column of this format.
uint32_t abut_number_bytes(uint32_t format);
uint32_t abut_integer_bytes(uint32_t format);

#endif
