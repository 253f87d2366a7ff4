// A column describes one of your arrays by its address, stride and format, so that Abut can read or write
// your data in the layout that it already has.
#ifndef ABUT_COLUMN_H
#define ABUT_COLUMN_H

#include <stdint.h>

// Flags for a column's `format`. With none, a number is a float and an integer has 32 bits.
// A call is refused if a column has a flag that does not apply to its field.
enum {
    ABUT_DOUBLE = 1 << 0,   // numbers are doubles; only positions keep the extra precision
    ABUT_8_BIT = 1 << 1,    // integers have 8 bits
    ABUT_16_BIT = 1 << 2,   // integers have 16 bits
    ABUT_64_BIT = 1 << 3,   // integers have 64 bits
    ABUT_SHARED = 1 << 4,   // input only: `data` is one value, shared by every element
    ABUT_SPLIT = 1 << 5,    // `data` is an array of pointers, one to each component's own array
    ABUT_ANGLE = 1 << 6,    // 2D rotation: one angle, not (cos, sin)
    ABUT_WXYZ = 1 << 7,     // 3D rotation: w comes first
    ABUT_INVERSE = 1 << 8,  // mass or inertia: the value is its inverse
    ABUT_DIAGONAL = 1 << 9, // 3D inertia: 3 principal moments, not a 3x3 matrix
    ABUT_ROWS = 1 << 10,    // bodies are named by their row in this tick, not by id
    ABUT_FROM_A = 1 << 11   // world points are offsets from A's origin, along the world's axes
};

// An array that Abut reads. It needs no alignment, and nothing past its last element is touched.
typedef struct abut_column {
    const void *data; // the first element, or null for the field's default
    uint32_t stride;  // bytes from one element to the next; 0 means packed
    uint32_t format;  // flags above
} abut_column;

// An array that Abut writes. Bytes between elements are left alone. An integer that is too wide for the
// format is truncated to its low bits.
typedef struct abut_output {
    void *data;      // the first element, or null to skip the field at no cost
    uint32_t stride; // bytes from one element to the next; 0 means packed
    uint32_t format; // flags above
} abut_output;

#endif
