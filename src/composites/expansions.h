// What lasts of each composite pair from tick to tick: the region in which its leaves were last searched
// for, and those that were found. They are used again for as long as the pair's motion stays in that region.
#ifndef ABUT_COMPOSITES_EXPANSIONS_H
#define ABUT_COMPOSITES_EXPANSIONS_H

#include "base/arena.h"
#include "contacts/leaf_pairs.h"

// Here side 1 is the smaller shape, whose motion is followed in the frame of side 0.
typedef struct expansion_key {
    uint64_t id[2];
    uint32_t part[2];
    uint32_t digest[2]; // of the shapes
} expansion_key;

// All that is within `margin` of side 1, as it moves by `sweep` from `pose`.
typedef struct search_region {
    placement pose;
    float sweep[3], margin;
} search_region;

typedef enum expansion_flag {
    EXPANSION_LASTING = 1 << 0,  // its region has no sweep, and may serve later ticks
    EXPANSION_SEARCHED = 1 << 1, // it holds its leaves; one from a snapshot has only its region
} expansion_flag;

// A box around side 1, along the axes of its body.
typedef struct tracked_box {
    float centre[3], thickness;
    float half[3], unused;
} tracked_box;

typedef struct expansion {
    expansion_key key;
    search_region region;
    tracked_box box;
    uint32_t first, count; // in `leaves`
    uint32_t flags;
    uint32_t late; // how many of its last leaves were found after a hard hit, and are yet to be clipped
} expansion;

// One for each of a tick's composite pairs, in their order.
typedef struct expansion_set {
    ARRAY(expansion) list;
    ARRAY(held_leaves) leaves;
    uint32_t count, leaf_count;
} expansion_set;

// Each tick makes `next` from `now`, and then they change places.
typedef struct expansions {
    expansion_set now, next;
} expansions;

void abut_let_go_of_leaves(shape_table *shapes, const held_leaves *leaves, uint32_t count);
// Drops every expansion, and keeps the memory.
void abut_clear_expansions(expansions *expansions, shape_table *shapes);
void abut_release_expansions(expansions *expansions, shape_table *shapes);

// For a snapshot: makes room, and then adds to an empty set.
abut_status abut_reserve_expansions(expansions *expansions, const environment *env, uint32_t count);
void abut_restore_expansion(expansions *expansions, const expansion_key *key, const search_region *region,
                            bool lasting);

// Finds expansions by their keys.
typedef struct expansion_index {
    const expansion_set *set;
    uint32_t *buckets; // an open hash table of indices + 1, made when it is first needed
    uint32_t mask;
    uint32_t next; // where the next one is if the pairs come in the last tick's order
} expansion_index;

// Gives NONE if there is none. Sets `replaced` if there is one for the same ids and parts but other shapes.
abut_status abut_find_expansion(expansion_index *index, const expansion_key *key, scope *scratch,
                                uint32_t *found, bool *replaced);

#endif
