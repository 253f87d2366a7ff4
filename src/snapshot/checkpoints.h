// A checkpoint is a snapshot of the rows and the pair table, and a place in the store's journal. So it costs
// what a tick sees, and undoing the journal costs what has been put away and brought back since.
#ifndef ABUT_SNAPSHOT_CHECKPOINTS_H
#define ABUT_SNAPSHOT_CHECKPOINTS_H

#include "snapshot.h"

// A snapshot that never leaves the solver, and so has no headers and needs no checks.
typedef struct held_snapshot {
    sections sections;
    ARRAY(uint8_t) bytes;
} held_snapshot;

// Of all but the store. If this fails, `held` is as it was.
abut_status abut_hold_snapshot(held_snapshot *held, const save_view *view);

static inline opened_snapshot open_held(const held_snapshot *held)
{
    return (opened_snapshot){held->bytes.items, held->sections};
}

typedef struct checkpoint {
    uint64_t name;
    uint32_t first_edit; // of those that were made after it
    held_snapshot snapshot;
} checkpoint;

typedef struct checkpoints {
    ARRAY(checkpoint) list; // the oldest first; those after `count` only hold memory for later ones
    uint32_t count;
} checkpoints;

// `store` is the view's. Keeps the latest `depth`.
abut_status abut_add_checkpoint(checkpoints *all, const save_view *view, store *store, uint64_t name,
                                uint32_t depth);
// The latest with this name, or null.
const checkpoint *abut_find_checkpoint(const checkpoints *all, uint64_t name);
// Takes the store back to a checkpoint, and drops the later ones.
void abut_rewind_to(checkpoints *all, store *store, const checkpoint *target);
void abut_clear_checkpoints(checkpoints *all, store *store);

// Of the snapshots, the journal, and the records that only the journal holds.
uint64_t abut_checkpoint_bytes(const checkpoints *all, const store *store);
// Gives back the memory of those after `count`.
void abut_trim_checkpoints(checkpoints *all, const environment *env);

#endif
