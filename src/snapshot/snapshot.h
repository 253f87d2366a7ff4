// Saving and restoring all that lasts between ticks.
#ifndef ABUT_SNAPSHOT_SNAPSHOT_H
#define ABUT_SNAPSHOT_SNAPSHOT_H

#include "base/arena.h"
#include "contacts/contacts.h"
#include "expansions.h"
#include "sections.h"

// Between a contact's record and the dimension's saved manifold. Loading leaves the rest of the record alone.
typedef void save_manifold_fn(const float *record, uint8_t *to);
typedef void load_manifold_fn(const uint8_t *from, float *record);

typedef struct manifold_codec {
    save_manifold_fn *save;
    load_manifold_fn *load;
    // The same for the saved_gap of a contact without points. Null if the dimension keeps none.
    save_manifold_fn *save_gap;
    load_manifold_fn *load_gap;
} manifold_codec;

// save.c: the first gives the length, and the second writes that many bytes.
sections abut_plan_snapshot(const bodies *bodies, const contacts *contacts, const expansions *expansions,
                            const manifold_codec *codec);
void abut_write_snapshot(const bodies *bodies, const contacts *contacts, const expansions *expansions,
                         const manifold_codec *codec, const sections *sections, uint8_t *snapshot);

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

// load.c: the first makes room and changes nothing else. The second fills bodies and contacts that are empty.
abut_status abut_reserve_snapshot(const opened_snapshot *snapshot, bodies *bodies, contacts *contacts,
                                  expansions *expansions);
void abut_load_snapshot(const opened_snapshot *snapshot, const manifold_codec *codec, bodies *bodies,
                        contacts *contacts, expansions *expansions);

#endif
