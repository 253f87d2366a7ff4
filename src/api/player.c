// The calls that open a recording, and play it tick by tick.
#include "player.h"
#include "2d/dimension.h"
#include "3d/dimension.h"
#include "record/results.h"
#include "shapes/chosen_handles.h"

#include <inttypes.h>

abut_status abut_create_player(const abut_options *given, abut_player **made)
{
    if (!made)
        return ABUT_BAD_ARGUMENT;
    *made = NULL;
    abut_options options;
    TRY(abut_take_solver_options(given, &options));
    allocator source;
    abut_player *player = abut_allocate_object(&options, sizeof *player, &source);
    if (!player)
        return ABUT_OUT_OF_MEMORY;
    player->env = (environment){NULL, 1, &player->allocator, &player->message, NULL};
    player->allocator = source;
    player->arena = (arena){.env = &player->env};
    player->options = options;
    player->options.size = sizeof options;
    *made = player;
    return ABUT_OK;
}

void abut_destroy_player(abut_player *player)
{
    if (!player)
        return;
    abut_destroy(player->solver);
    abut_release_ids(&player->kept_reports, &player->env);
    abut_release_arena(&player->arena);
    const allocator allocator = player->allocator;
    ASSERT(allocator.bytes == 0);
    allocator.release(allocator.user, player, sizeof *player);
}

const char *abut_player_error(const abut_player *player)
{
    return player ? player->message.text : "the player is null";
}

abut_solver *abut_player_solver(const abut_player *player) { return player ? player->solver : NULL; }

static abut_status make_solver(const abut_player *player, const checked_recording *checked,
                               abut_solver **made)
{
    abut_options options = player->options;
    options.length_unit = checked->header.length_unit;
    abut_status status =
        abut_create(checked->header.axes == 2 ? &abut2_tables : &abut3_tables, &options, made);
    if (status == ABUT_OK)
        status = abut_set_entries_aside(&(*made)->shapes, checked->shape_entries);
    if (status == ABUT_OK)
        return ABUT_OK;
    abut_destroy(*made);
    return abut_fail(&player->env, status, "cannot make a solver for the recording: %s",
                     abut_status_text(status));
}

static abut_status open_recording(abut_player *player, const uint8_t *bytes, size_t length,
                                  abut_recording *recording)
{
    if (!recording || (!bytes && length))
        return abut_fail(&player->env, ABUT_BAD_ARGUMENT, "abut_open_recording: %s is null",
                         recording ? "bytes" : "recording");
    TRY(abut_check_size(&player->env, "abut_recording", recording->size, sizeof *recording));
    checked_recording checked;
    abut_solver *solver = NULL;
    (void)abut_fail(&player->env, ABUT_OK, "%s", "");
    TRY(abut_check_chunks(&player->env, bytes, length, &checked));
    TRY(make_solver(player, &checked, &solver));

    const recording_header *header = &checked.header;
    abut_destroy(player->solver);
    player->solver = solver;
    player->env.dimension = solver->env.dimension;
    player->env.length_unit = header->length_unit;
    player->recording = checked;
    player->reader = (reader){&player->env, bytes, sizeof *header, sizeof *header, 0};
    player->ticks = 0;
    player->failed = false;
    const abut_recording own = {
        recording->size,     header->axes,
        header->length_unit, {header->version[0], header->version[1], header->version[2]},
        checked.ticks,       checked.end};
    give_struct(recording, own.size, &own, sizeof own);
    return ABUT_OK;
}

abut_status abut_open_recording(abut_player *player, const void *bytes, size_t length,
                                abut_recording *recording)
{
    RETURN_IN_PLAIN_MODE(player, open_recording(player, bytes, length, recording));
}

// `recorded` are the short hashes of the rows, or null if the tick has none to be compared with.
static abut_status compare_results(abut_player *player, const uint8_t *recorded)
{
    const abut_solver *solver = player->solver;
    const uint32_t rows = rows_compared(&solver->bodies, &solver->params);
    abut_played_tick *played = &player->played;
    scope scratch = open_scope(&player->arena);
    uint16_t *by_row = NULL;
    TRY(TAKE(&scratch, by_row, rows));
    played->hash = abut_hash_results(&solver->bodies, &solver->params, by_row);
    if (!recorded || played->hash == played->recorded_hash)
        return ABUT_OK;
    played->flags |= ABUT_PLAYED_DIFFERS;
    for (size_t row = 0; row < rows; row++)
        if (!same_bytes(&by_row[row], recorded + row * sizeof *by_row, sizeof *by_row) &&
            !played->differing++)
            played->first_differing = solver->bodies.now->id.items[row];
    return ABUT_OK;
}

