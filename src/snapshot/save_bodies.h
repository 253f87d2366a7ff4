// The bodies of a snapshot: the last tick's rows, and then the stored bodies that have none. So a snapshot
// does not tell which were stored, and the first tick after a restore stores them again.
#ifndef ABUT_SNAPSHOT_SAVE_BODIES_H
#define ABUT_SNAPSHOT_SAVE_BODIES_H

#include "snapshot.h"

typedef struct snapshot_writer {
    const save_view *view;
    const sections *sections;
    uint8_t *bytes;
} snapshot_writer;

static inline uint8_t *room_for(const snapshot_writer *writer, section_tag tag)
{
    return writer->bytes + writer->sections->offset[tag];
}

void abut_plan_bodies(const save_view *view, sections *plan);
// Writes all but the positions. Until then their room is an index for abut_saved_index.
void abut_write_bodies(const snapshot_writer *writer);
uint32_t abut_saved_index(const snapshot_writer *writer, uint32_t stored);
void abut_write_positions(const snapshot_writer *writer);

#endif
