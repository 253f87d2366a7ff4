// The pair finder's state. Each body with a shape has a proxy, which has a box and a loose box around that.
// The candidates are the pairs whose loose boxes overlap, so only a proxy that leaves its loose box searches
// the trees. All that is history. The pairs that are found are the candidates whose boxes overlap, and those
// depend on the bodies alone.
#ifndef ABUT_FINDER_FINDER_H
#define ABUT_FINDER_FINDER_H

#include "base/id_map.h"
#include "base/params.h"
#include "base/tasks.h"
#include "bodies/bodies.h"
#include "filters.h"
#include "kept/keeper.h"
#include "proxy_tree.h"
#include "shapes/leaves.h"

// The trees. The proxies of the live one are those whose pairs are submitted.
enum {
    RESTING_TREE,
    LIVE_TREE
};

static inline uint32_t tree_of(uint32_t state)
{
    return state & PROXY_IN_LIVE_TREE ? LIVE_TREE : RESTING_TREE;
}

// A shape's core lies within a box, middle ± axis[0] ± axis[1] ± axis[2], and within `reach` of `centre`.
typedef struct shape_record {
    float middle[3], radius;
    float centre[3], reach;
    float axis0[3], outer_radius;
    float axis1[3], thickness; // FLT_MAX if it has no inside for another shape to be driven into
    float axis2[3];
    uint32_t digest;
    abut_shape handle;
    uint32_t most_surface, unused[2];
} shape_record;

// Where a proxy may go within the tick, with no margin. It is relative to an anchor near the body's origin,
// so that it is as precise far from the world's origin as near it.
typedef struct swept_box {
    float anchor[3], reach; // the shape stays within `reach` of the anchor, as that moves by `motion`
    float lower[3], thickness;
    float upper[3], turning; // the most that its spin moves a point of its core
    float motion[3], bounce; // 1 + its greatest restitution, or 0 if it pushes nothing
} swept_box;

typedef struct proxy_list {
    ARRAY(uint32_t) index;
    uint32_t count;
} proxy_list;

// Pairs of proxies.
typedef struct pair_span {
    uint32_t *side[2];
    uint32_t count;
} pair_span;

// What has become of the solver's bodies since the latest search that succeeded.
typedef enum world_fate {
    WORLD_FOLLOWED,
    WORLD_CLEARED,
    WORLD_RESTORED // a snapshot lacks the poses of awake bodies, so the proxies cannot follow it
} world_fate;

typedef struct finder {
    // By proxy.
    ARRAY(proxy) proxies;
    ARRAY(proxy_tag) tags;
    ARRAY(swept_box) boxes;
    ARRAY(loose_box) loose;
    ARRAY(uint32_t) slots; // in its tree; if it is free, the next free proxy + 1
    ARRAY(uint32_t) marks; // 0 between the steps that use them
    uint32_t proxy_count, first_free;
    id_map by_id; // of the proxies that are used

    proxy_list by_row;       // of the latest search; NONE for a body with no proxy
    ARRAY(uint64_t) row_ids; // likewise
    proxy_list live, due;
    uint64_t seen_tick;               // of the keeper, in the latest search that succeeded
    ARRAY(shape_record) shapes;       // by entry
    float most_thinness, most_bounce; // of any proxy that there has been; thinness is 1 / thickness
    filters filters;

    proxy_tree trees[FINDER_TREES];
    double origin[3];
    proxy_tree deflected_tree; // of the grown boxes, within a search

    // Each has a live side. They are in order of their ids, with the lower on side 0.
    ARRAY(uint32_t) candidates[2];
    uint32_t candidate_count;
    bool crowded;   // they may lack pairs whose boxes did not overlap, so they serve for one tick only
    bool has_fast;  // some proxy may be
    bool has_still; // some proxy may have PROXY_STILL
    bool unsettled; // the latest search failed, so only the proxies' ids and the trees can be trusted
    bool searched;  // in this tick
    world_fate fate;
    abut_search_counters work;
} finder;

typedef struct finder_view {
    const environment *env;
    const tick_params *params;
    const tasks *tasks;
    const struct finder_kernels *kernels;
    leaf_search_kernel *find_leaves;
    const shape_table *shapes;
    const bodies *bodies;
    const keeper *keeper;
    const struct joints *joints;
    finder *finder;
} finder_view;

static inline bool is_flat(const finder_view *view) { return view->env->dimension->axes == 2; }

// Two boxes that are this far apart still overlap.
static inline float box_margin(const tick_params *params) { return params->margin + params->fall; }

static inline pair_span candidates_of(const finder *finder)
{
    return (pair_span){{finder->candidates[0].items, finder->candidates[1].items}, finder->candidate_count};
}

// Sets flags, and lists the proxy to be placed. The lists of proxies always have room for all.
static inline void make_due(finder *finder, uint32_t index, uint32_t flags)
{
    uint32_t *state = &finder->tags.items[index].state;
    finder->due.index.items[finder->due.count] = index;
    finder->due.count += !(*state & PROXY_DUE);
    *state |= flags | PROXY_DUE;
}

#endif
