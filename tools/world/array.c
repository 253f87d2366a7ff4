#include "array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
    if (!memory) {
        fputs("abut: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *array_make(size_t count, size_t element_bytes) { return checked(calloc(count + 1, element_bytes)); }

void *array_copy(const void *elements, size_t count, size_t element_bytes)
{
    void *copy = array_make(count, element_bytes);
    return count ? memcpy(copy, elements, count * element_bytes) : copy;
}

void *array_resize(void *elements, size_t count, size_t element_bytes)
{
    return checked(count < SIZE_MAX / element_bytes ? realloc(elements, (count + 1) * element_bytes) : NULL);
}

void *array_reserve(void *elements, uint32_t *capacity, size_t count, size_t element_bytes)
{
    if (elements && count <= *capacity)
        return elements;
    if (count >= UINT32_MAX / 2)
        return checked(NULL);
    *capacity = (uint32_t)(count > 2 * (size_t)*capacity ? count : 2 * (size_t)*capacity);
    return array_resize(elements, *capacity, element_bytes);
}
