// The records of the world as a whole, and of the stages of a tick.
#include "recorder.h"
#include "results.h"
#include "tuning/recording.h"

bool abut_open_record(recorder *recorder, record_kind kind)
{
    writer *writer = &recorder->writer;
    if (recorder->failed_stage != RECORD_KINDS && recorder->failed_stage != kind && !recorder->in_gap) {
        put_word(writer, RECORD_GAP);
        recorder->in_gap = true;
    }
    recorder->failed_stage = RECORD_KINDS;
    if (recorder->in_gap && kind > RECORD_DESTROY_SHAPE)
        return false;
    if (writer->length >= CHUNK_BYTES)
        abut_end_chunk(writer, ENDS_NOTHING);
    put_word(writer, kind);
    return writer->status == ABUT_OK;
}

void abut_record_call(recorder *recorder, record_kind kind) { (void)abut_open_record(recorder, kind); }

void abut_record_id(recorder *recorder, record_kind kind, uint64_t id)
{
    if (abut_open_record(recorder, kind))
        put_wide(&recorder->writer, id);
}

void abut_record_filters(recorder *recorder)
{
    const filters *filters = recorder->view.filters;
    if (filters->known_count == 0 || !abut_open_record(recorder, RECORD_FILTERS))
        return;
    const saved_filters saved = {filters->surface_count, filters->known_count, filters->has_table,
                                 filters->has_edits, *recorder->view.surfaces_current};
    abut_put_bytes(&recorder->writer, &saved, sizeof saved);
    abut_put_bytes(&recorder->writer, filters->surfaces.items, saved.known_count * sizeof(abut_surface));
    abut_put_bytes(&recorder->writer, filters->marks.items, saved.known_count);
}

static void count_checkpoints(recorder *recorder, uint32_t recorded)
{
    const uint32_t count = recorder->view.checkpoints->count;
    recorder->recorded_checkpoints = at_most(recorded, count);
    recorder->unrecorded_checkpoints = count - recorder->recorded_checkpoints;
}

// Between ticks: writes all but the shapes that later results depend on, and so closes any gap.
static void record_state(recorder *recorder)
{
    recorder->in_gap = false;
    recorder->failed_stage = RECORD_KINDS;
    count_checkpoints(recorder, 0);
    if (!abut_open_record(recorder, RECORD_RESTORE))
        return;
    const float_mode mode = abut_enter_float_mode();
    const sections plan = abut_plan_snapshot(&recorder->view.world);
    put_wide(&recorder->writer, plan.bytes);
    uint8_t *room = abut_put_room(&recorder->writer, plan.bytes);
    if (room) {
        abut_write_snapshot(&recorder->view.world, &plan, room);
        abut_seal_snapshot(&recorder->writer.env, &plan, room);
    }
    abut_leave_float_mode(mode);
    abut_record_filters(recorder);
}

void abut_open_recorder(recorder *recorder, const record_view *view, abut_write_fn write, void *user,
                        bool in_tick)
{
    memset(recorder, 0, sizeof *recorder);
    recorder->view = *view;
    recorder->failed_stage = RECORD_KINDS;
    recorder->in_gap = in_tick;
    abut_open_writer(&recorder->writer, view->shapes->env, write, user);
}

void abut_record_start(recorder *recorder)
{
    if (!recorder->in_gap)
        record_state(recorder);
    abut_end_chunk(&recorder->writer, ENDS_NOTHING);
}

void abut_record_begin(recorder *recorder)
{
    abut_age_arrays(&recorder->writer);
    if (abut_open_record(recorder, RECORD_BEGIN))
        abut_put_bytes(&recorder->writer, &recorder->view.params->tick, sizeof(abut_tick));
}

void abut_write_input(recorder *recorder)
{
    if (!recorder->in_gap && has_records(&recorder->writer))
        abut_end_chunk(&recorder->writer, ENDS_INPUT);
}

static void record_results(recorder *recorder)
{
    writer *writer = &recorder->writer;
    const bodies *bodies = recorder->view.world.bodies;
    const uint32_t rows = rows_compared(bodies, recorder->view.params);
    if (!abut_open_record(recorder, RECORD_RESULTS))
        return;
    uint16_t *by_row = abut_array_room(writer, rows * sizeof *by_row);
    if (!by_row)
        return;
    put_wide(writer, abut_hash_results(bodies, recorder->view.params, by_row));
    put_word(writer, rows);
    abut_put_array(writer, 0, rows * sizeof *by_row);
    abut_end_chunk(writer, ENDS_TICK);
    recorder->ticks += writer->status == ABUT_OK;
}

static record_kind stage_named(const char *call)
{
    record_kind kind = RECORD_COLLIDE;
    while (kind < RECORD_SOLVE && strcmp(abut_record_name(kind), call) != 0)
        kind++;
    ASSERT(strcmp(abut_record_name(kind), call) == 0);
    return kind;
}

void abut_record_stage(recorder *recorder, const char *call, abut_status status, bool finished)
{
    const record_kind kind = stage_named(call);
    if (status < ABUT_OK) {
        const bool repeats = recorder->failed_stage == RECORD_KINDS || recorder->failed_stage == kind;
        // No call repeats a gap, so two different stages that fail in a row leave one.
        recorder->failed_stage = repeats ? kind : RECORD_GAP;
        return;
    }
    abut_record_call(recorder, kind);
    if (finished && recorder->in_gap)
        record_state(recorder);
    else if (finished)
        record_results(recorder);
}

void abut_record_restore(recorder *recorder, const uint8_t *snapshot, size_t bytes)
{
    if (abut_open_record(recorder, RECORD_RESTORE)) {
        put_wide(&recorder->writer, bytes);
        abut_put_bytes(&recorder->writer, snapshot, bytes);
        count_checkpoints(recorder, 0);
    } else {
        record_state(recorder);
    }
}

void abut_record_clear(recorder *recorder)
{
    if (abut_open_record(recorder, RECORD_CLEAR))
        count_checkpoints(recorder, 0);
    else
        record_state(recorder);
}

void abut_record_checkpoint(recorder *recorder, uint64_t name, uint32_t depth)
{
    const uint32_t had = recorder->recorded_checkpoints;
    if (!abut_open_record(recorder, RECORD_SAVE_CHECKPOINT))
        return;
    put_wide(&recorder->writer, name);
    put_word(&recorder->writer, depth);
    count_checkpoints(recorder, had + (had == 0 || recorder->latest_checkpoint != name));
    recorder->latest_checkpoint = name;
}

// A player that lacks the checkpoint is given a snapshot of it, and saves that in its place.
void abut_record_rollback(recorder *recorder, uint64_t name)
{
    const uint32_t count = recorder->view.checkpoints->count;
    if (count > recorder->unrecorded_checkpoints && abut_open_record(recorder, RECORD_RESTORE_CHECKPOINT)) {
        put_wide(&recorder->writer, name);
        count_checkpoints(recorder, count - recorder->unrecorded_checkpoints);
        recorder->latest_checkpoint = name;
        return;
    }
    record_state(recorder);
    abut_record_checkpoint(recorder, name, 1);
}

void abut_record_dropped_checkpoints(recorder *recorder)
{
    abut_record_call(recorder, RECORD_DROP_CHECKPOINTS);
    count_checkpoints(recorder, 0);
}
