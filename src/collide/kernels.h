// The kernels of the collide stage, and what they see. Each back end has its own.
#ifndef ABUT_COLLIDE_KERNELS_H
#define ABUT_COLLIDE_KERNELS_H

#include "base/params.h"
#include "contacts/contacts.h"
#include "shapes/leaves.h"

// A bundle of pairs of one kind, with the side that the kernel wants first in front.
typedef struct pair_lanes {
    uint32_t count;   // the other lanes repeat the first
    uint32_t swapped; // a bit for each lane whose first side is the contact's B
    uint32_t slot[MAX_LANES], state[MAX_LANES];
    uint32_t row[2][MAX_LANES];
    const shape *shape[2][MAX_LANES];
    const given_manifold *given[MAX_LANES]; // with shapes, the first is null
    // From the first origin to the second, as a sum: a bundle of floats for each axis.
    float high[3 * MAX_LANES], low[3 * MAX_LANES];
} pair_lanes;

// Fills in `high` and `low` from the rows' positions. This is no kernel, since those may not narrow a double.
void abut_find_offsets(pair_lanes *lanes, uint32_t width, const double *position, uint32_t axes);
// Rounds doubles to floats, for the same reason.
void abut_narrow(const double *from, float *to, size_t count);

// How hard hits are expected to change a body's velocity within the tick.
typedef struct path_change {
    float velocity[3];
    float time;   // of the latest hit
    float lag[3]; // how far the body is behind one that had this velocity from the start
    uint32_t count;
} path_change;

// The straight path of a body's origin, for culling: it is at position + t velocity, from t = start on.
typedef struct straight_path {
    float position[3];
    float leeway; // for the origin's swing about the centre of mass, for rounding, and for the margin
    float velocity[3];
    float start;
} straight_path;

// A change of velocity that a contact would give one of its bodies.
typedef struct hit_offer {
    float velocity[3];
    float time;
} hit_offer;

// The paths that the rounds of hard hits have found so far. Arrays are by row.
typedef struct hit_paths {
    path_change *sum; // of the earlier rounds
    hit_offer *next;  // this round's, not yet added
    uint32_t *round;  // a bit for each round that changed its path
    uint32_t *rows;   // a list of those whose path this round changes
    uint32_t row_count;
} hit_paths;

enum {
    NOT_SWEPT_AFTER_HITS = CONTACT_POINTS | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_FILTERED | CONTACT_SENSOR,
    STRAIGHT_PATH_FLOATS = sizeof(straight_path) / sizeof(float),
    PATH_CHANGE_FLOATS = sizeof(path_change) / sizeof(float),
    CLIPPED_VALUES = 32, // room for a bundle's manifolds, in bundles of floats
    COLLIDE_BLOCK = 256  // slots that are sorted out together
};

typedef struct collide_view {
    const environment *env;
    const tick_params *params;
    const struct collide_kernels *kernels;
    const shape_table *shapes;
    const bodies *bodies;
    const pairs *pairs;
    contacts *contacts;              // their manifolds
    const path_change *path_changes; // by row; null unless sweeps are to follow the changed paths
} collide_view;

// What one worker has done in this tick, or all of them.
typedef struct collide_counts {
    uint32_t clipped, recycled, swept, points, matched_points;
    uint32_t contact_changes; // state flags that changed
    uint32_t contact_flags;   // CONTACT_ON_TILE and CONTACT_HARD_HIT, if any contact was given them
    bool releasing;           // some contact is; see contacts/unload.h
} collide_counts;

// Carries over those of the listed contacts that can be, and lists the others in `due`. Gives how many.
typedef uint32_t refresh_kernel(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                                uint32_t count, uint32_t *due);
// Makes and matches manifolds. Gives the lanes that it left for the sweep, and puts the
// manifolds in `clipped`. `next` is only prefetched.
typedef uint32_t collide_kernel(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                                const pair_lanes *next, float *clipped);
// Starts from the manifolds in `clipped`, unless the view has path changes.
typedef void sweep_kernel(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                          const float *clipped);
// Refreshes or clips every contact in a run of slots.
typedef void collide_slots_kernel(const collide_view *view, collide_counts *counts, uint32_t begin,
                                  uint32_t end);
// Sweeps the listed contacts.
typedef void listed_slots_kernel(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                                 uint32_t count);
// Writes the geometry of a record for each lane, outside any tick.
typedef void manifold_kernel(const pair_lanes *lanes, const float *frames, float margin, float slop,
                             float *records);

typedef struct cull_kernels {
    // Whether any body is fast enough for its pairs to be culled.
    bool (*has_fast_body)(const collide_view *view);
    // Writes a path for each row, up to whole bundles.
    void (*find_paths)(const collide_view *view, straight_path *paths);
    // Sets a bit for each submitted pair that is culled. The bits come zeroed.
    void (*cull)(const collide_view *view, const straight_path *paths, uint32_t *bits);
    // Keeps in a list the pairs that may meet on paths that hard hits have changed. Gives how many.
    uint32_t (*keep_meeting)(const collide_view *view, const straight_path *paths, uint32_t *list,
                             uint32_t count);
} cull_kernels;

// `bit` is the round's; the lists take those of several too.
typedef struct hit_kernels {
    // Lets the listed contacts offer changes to their bodies' paths.
    void (*pass_on)(const collide_view *view, hit_paths *paths, uint32_t bit, slot_list contacts);
    // Lists the contacts of the bodies whose paths changed: the solid ones, and those that a sweep may make
    // so.
    void (*list_contacts)(const collide_view *view, const hit_paths *paths, uint32_t bit, slot_list *solid,
                          slot_list *separated);
    // Lists the submitted pairs of those bodies that have a bit in `among`. Gives how many.
    uint32_t (*list_pairs)(const collide_view *view, const hit_paths *paths, uint32_t bit,
                           const uint32_t *among, uint32_t *list);
} hit_kernels;

typedef struct collide_kernels {
    uint32_t lanes;
    refresh_kernel *recycle, *watch_gaps; // for contacts with points, and without
    collide_kernel *collide;
    sweep_kernel *sweep;
    collide_slots_kernel *collide_slots;
    listed_slots_kernel *sweep_slots;
    manifold_kernel *make_manifolds;
    leaf_search_kernel *find_leaves;
    const cull_kernels *culling;
    const hit_kernels *hard_hits;
} collide_kernels;

#endif
