// Turns a solver's calls into records. Each of these is called once the solver has accepted its call, so the
// arguments have been checked. None of them can fail the call.
#ifndef ABUT_RECORD_RECORDER_H
#define ABUT_RECORD_RECORDER_H

#include "abut/stages.h"
#include "contacts/pairs.h"
#include "finder/filters.h"
#include "shapes/table.h"
#include "snapshot/checkpoints.h"
#include "writer.h"

typedef struct record_view {
    const tick_params *params;
    const shape_table *shapes;
    const pairs *pairs;
    save_view world;
    const checkpoints *checkpoints;
    const filters *filters;
    const bool *surfaces_current; // the contacts were made from the finder's surfaces
} record_view;

typedef struct recorder {
    record_view view;
    writer writer;
    uint32_t ticks;

    // A stage that fails has done part of its work, which no record stands for. Unless it is repeated at
    // once, the recording has a gap: only shapes are recorded until a snapshot can be taken.
    record_kind failed_stage; // RECORD_KINDS for none
    bool in_gap;

    // A player lacks the oldest checkpoints, which were saved before the latest snapshot that it has.
    uint32_t unrecorded_checkpoints, recorded_checkpoints;
    uint64_t latest_checkpoint;
} recorder;

// recorder.c
void abut_open_recorder(recorder *recorder, const record_view *view, abut_write_fn write, void *user,
                        bool in_tick);
// Follows that and abut_record_all_shapes.
void abut_record_start(recorder *recorder);
// Starts a record. False if it is not to be written.
bool abut_open_record(recorder *recorder, record_kind kind);
void abut_record_call(recorder *recorder, record_kind kind);
void abut_record_id(recorder *recorder, record_kind kind, uint64_t id);
void abut_record_begin(recorder *recorder);
// Before a stage that takes a tick's input: a crash in it must leave that input written.
void abut_write_input(recorder *recorder);
// After any stage, whatever its status.
void abut_record_stage(recorder *recorder, const char *call, abut_status status, bool finished);
void abut_record_restore(recorder *recorder, const uint8_t *snapshot, size_t bytes);
void abut_record_clear(recorder *recorder);
void abut_record_checkpoint(recorder *recorder, uint64_t name, uint32_t depth);
void abut_record_rollback(recorder *recorder, uint64_t name);
void abut_record_dropped_checkpoints(recorder *recorder);
// After a search that was refused, which may have taken its surfaces all the same.
void abut_record_filters(recorder *recorder);

// record_input.c
void abut_record_bodies(recorder *recorder, const abut_bodies *given, uint32_t count);
void abut_record_joints(recorder *recorder, const abut_joints *given, uint32_t count);
void abut_record_links(recorder *recorder, const abut_column *a, const abut_column *b, uint32_t count);
// One or both of the manifolds are null. They have been taken.
void abut_record_pairs(recorder *recorder, const abut_pairs *given, const abut_local_manifolds *local,
                       const abut_manifolds *world, uint32_t count);
void abut_record_search(recorder *recorder, const abut_search *given);
void abut_record_edits(recorder *recorder, uint32_t first, const abut_edits *given, uint32_t count);
void abut_record_motion(recorder *recorder, const abut_motion *given, uint32_t count);

// record_shapes.c. The second writes all that the table holds.
void abut_record_shapes(recorder *recorder, const abut_shape *handles, uint32_t count);
void abut_record_all_shapes(recorder *recorder);

// The key of a report's contact.
static inline saved_key key_of_report(const save_view *world, const pairs *pairs, uint32_t report)
{
    const uint32_t slot = pairs->slot.items[report], *row = world->contacts->head.items[slot].row,
                   *part = world->contacts->info.items[slot].part;
    const uint64_t *id = world->bodies->now->id.items;
    return (saved_key){{id[row[0]], id[row[1]]}, {part[0], part[1]}};
}

#endif
