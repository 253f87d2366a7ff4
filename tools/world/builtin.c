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
    {"logs3d", "50 logs of 22 hulls toppling onto a terrain of 1 m cells", builtin_logs, 3, 50},
    {"finelogs3d", "the same logs on a terrain of 0.25 m cells", builtin_fine_logs, 3, 50},
    {"rocks3d", "5,000 hulls of 32 corners falling into a heap", builtin_rocks, 3, 5000},
    {"mixer2d", "a fast bar stirring 6,000 mixed shapes in a chain loop", builtin_mixer, 2, 6000},
    {"shards2d", "3,000 bodies of two triangles falling into a bin of tiles", builtin_shards, 2, 3000},
    {"level3d", "a terrain with 32,000 props, of which about 100 are awake", builtin_level, 3, 250},
    {"net2d", "100 by 100 balls that are jointed into a hanging net", builtin_net, 2, 100},
    {"net3d", "100 by 100 balls that are jointed into a hanging net", builtin_net, 3, 100},
    {"ragdolls2d", "500 figures of 11 capsules falling in a heap on a chain", builtin_ragdolls, 2, 500},
    {"ragdolls3d", "500 figures of 11 capsules falling in a heap on a mesh", builtin_ragdolls, 3, 500},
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
