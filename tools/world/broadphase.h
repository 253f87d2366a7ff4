// The sample broadphase: finds the overlapping pairs among a fixed set of boxes, called proxies.
#ifndef ABUT_TOOLS_BROADPHASE_H
#define ABUT_TOOLS_BROADPHASE_H

#include "tree.h"

#include <abut/bodies.h>

typedef struct broadphase broadphase;

typedef struct proxy_pair {
    uint32_t body_a, body_b; // A has the lower number
    uint32_t a, b;           // proxies
} proxy_pair;

// Proxies are numbered from 0 to `proxy_count` - 1, and overlap nothing until they are placed.
broadphase *broadphase_create(uint32_t proxy_count);
void broadphase_destroy(broadphase *finder);

// Says whose a proxy is: once, before it is placed.
void broadphase_add(broadphase *finder, uint32_t proxy, uint32_t body, abut_body_type type);

// `motion` is how far the box is likely to move in the next tick; it affects only speed.
void broadphase_place(broadphase *finder, uint32_t proxy, const bounds *box, const float motion[3]);

// It overlaps nothing until it is placed again.
void broadphase_remove(broadphase *finder, uint32_t proxy);

// The overlapping pairs that are of two bodies and have a dynamic side, sorted by their fields in order.
// The array lasts until the next such call.
const proxy_pair *broadphase_find(broadphase *finder, uint32_t *count);

#endif
