// The built-in scenes. They use integer random numbers and no libm trigonometry, so they have the same
// bits on every platform. Body 0 is the ground or the container. Free each with scene_free.
#ifndef ABUT_TOOLS_BUILTIN_H
#define ABUT_TOOLS_BUILTIN_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct builtin {
    const char *name, *summary;
    scene (*make)(uint32_t dimension, uint32_t size);
    uint32_t dimension, size;
} builtin;

// Null past the last one.
const builtin *builtin_at(uint32_t index);

// Null if no scene has that name.
const builtin *builtin_find(const char *name);

scene builtin_make(const builtin *entry);

// The same families at any size.
scene builtin_pyramid(uint32_t dimension, uint32_t base);   // the last body is the top
scene builtin_field(uint32_t dimension, uint32_t pyramids); // each of base 10
scene builtin_tray(uint32_t dimension, uint32_t boxes);     // body 1 is the tray
scene builtin_tumbler(uint32_t dimension, uint32_t bodies); // at most the built-in scene's number
scene builtin_rain(uint32_t dimension, uint32_t bodies);
scene builtin_net(uint32_t dimension, uint32_t side); // it has no ground
scene builtin_ragdolls(uint32_t dimension, uint32_t figures);

// These have one dimension each, which is that in the built-in scene's name.
scene builtin_logs(uint32_t dimension, uint32_t logs);
scene builtin_fine_logs(uint32_t dimension, uint32_t logs);
scene builtin_rocks(uint32_t dimension, uint32_t rocks);
scene builtin_mixer(uint32_t dimension,
                    uint32_t bodies); // at most the built-in scene's number; body 1 is the bar
scene builtin_shards(uint32_t dimension, uint32_t shards);
scene builtin_level(uint32_t dimension, uint32_t cells); // across its shorter side: a multiple of 25

// Metres. The mixer's loop is centred on the origin, and so is the top of the floor of the shards' bin.
enum {
    BUILTIN_MIXER_RADIUS = 40,
    BUILTIN_BIN_WIDTH = 80,
    BUILTIN_BIN_HEIGHT = 100
};

// The inside of a drum reaches this far from its body's origin, along each of its axes.
float builtin_drum_half_width(uint32_t dimension);

#ifdef __cplusplus
}
#endif
#endif