static abut_status play_results(abut_player *player)
{
    const abut_solver *solver = player->solver;
    reader *reader = &player->reader;
    const uint8_t *recorded = NULL;
    uint32_t rows = 0;
    TRY(READ(reader, player->played.recorded_hash));
    TRY(READ(reader, rows));
    TRY(abut_point_at_array(reader, (uint64_t)rows * sizeof(uint16_t), &recorded));
    if (solver->stage != STAGE_DONE || rows != rows_compared(&solver->bodies, &solver->params) ||
        reader->at != reader->end)
        return abut_refuse_record(reader, "has results that are not of the tick before it");
    return compare_results(player, recorded);
}

// Its time counts from the latest abut_begin.
static abut_status play_timed(abut_player *player, record_kind kind)
{
    const double start = abut_cpu_seconds();
    TRY(abut_play_record(player, kind));
    if (kind == RECORD_BEGIN)
        player->played.ms = 0;
    if (kind >= RECORD_WAKE)
        player->played.ms += (float)(1000 * (abut_cpu_seconds() - start));
    if (player->ticks > 0 &&
        (kind == RECORD_RESTORE || kind == RECORD_RESTORE_CHECKPOINT || kind == RECORD_CLEAR))
        player->played.flags |= ABUT_PLAYED_REWOUND;
    return ABUT_OK;
}

static abut_status play_chunk(abut_player *player, bool *finished)
{
    reader *reader = &player->reader;
    chunk_header chunk;
    memcpy(&chunk, reader->bytes + reader->at, sizeof chunk);
    reader->record_at = reader->at;
    reader->at += sizeof chunk;
    reader->end = reader->at + (size_t)chunk.bytes;
    while (reader->at < reader->end) {
        uint32_t kind = 0;
        reader->record_at = reader->at;
        TRY(READ(reader, kind));
        if (kind >= RECORD_KINDS)
            return abut_fail(&player->env, ABUT_UNSUPPORTED,
                             "the record at byte %" PRIu64 " is of a kind that Abut %s does not have",
                             (uint64_t)reader->record_at, VERSION_TEXT);
        *finished = kind == RECORD_RESULTS && chunk.end == ENDS_TICK;
        TRY(*finished ? play_results(player) : play_timed(player, (record_kind)kind));
    }
    return chunk.end == ENDS_TICK && !*finished
               ? abut_refuse_record(reader, "ends a tick that has no results")
               : ABUT_OK;
}

static abut_status play_to_results(abut_player *player)
{
    bool finished = false;
    while (!finished && player->reader.at < player->recording.length)
        TRY(play_chunk(player, &finished));
    if (finished)
        return ABUT_OK;
    player->played.flags |= ABUT_PLAYED_UNCHECKED;
    TRY(play_timed(player, RECORD_SOLVE));
    return compare_results(player, NULL);
}

static abut_status play_tick(abut_player *player, uint32_t reports, abut_played_tick *played)
{
    if (!played)
        return abut_fail(&player->env, ABUT_BAD_ARGUMENT, "abut_play_tick: played is null");
    TRY(abut_check_size(&player->env, "abut_played_tick", played->size, sizeof *played));
    if (!player->solver || player->failed)
        return abut_fail(&player->env, ABUT_BAD_ORDER, "abut_play_tick: abut_open_recording is next");
    if (player->ticks == player->recording.ticks)
        return abut_fail(&player->env, ABUT_BAD_ORDER,
                         "abut_play_tick: the recording has only %" PRIu32 " ticks", player->ticks);
    player->reports = reports;
    player->played = (abut_played_tick){.size = played->size};
    const abut_status status = play_to_results(player);
    keep_free_entries(&player->solver->shapes);
    player->failed = status != ABUT_OK;
    TRY(status);

    const abut_tick *tick = &player->solver->params.tick;
    player->ticks++;
    player->played.dt = tick->dt;
    player->played.sleep = tick->sleep;
    memcpy(player->played.gravity, tick->gravity, sizeof tick->gravity);
    give_struct(played, played->size, &player->played, sizeof player->played);
    return ABUT_OK;
}

abut_status abut_play_tick(abut_player *player, uint32_t reports, abut_played_tick *played)
{
    RETURN_IN_PLAIN_MODE(player, play_tick(player, reports, played));
}
