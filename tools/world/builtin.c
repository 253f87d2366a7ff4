#include "builtin.h"

#include "array.h"

#include <string.h>

static const builtin builtins[] = {
    {"pyramid2d", "a pyramid of 5,050 boxes", builtin_pyramid, 2, 100},
    {"pyramid3d", "a pyramid of 5,050 boxes, one box thick", builtin_pyramid, 3, 100},
    {"field2d", "400 separate pyramids of 55 boxes", builtin_field, 2, 400},
    {"field3d", "196 separate pyramids of 55 boxes", builtin_field, 3, 196},
    {"tumbler2d", "2,025 small boxes in a turning drum", builtin_tumbler, 2, 2025},
    {"tumbler3d", "4,000 boxes, balls and capsules in a turning cube", builtin_tumbler, 3, 4000},
    {"rain2d", "10,000 mixed shapes falling on a chain", builtin_rain, 2, 10000},
    {"rain3d", "10,000 mixed shapes falling on a triangle terrain", builtin_rain, 3, 10000},
    {"tray2d", "one dynamic tray carrying 2,000 boxes", builtin_tray, 2, 2000},
    {"tray3d", "one dynamic tray carrying 2,000 boxes", builtin_tray, 3, 2000},
};

const builtin *builtin_at(uint32_t index) { return index < ARRAY_LENGTH(builtins) ? &builtins[index] : NULL; }

const builtin *builtin_find(const char *name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(builtins); i++) {
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    }
    return NULL;
}

scene builtin_make(const builtin *entry) { return entry->make(entry->dimension, entry->size); }
