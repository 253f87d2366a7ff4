// A scene as a replay page shows it. A body's number is its id.
#ifndef ABUT_TOOLS_SHOWN_SCENE_H
#define ABUT_TOOLS_SHOWN_SCENE_H

#include "shown.h"

typedef struct shown_scene {
    shown shown;
    const scene *stage;
    world *run;
} shown_scene;

shown_scene show_scene(const scene *stage, world *run);
// After every tick.
void follow_scene(shown_scene *source);

#endif
