// A search for leaves costs as much as several clips, so each composite pair first takes one of three routes:
// - It is culled if its shapes cannot meet, or if the smaller stays clear of every box at the foot of the
//   larger's tree. It then has no leaves, unless a hard hit has it searched after all.
// - It is direct if both shapes have very few leaves. Every two of them are paired, and none are merged.
// - The rest are searched; see expansions.h.
#ifndef ABUT_COMPOSITES_ROUTE_H
#define ABUT_COMPOSITES_ROUTE_H

#include "collide/collide.h"
#include "tuning/physics.h"

// The leaves of a shape that has very few, as entries of the shape table.
typedef struct few_leaves {
    uint32_t count, entry[MOST_DIRECT_LEAVES];
} few_leaves;

// Holds the leaves of the direct pairs, for as long as they are listed.
typedef struct routes {
    ARRAY(few_leaves) held;
    uint32_t held_count;
    ARRAY(uint32_t) culled;  // a bit for each submitted pair that is composite, and has no leaves
    uint32_t first_searched; // as the direct pairs were last listed
} routes;

// Up to a bundle of pairs that have one composite, on one body, as their larger side.
typedef struct clear_query {
    const shape *whole;
    uint32_t large, count;
    uint32_t small[MAX_LANES]; // rows
    float radius[MAX_LANES];   // of a sphere about each one's origin
} clear_query;

typedef struct route_kernels {
    uint32_t lanes;
    // Writes a bit for each of these submitted pairs that is composite. They begin with a whole word.
    void (*mark_composites)(const collide_view *view, uint32_t begin, uint32_t end, uint32_t *bits);
    // Gives a bit for each sphere that stays clear of the composite, on these paths.
    uint32_t (*stay_clear)(const collide_view *view, const straight_path *paths, const clear_query *query);
} route_kernels;

typedef struct route_view {
    const collide_view *collide;
    const route_kernels *kernels;
    shape_table *shapes; // whose leaves it holds
    pairs *pairs;
    routes *routes;
} route_view;

// Takes the composite pairs out of `culling`, appends the leaves of the direct ones, and lists the searched.
abut_status abut_route_composites(const route_view *view, const culling *culling, scope scratch);

// Adds to the searched pairs the culled ones that the changed paths may bring together.
abut_status abut_route_after_hits(const route_view *view, const hard_hits *hits, scope scratch);

// Lets go of the leaves, and keeps the memory.
void abut_clear_routes(routes *routes, shape_table *shapes);
void abut_release_routes(routes *routes, shape_table *shapes);

#endif
