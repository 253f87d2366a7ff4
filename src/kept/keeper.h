// Kept bodies. A tick has rows for those that it needs, as if the caller had given them, and the others are
// in the store. Moving a body between the two changes no result.
//
// A stored body may have a row too, which is a copy that nothing can change: the ground under an awake body,
// or a sleeper beside an island that was brought back. Before anything may change a body, it leaves the
// store.
#ifndef ABUT_KEPT_KEEPER_H
#define ABUT_KEPT_KEEPER_H

#include "base/arena.h"
#include "base/params.h"
#include "joints/joints.h"
#include "store.h"

typedef struct keeper {
    bodies *bodies;
    store store;

    // These are made once the caller has given all of a tick's bodies.
    id_map resting; // the last tick's rows that may be kept
    id_map removed; // the ids that the caller has removed
    id_map lost;    // the shapes that it has destroyed
    bool indexed;   // `resting` is made; it is not needed while the caller gives every body

    // For those who mirror the kept bodies; see mirror.h.
    uint64_t tick, first_tick; // how many have begun, and that count when the world was last replaced
    ARRAY(uint64_t) rolled_back;
    uint32_t rolled_back_count;
} keeper;

void abut_init_keeper(keeper *keeper, bodies *bodies);
// Drops every stored body, and keeps the memory.
void abut_clear_keeper(keeper *keeper);
// Gives back the memory that lasts for one tick only.
void abut_release_indices(keeper *keeper);
void abut_release_keeper(keeper *keeper);

// Once the caller has given the tick's bodies: lets pairs and links name the kept ones.
abut_status abut_index_kept(keeper *keeper, const tick_params *params);
// Once the tick has all its rows.
static inline void close_rows(keeper *keeper) { keeper->bodies->find_kept = NULL; }
// The resting rows, unless they are indexed already.
abut_status abut_index_resting(keeper *keeper);

// Between those two calls: a kept body, whether or not the tick has a row for it. False if it was removed, or
// never was one.
bool abut_find_kept(const keeper *keeper, uint64_t id, packed_input *input);

typedef struct keep_view {
    const tick_params *params;
    keeper *keeper;
    pairs *pairs;
    contacts *contacts;
    joints *joints;
} keep_view;

// The last tick's rows of a joint's bodies, or NONE for one that is not resting.
static inline void find_resting_rows(const keeper *keeper, const joint *own, uint32_t row[2])
{
    for (size_t side = 0; side < 2; side++)
        row[side] = own->fault ? NONE : find_id(&keeper->resting, own->input.body[side]);
}

// put_away.c: stores the islands that the tick has no row for, and the bodies that are not dynamic.
abut_status abut_put_away(const keep_view *view, scope scratch, uint32_t *changes);
// bring_back.c: takes out of the store all that the tick may change, as rows and contacts of the last tick.
abut_status abut_bring_back(const keep_view *view, uint32_t *changes);

// gather.c: before the bodies are checked. Does both, and then gives the tick a row for each kept body that
// it needs. If it runs out of memory it can be repeated, and `changes` has what it did.
abut_status abut_gather_kept(const keep_view *view, scope scratch, uint32_t *changes);

#endif
