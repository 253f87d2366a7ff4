// The finder's bodies and trees, as others may read them.
#ifndef ABUT_FINDER_WORLD_H
#define ABUT_FINDER_WORLD_H

#include "abut/contacts.h"
#include "abut/shapes.h"
#include "shapes/tree.h"

enum {
    FINDER_TREES = 2,
    FINDER_DEPTH = 40 // the most nodes on a path from a root
};

// A body that has a shape. 2D is the plane z = 0.
typedef struct proxy {
    double position[3];
    uint64_t id;
    float rotation[4];  // as given, so of length 1 only within 1%
    float centre[3];    // of mass, in its own frame
    float inverse_mass; // 0 unless it is dynamic, and negative if its mass is out of range
} proxy;

// A proxy's state.
enum {
    PROXY_DYNAMIC = 1 << 0,
    PROXY_KINEMATIC = 1 << 1,
    PROXY_SENSOR = 1 << 2,        // one of its surfaces is
    PROXY_MANY_SURFACES = 1 << 3, // its leaves have their own, so the core filters its pairs
    PROXY_RESTATED = 1 << 4,      // its surface changed at rest, so the core must see its filtered pairs too
    PROXY_LIVE = 1 << 5,          // its pairs are submitted in this tick
    PROXY_USED = 1 << 6,          // else its index is free
    PROXY_UNSOUND = 1 << 7,       // its pose or motion is out of range, so it has no box
    PROXY_DUE = 1 << 8,           // it is listed to be placed
    PROXY_MOVED = 1 << 9,         // its candidates must be found again
    PROXY_DEFLECTED = 1 << 10,    // hard hits may take it off its path
    PROXY_GREW = 1 << 11,         // that deflection did, in the latest round
    PROXY_FAST = 1 << 12,         // it searches in every tick, so its candidates are only the pairs that meet
    PROXY_IN_RESTING_TREE = 1 << 13,
    PROXY_IN_LIVE_TREE = 1 << 14,
    PROXY_STILL = 1 << 15, // it is live only because its surface changed
    PROXY_IN_TREE = PROXY_IN_RESTING_TREE | PROXY_IN_LIVE_TREE
};

typedef struct proxy_tag {
    uint32_t state;
    uint32_t row;     // in the tick of the latest search, or NONE
    abut_shape shape; // it may have been destroyed since
    uint32_t surface;
} proxy_tag;

// Each run of a tree is one proxy. Unlike in a tree that is built once, a node may come before its parent,
// and any of its children may be unused.
typedef struct finder_world {
    tree trees[FINDER_TREES]; // with no nodes if it is empty
    double origin[3];         // of the trees' boxes
    const proxy *proxies;
    const proxy_tag *tags;
    const abut_surface *surfaces;
    uint32_t surface_count; // at least 1 if there are proxies; take an index beyond it as the last
} finder_world;

struct finder;
finder_world abut_finder_world(const struct finder *finder);

#endif
