// The part of a replay page that does not change over a run: the scene's bodies and their shapes.
#ifndef ABUT_TOOLS_OUTLINE_H
#define ABUT_TOOLS_OUTLINE_H

#include "world/world.h"

#include <stdio.h>

// Writes the JSON members "bodies" and "shapes".
void write_outline(FILE *out, const scene *stage, const world *run);

#endif
