// The section of a snapshot that holds the expansions of composite pairs.
#ifndef ABUT_SNAPSHOT_EXPANSIONS_H
#define ABUT_SNAPSHOT_EXPANSIONS_H

#include "composites/expansions.h"

void abut_save_expansions(const expansions *expansions, uint8_t *to);
bool abut_are_sound_expansions(const environment *env, const uint8_t *from, uint32_t count);
// There is room for them.
void abut_load_expansions(const uint8_t *from, uint32_t count, expansions *expansions);

#endif
