// The pairs of a tick, as submitted. Each tick overwrites the last one's, and notes whether that changed
// anything: an unchanged list needs no look-up at all.
#ifndef ABUT_CONTACTS_PAIRS_H
#define ABUT_CONTACTS_PAIRS_H

#include "abut/contacts.h"
#include "abut/reports.h"
#include "base/memory.h"
#include "shapes/features.h"

typedef struct material {
    float friction, restitution, restitution_threshold, rolling_resistance;
} material;

// The two surfaces of a pair, mixed.
typedef struct mixed_surface {
    material material;
    float belt[2][3];
    uint32_t state; // its CONTACT_ flags
    uint32_t bad;   // 1 if a value is out of range
} mixed_surface;

typedef enum given_kind {
    GIVEN_CIRCLES,
    GIVEN_FACE,
    GIVEN_WORLD
} given_kind;

// A manifold from the caller. Its first side is the one with the face, or else the one with the lower id. A
// list of them has only the floats that the dimension needs; see given_at.
typedef struct given_manifold {
    uint8_t kind;    // a given_kind
    uint8_t swapped; // 1 if the first side is the contact's B
    uint8_t fault;   // an abut_fault_cause
    uint8_t zero;
    float fields[31]; // see given_layout
} given_manifold;

// Where a given manifold has its fields, in floats from its start. A point that it lacks has zeros, no
// feature and the separation NO_POINT.
typedef struct given_layout {
    uint32_t axes, max_points;
    uint32_t normal;
    uint32_t point;       // local: on the first side. World: the first point, from the first side's origin
    uint32_t other;       // local: the two radii. World: the first point, from the second side's origin
    uint32_t points;      // local: the clip points. World: offsets from the first point
    uint32_t separations; // local: 0
    uint32_t features;
    uint32_t floats;
} given_layout;

static inline given_layout given_layout_of(uint32_t axes)
{
    const uint32_t count = 2 * axes - 2, points = 1 + 3 * axes, separations = points + count * axes;
    return (given_layout){
        axes, count, 1, 1 + axes, 1 + 2 * axes, points, separations, separations + count, 8 * count};
}

static inline given_manifold *given_at(const float *list, size_t index, uint32_t axes)
{
    return (given_manifold *)(list + index * given_layout_of(axes).floats);
}

// Values that the caller mixed itself, and that replace those of the surfaces.
typedef struct ready_material {
    material material;
    uint32_t given; // a bit for each of its four values that is there
} ready_material;

// A submitted pair that holds a composite shape. It has no contact, and the pairs of its leaves stand for it.
typedef struct composite_pair {
    uint32_t pair;
    uint32_t surface[2]; // where each side's are in the palette; NONE if all its leaves take the pair's own
    ready_material ready;
    uint32_t first_leaf_pair, leaf_pair_count;
} composite_pair;

// The same, for a direct route.
typedef struct direct_pair {
    uint32_t pair, first_leaf_pair;
} direct_pair;

