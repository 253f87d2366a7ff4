// Arrays on the heap for the tools. Running out of memory ends the program with a message and status 1.
#ifndef ABUT_TOOLS_ARRAY_H
#define ABUT_TOOLS_ARRAY_H

#include <stddef.h>
#include <stdint.h>

// Zeroed, and never null. Release it with free.
void *array_make(size_t count, size_t element_bytes);

void *array_copy(const void *elements, size_t count, size_t element_bytes);
void *array_resize(void *elements, size_t count, size_t element_bytes);

// Grows by doubling until `count` elements fit.
void *array_reserve(void *elements, uint32_t *capacity, size_t count, size_t element_bytes);

#define ARRAY_RESERVE(elements, capacity, count) \
    ((elements) = array_reserve(elements, &(capacity), count, sizeof *(elements)))

#define ARRAY_LENGTH(elements) (sizeof(elements) / sizeof *(elements))

#endif
