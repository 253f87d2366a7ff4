// Saving and restoring all that lasts between ticks.
#ifndef ABUT_SNAPSHOT_SNAPSHOT_H
#define ABUT_SNAPSHOT_SNAPSHOT_H

#include "base/arena.h"
#include "codec.h"
#include "expansions.h"
#include "joints/joints.h"
#include "kept/store.h"
#include "sections.h"

// All that lasts between ticks.
typedef struct save_view {
    const bodies *bodies;
    const contacts *contacts;
    const expansions *expansions;
    const joints *joints;
    const store *store; // may be empty
    const manifold_codec *codec;
} save_view;

// save.c: the first gives the length, and the second writes the sections' elements, which are then to be
// sealed.
sections abut_plan_snapshot(const save_view *view);
void abut_write_snapshot(const save_view *view, const sections *sections, uint8_t *snapshot);

// A snapshot of the current format, all of whose counts, indices and flags have been checked.
typedef struct opened_snapshot {
    const uint8_t *bytes;
    sections sections;
} opened_snapshot;

static inline const uint8_t *elements_of(const opened_snapshot *snapshot, section_tag tag)
{
    return snapshot->bytes + snapshot->sections.offset[tag];
}

// open.c: one of an older format is converted, into `scratch`.
abut_status abut_open_snapshot(const environment *env, const uint8_t *bytes, size_t length, scope *scratch,
                               opened_snapshot *opened);

typedef struct load_view {
    bodies *bodies;
    contacts *contacts;
    expansions *expansions;
    joints *joints;
    const manifold_codec *codec;
} load_view;

// load.c: the first makes room and changes nothing else. The second fills a world that is empty.
abut_status abut_reserve_snapshot(const opened_snapshot *snapshot, const load_view *view);
void abut_load_snapshot(const opened_snapshot *snapshot, const load_view *view);

#endif
