// Copying between the caller's columns and Abut's arrays.
#ifndef ABUT_COLUMNS_COLUMN_H
#define ABUT_COLUMNS_COLUMN_H

#include "abut/column.h"
#include "exact.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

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

// Whether a column of 32-bit integers has these values; a null one has zeros. False for other widths.
bool abut_column_holds(const abut_column *column, span span, const uint32_t *values);

// Some elements of a column, and the elements of Abut's array that they go to.
typedef struct picks {
    const uint32_t *source, *target;
    uint32_t count;
    bool in_a_row; // there are some, the sources follow each other, and the targets count from 0
} picks;

// Each reads those of a column that is checked and not null. `stride` is as in a span.
void abut_pick_floats(const abut_column *column, const picks *picks, uint32_t components, uint32_t stride,
                      float *to);
void abut_pick_doubles(const abut_column *column, const picks *picks, uint32_t components, double *to);
void abut_pick_integers(const abut_column *column, const picks *picks, uint32_t *to);
void abut_pick_wide_integers(const abut_column *column, const picks *picks, uint64_t *to);

// Each writes a checked output; a null one is skipped.
void abut_write_floats(const abut_output *output, span span, const float *from);
void abut_write_doubles(const abut_output *output, span span, const double *from);
void abut_write_wide_integers(const abut_output *output, span span, const uint64_t *from);
void abut_write_integers(const abut_output *output, span span, const uint32_t *from);

// Where one point of every element is, in a column that holds several points an element.
typedef struct point_slot {
    uint32_t point, max_points, point_stride;
} point_slot;

// That point's own column. `arrays` is room for the pointers of a split one.
abut_column abut_point_column(const abut_column *column, point_slot which, uint32_t components,
                              uint32_t bytes, const uint8_t *arrays[3]);
// Each writes that point of a span of elements.
void abut_write_point_floats(const abut_output *output, point_slot which, span span, const float *from);
void abut_write_point_doubles(const abut_output *output, point_slot which, span span, const double *from);
void abut_write_point_integers(const abut_output *output, point_slot which, span span, const uint32_t *from);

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
