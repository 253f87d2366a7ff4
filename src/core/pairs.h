// The pairs of a tick, as submitted. Each tick overwrites the last one's, and notes whether that changed
// anything: an unchanged list needs no look-up at all.
#ifndef ABUT_CORE_PAIRS_H
#define ABUT_CORE_PAIRS_H

#include "abut/contacts.h"
#include "column.h"
#include "dimension.h"
#include "memory.h"

typedef struct material {
    float friction, restitution, restitution_threshold, rolling_resistance;
} material;

// The two surfaces of a pair, mixed.
typedef struct mixture {
    material material;
    float belt[2][3];
    uint32_t state; // its CONTACT_ flags
    uint32_t bad;   // 1 if a value is out of range
} mixture;

typedef enum given_kind {
    GIVEN_CIRCLES,
    GIVEN_FACE,
    GIVEN_WORLD
} given_kind;

// A manifold from the caller. Its first side is the one with the face, or else the one with the lower id.
typedef struct given_manifold {
    float normal[3];
    uint32_t kind;    // a given_kind
    float point[3];   // local: on the first side. World: the first point, from the first side's origin
    uint32_t swapped; // 1 if the first side is the contact's B
    float other[3];   // local: the two radii. World: the first point, from the second side's origin
    uint32_t fault;   // an abut_fault_cause
    float points[MAX_POINTS]
                [4]; // local: a clip point, and 0. World: an offset, and a separation. Or NO_POINT
    uint32_t feature[MAX_POINTS];
} given_manifold;

typedef struct pairs {
    uint32_t count, last_count;
    bool changed; // since the list was last looked up
    bool retyped; // some body's type has changed, likewise
    ARRAY(uint32_t) row[2];
    ARRAY(uint32_t) shape[2];         // handles; or 0, and an index into `given`
    ARRAY(uint32_t) part[2], mixture; // each exists once some pair has needed it; until then it is all 0
    ARRAY(mixture) mixtures;
    uint32_t mixture_count;
    ARRAY(given_manifold) given;
    uint32_t given_count;

    // Each pair's contact, or 0 if it is ignored; then the contacts that were kept.
    ARRAY(uint32_t) slot;
    ARRAY(uint32_t) last_slot;
    uint32_t kept_count, fault_count;

    ARRAY(uint32_t) links; // two rows each
    uint32_t link_count, last_link_count;
    bool links_changed;
} pairs;

static inline uint32_t part_of(const pairs *pairs, uint32_t side, size_t pair)
{
    return pairs->part[side].items ? pairs->part[side].items[pair] : 0;
}

static inline const mixture *mixture_of(const pairs *pairs, size_t pair)
{
    return &pairs->mixtures.items[pairs->mixture.items ? pairs->mixture.items[pair] : 0];
}

enum {
    PAIR_BLOCK = 256 // pairs are taken in at most this many at a time
};

// materials.c
enum {
    MIXER_SLOTS = 64
};

// Remembers recent mixtures, for the length of one call.
typedef struct mixer {
    const abut_pairs *pairs;
    uint64_t surfaces[MIXER_SLOTS];
    uint32_t mixture[MIXER_SLOTS]; // + 1
} mixer;

abut_status abut_check_surfaces(const abut_solver *solver, const abut_pairs *pairs);
// Gives each pair's mixture, or only the first if the block is not `varied`.
abut_status abut_mix_block(abut_solver *solver, mixer *mixer, span block, uint32_t *mixtures, bool *varied);
bool abut_material_in_range(const abut_solver *solver, const material *material);
// The BOUNCY and SPECIAL flags that a material calls for.
uint32_t abut_material_state(const abut_solver *solver, const material *material);

// manifolds_in.c: these read manifolds first to first + count of the caller's. `origin` has each side's
// position, and `flipped` says where the caller's A is to be the second side.
typedef struct manifold_sides {
    const double *origin[2];
    bool flipped;
} manifold_sides;

abut_status abut_take_local_manifolds(const abut_solver *solver, const abut_local_manifolds *given,
                                      uint32_t count, abut_local_manifolds *copy);
abut_status abut_take_manifolds(const abut_solver *solver, const abut_manifolds *given, uint32_t count,
                                abut_manifolds *copy);
abut_status abut_read_local_manifold(const abut_solver *solver, const abut_local_manifolds *from,
                                     uint32_t index, bool flipped, given_manifold *to);
abut_status abut_read_manifold(const abut_solver *solver, const abut_manifolds *from, uint32_t index,
                               const manifold_sides *sides, given_manifold *to);

// reduce.c: picks up to `most` (2 or 4) of the points, in their order. Gives how many.
uint32_t abut_reduce_points(const float (*points)[4], uint32_t count, const float normal[3], uint32_t most,
                            float slop, uint32_t *picked);

// faults.c
uint32_t abut_pair_fault(const pairs *pairs, uint32_t pair);
const char *abut_fault_text(uint32_t cause);
uint32_t abut_fault_count(const abut_solver *solver);
// ABUT_SET_ASIDE, with a message on the first fault, if the tick has any.
abut_status abut_warn_of_faults(const abut_solver *solver);

#endif
