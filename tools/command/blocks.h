// The binary blocks of a replay page: little-endian, with positions relative to an origin.
#ifndef ABUT_TOOLS_BLOCKS_H
#define ABUT_TOOLS_BLOCKS_H

#include "shown.h"

typedef struct block {
    uint8_t *bytes;
    uint32_t length, capacity;
    uint32_t dimension;
    double origin[3];
} block;

// Each replaces the block's bytes.
void block_of_poses(block *out, const shown *source);
abut_status block_of_details(block *out, shown *source);     // velocities and contacts
void block_of_wakefulness(block *out, const shown *source);  // why each awake body is so
void block_of_surface(block *out, const scene_shape *shape); // a chain, a mesh or a height field

void block_write_base64(const block *data, FILE *out);

#endif
