// A player: a solver, and its place in a recording.
#ifndef ABUT_API_PLAYER_H
#define ABUT_API_PLAYER_H

#include "record/chunks.h"
#include "record/reader.h"
#include "solver.h"

struct abut_player {
    environment env; // its dimension and length unit are those of the open recording
    allocator allocator;
    message message;
    arena arena;
    id_map kept_reports; // by the digest of their keys, while an edit needs them
    abut_options options;

    abut_solver *solver; // null unless a recording is open
    checked_recording recording;
    reader reader;
    uint32_t ticks; // that have been played
    bool failed;

    // Of the tick that is being played.
    uint32_t reports;
    abut_played_tick played;
};

// play_records.c: reads one record and plays it. It is not one of results.
abut_status abut_play_record(abut_player *player, record_kind kind);
// Passes on the status of one of the solver's calls, with its message if it was refused.
abut_status abut_explain_refusal(const abut_player *player, record_kind kind, abut_status status);

#endif