typedef struct pairs {
    const environment *env;
    uint32_t count, last_count;
    uint32_t submitted, last_submitted; // the first of those, which the caller gave; the rest are of leaves
    bool changed;                       // since the list was last looked up

    ARRAY(uint32_t) row[2];
    ARRAY(uint32_t) shape[2]; // handles; 0 for a pair with a manifold from the caller
    // Each of these exists once some pair has needed it. Until then it is all 0.
    ARRAY(uint32_t) part[2], surface, given_index;
    ARRAY(mixed_surface) surfaces;
    uint32_t surface_count;
    ARRAY(float) given;
    uint32_t given_count;
    bool has_given_faults; // or may have
    bool had_given;        // the last list may have some, so a shape handle that repeats it may be 0

    // The composite pairs whose leaves have surfaces of their own, in the order submitted.
    ARRAY(composite_pair) surfaced;
    uint32_t surfaced_count;
    // The routes of composite pairs; see composites/route.h. Each list is in the order of its leaves.
    ARRAY(uint32_t) composite_bits; // by submitted pair, if has_composites
    ARRAY(direct_pair) direct;
    ARRAY(composite_pair) composites; // those that are searched; the last `late_count` since a hard hit
    uint32_t direct_count, composite_count, late_count;
    uint32_t first_searched; // of the pairs of leaves, those before this are of direct routes
    bool has_composites;
    ARRAY(abut_surface) palette; // copies of the caller's surfaces that leaves may name
    uint32_t palette_count;
    uint32_t submitted_surfaces; // the first of `surfaces`; the rest were mixed for leaves
    uint32_t all_surfaces;       // both, as the leaves were last listed

    // A bit for each of the first `tested` pairs that is culled; see culled.h.
    ARRAY(uint32_t) culled;
    uint32_t tested, culled_count;
    ARRAY(uint32_t) spared; // the culled pairs whose contacts must last all the same
    uint32_t spared_count;

    // Each pair's contact, or 0 if it is ignored or culled; then the contacts that were kept.
    ARRAY(uint32_t) slot;
    ARRAY(uint32_t) last_slot;   // during a look-up: the last list's contacts, with no gaps
    ARRAY(uint32_t) last_rank;   // likewise: by the last list's pairs, how many of those come before
    ARRAY(atomic_uchar) claimed; // likewise: by slot, 1 once a pair has the contact
    ARRAY(uint32_t) unsettled;   // likewise: a bit for each pair whose contact is new or contested
    uint32_t kept_count, fault_count;
    bool has_duplicates;
    uint32_t conflict_count; // duplicates that differ from the copy that is used

    ARRAY(uint32_t) links; // two rows each
    uint32_t link_count, last_link_count;
    bool links_changed;
} pairs;

static inline uint32_t part_of(const pairs *pairs, uint32_t side, size_t pair)
{
    return pairs->part[side].items ? pairs->part[side].items[pair] : 0;
}

static inline const mixed_surface *surface_of(const pairs *pairs, size_t pair)
{
    return &pairs->surfaces.items[pairs->surface.items ? pairs->surface.items[pair] : 0];
}

enum {
    PAIR_BLOCK = 256 // pairs are taken in at most this many at a time
};

static inline bool is_given(const pairs *pairs, size_t pair) { return pairs->shape[0].items[pair] == 0; }

static inline const given_manifold *given_of(const pairs *pairs, size_t pair)
{
    ASSERT(is_given(pairs, pair));
    return given_at(pairs->given.items, pairs->given_index.items[pair], pairs->env->dimension->axes);
}

// An abut_fault_cause.
static inline uint32_t pair_fault(const pairs *pairs, size_t pair)
{
    if (surface_of(pairs, pair)->bad)
        return ABUT_FAULT_MATERIAL;
    return is_given(pairs, pair) ? given_of(pairs, pair)->fault : ABUT_FAULT_NONE;
}

// Has the next list checked and looked up in full, even if it repeats the last.
static inline void distrust_pairs(pairs *pairs) { pairs->changed = true; }

// Starts an empty list, which overwrites the last.
static inline void open_pairs(pairs *pairs)
{
    pairs->had_given =
        pairs->given_count > 0 || (pairs->had_given && pairs->submitted < pairs->last_submitted);
    pairs->has_given_faults = false;
    pairs->count = pairs->surface_count = pairs->given_count = pairs->link_count = 0;
    pairs->submitted = pairs->submitted_surfaces = pairs->palette_count = 0;
    pairs->surfaced_count = pairs->first_searched = 0;
}

// Forgets the last list too.
static inline void clear_pairs(pairs *pairs)
{
    open_pairs(pairs);
    pairs->last_count = pairs->last_submitted = pairs->kept_count = 0;
    pairs->tested = pairs->culled_count = pairs->spared_count = 0;
    pairs->direct_count = pairs->composite_count = pairs->late_count = 0;
    pairs->conflict_count = 0;
    pairs->has_composites = false;
}

#endif
