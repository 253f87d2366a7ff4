// The frames of --json --every: bodies, contacts, and the events since the last frame.
#ifndef ABUT_TOOLS_FRAMES_H
#define ABUT_TOOLS_FRAMES_H

#include "world/world.h"

typedef struct frames frames;

frames *frames_create(const scene *stage, const world *run);
void frames_destroy(frames *printer);

// After every tick, printed or not, since events and whole turns add up.
abut_status frames_follow(frames *printer);

void frames_print(frames *printer, const world_contact *contacts, uint32_t contact_count,
                  const world_joint *joints);

#endif
