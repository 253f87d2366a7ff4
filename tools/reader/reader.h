// Reads scene files; docs/scenes.md describes the format.
#ifndef ABUT_TOOLS_READER_H
#define ABUT_TOOLS_READER_H

#include "world/scene.h"

enum {
    SCENE_FORMAT_VERSION = 1,
    SCENE_MAX_FILE_BYTES = 128 << 20,
    SCENE_MAX_NESTING = 32,
    SCENE_MAX_BODIES = 1 << 20,
    SCENE_MAX_TICKS = 1000000000,
    SCENE_MAX_NAME_BYTES = 1024
};

// On failure `*stage` is empty, and `error` names the body and the key. What only the library can check,
// such as a flat hull, is found by world_create. Running out of memory ends the program with a message.
bool scene_read_text(const char *text, size_t bytes, scene *stage, scene_error *error);

// The path "-" is standard input.
bool scene_read_file(const char *path, scene *stage, scene_error *error);

#endif
