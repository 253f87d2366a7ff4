// For a layer that keeps its own record of every body, such as a tree of their bounds. It reads the bodies
// that the caller gave from the tick's rows, and hears from here what has become of the rest.
#ifndef ABUT_KEPT_MIRROR_H
#define ABUT_KEPT_MIRROR_H

#include "keeper.h"

// In temporary memory. An id may be listed twice, and may be of a body that the caller gave.
typedef struct kept_changes {
    uint64_t *id;
    uint32_t count;
    bool all; // every kept body is listed, and the mirror must drop any other that was not given
} kept_changes;

// Once the caller has given the tick's bodies, and before they are checked. Lists the bodies that may have
// changed or gone without being given, since the tick in `seen`, which starts as 0 and which the mirror then
// sets to keeper.tick. The mirror must also look again at those that were given in that tick and not in this.
// abut_find_kept tells what each is now.
abut_status abut_list_kept_changes(const keeper *keeper, uint64_t seen, scope *scratch,
                                   kept_changes *changes);

// Before a checkpoint is restored: notes the bodies that undoing the edits from `first_edit` on may change.
abut_status abut_note_rollback(keeper *keeper, uint32_t first_edit);

// As a tick begins.
static inline void count_tick(keeper *keeper) { keeper->tick++; }
// Once a tick has checked its bodies, so that a mirror has had its turn.
static inline void drop_rollbacks(keeper *keeper) { keeper->rolled_back_count = 0; }

#endif
