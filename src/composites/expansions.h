// What lasts of each composite pair from tick to tick. Its leaves are narrowed down in two steps:
// - The candidates are those within a wide region around the smaller shape. They serve for as long as the
//   pair's motion stays in that region. A pair that moves too fast for one has those along its path instead.
// - The listed ones get contacts. Of a few candidates, or those along a path, that is all. Of many in a wide
//   region, it is those that are near the path of this tick.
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

// All that is within `margin` of side 1 at this pose. A margin of 0 means that there is no region.
typedef struct search_region {
    float position[3], margin;
    float rotation[4];
} search_region;

// The same as side 1 moves on from there; see leaf_query.
typedef struct search_path {
    search_region start;
    float sweep[3], travel;     // the farthest that any of its points may move in the tick
    float turn[3], speculative; // that part of its margin, in the tick that it was found in
} search_path;

typedef enum expansion_flag {
    EXPANSION_STILL = 1 << 0,  // its path has no motion and a margin to spare, and may serve later ticks
    EXPANSION_RESTED = 1 << 1, // neither body was active, so nothing of it serves once one is
    EXPANSION_SEARCHED =
        1 << 2, // it has its candidates; one from a snapshot has only its region and its path
} expansion_flag;

// A box around the core of side 1, along the axes of its body.
typedef struct tracked_box {
    float centre[3], thickness;
    float half[3], unused;
} tracked_box;

typedef struct expansion {
    expansion_key key;
    search_region region;
    search_path path;
    tracked_box box;
    uint32_t first, count;               // its candidates
    uint32_t first_listed, listed_count; // in `listed`, which has nothing for it if all are
    uint32_t flags;
    uint32_t late; // how many of its last leaves were found after a hard hit in this tick
    uint32_t unused[2];
} expansion;

// One for each of a tick's composite pairs, in their order.
typedef struct expansion_set {
    ARRAY(expansion) list;
    ARRAY(uint32_t) listed; // each counts from the first candidate of its expansion
    uint32_t count, listed_count;
} expansion_set;

// Each tick makes `next` from `now`, and then they change places. Candidates stay where they are, and new
// ones are appended, until most of the room is taken by those that were dropped.
typedef struct expansions {
    expansion_set now, next;
    ARRAY(leaf_pair) candidates;
    ARRAY(held_leaves) held; // of each candidate, from when it is first listed
    uint32_t used, dropped;
} expansions;

static inline leaf_list listed_leaves(const expansions *expansions, const expansion_set *set,
                                      const expansion *own)
{
    return (leaf_list){expansions->candidates.items + own->first, expansions->held.items + own->first,
                       own->listed_count < own->count ? set->listed.items + own->first_listed : NULL,
                       own->listed_count};
}

// Closes the gaps between the candidates of `now`, if they are many.
abut_status abut_pack_candidates(expansions *expansions, const environment *env, scope scratch);
// Appends candidates that are not held, and gives them to an expansion.
abut_status abut_add_candidates(expansions *expansions, const environment *env, const leaf_pair *found,
                                uint32_t count, expansion *own);
// Lets go of an expansion's candidates.
void abut_drop_candidates(expansions *expansions, shape_table *shapes, const expansion *own);
// Drops every expansion, and keeps the memory.
void abut_clear_expansions(expansions *expansions, shape_table *shapes);
void abut_release_expansions(expansions *expansions, shape_table *shapes);

// For a snapshot: makes room, and then adds to an empty set.
abut_status abut_reserve_expansions(expansions *expansions, const environment *env, uint32_t count);
void abut_restore_expansion(expansions *expansions, const expansion *restored);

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
