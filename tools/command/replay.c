// abut replay: plays a recording, compares each tick with it, and times it against scalar.
#include "command.h"
#include "json.h"
#include "pool/pool.h"
#include "progress.h"
#include "recorder.h"
#include "shown_recording.h"
#include "world/array.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct replay {
    const request *wanted;
    uint8_t *bytes;
    size_t length;
    abut_options options;
    abut_player *player;
    abut_recording recording;
    char ending[256]; // why the recording is not whole
} replay;

// What one playing found.
typedef struct playing {
    abut_counters last;
    uint32_t ticks, differing_ticks, rewinds, gaps, slowest_tick;
    uint32_t first_differing_tick;
    abut_played_tick first_differing;
    bool unchecked; // its last tick
    double median_ms, slowest_ms;
    char failure[256]; // why it stopped early
} playing;

static exit_status read_whole_file(replay *state)
{
    const char *path = state->wanted->source;
    FILE *in = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!in)
        return complain(EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    for (size_t room = 1 << 16; !feof(in) && !ferror(in); room += room / 2) {
        state->bytes = array_resize(state->bytes, room, 1);
        state->length += fread(state->bytes + state->length, 1, room - state->length, in);
    }
    const int error = ferror(in) ? errno : 0;
    if (in != stdin)
        fclose(in);
    return error ? complain(EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(error)) : EXIT_DONE;
}

// Goes to the start of the recording, with a new player.
static exit_status open_on(replay *state, abut_backend backend)
{
    abut_destroy_player(state->player);
    state->options.backend = backend;
    abut_status status = abut_create_player(&state->options, &state->player);
    if (status != ABUT_OK)
        return complain(EXIT_RUN_FAILED, "cannot make a player: %s", abut_status_text(status));
    state->recording.size = sizeof state->recording;
    status = abut_open_recording(state->player, state->bytes, state->length, &state->recording);
    if (status != ABUT_OK)
        return complain(status == ABUT_OUT_OF_MEMORY ? EXIT_RUN_FAILED : EXIT_BAD_INPUT, "%s: %s",
                        state->wanted->source, abut_player_error(state->player));
    snprintf(state->ending, sizeof state->ending, "%s", abut_player_error(state->player));
    return EXIT_DONE;
}

static void note_tick(playing *found, const abut_played_tick *played)
{
    found->ticks++;
    found->rewinds += (played->flags & ABUT_PLAYED_REWOUND) != 0;
    found->gaps += (played->flags & ABUT_PLAYED_AFTER_GAP) != 0;
    found->unchecked = played->flags & ABUT_PLAYED_UNCHECKED;
    if (played->flags & ABUT_PLAYED_DIFFERS && !found->differing_ticks++) {
        found->first_differing_tick = found->ticks;
        found->first_differing = *played;
    }
    if (played->ms >= found->slowest_ms) {
        found->slowest_ms = played->ms;
        found->slowest_tick = found->ticks;
    }
}

static exit_status play_through(replay *state, abut_backend backend, playing *found)
{
    const request *wanted = state->wanted;
    const exit_status opened = open_on(state, backend);
    *found = (playing){.last.size = sizeof found->last};
    if (opened != EXIT_DONE)
        return opened;
    const uint32_t ticks =
        wanted->has_ticks && wanted->ticks < state->recording.ticks ? wanted->ticks : state->recording.ticks;
    float *tick_ms = array_make(ticks, sizeof *tick_ms);
    progress bar = progress_start(ticks);
    while (found->ticks < ticks) {
        abut_played_tick played = {.size = sizeof played};
        if (abut_play_tick(state->player, 0, &played) != ABUT_OK) {
            snprintf(found->failure, sizeof found->failure, "%s", abut_player_error(state->player));
            break;
        }
        tick_ms[found->ticks] = played.ms;
        note_tick(found, &played);
        progress_update(&bar, found->ticks);
    }
    progress_erase(&bar);
    abut_read_counters(abut_player_solver(state->player), &found->last);
    found->median_ms = found->ticks ? median_of(tick_ms, found->ticks) : 0;
    free(tick_ms);
    return EXIT_DONE;
}

static bool is_of_this_version(const abut_recording *recording)
{
    return recording->version[0] == ABUT_VERSION_MAJOR && recording->version[1] == ABUT_VERSION_MINOR &&
           recording->version[2] == ABUT_VERSION_PATCH;
}

// "" if no tick differs.
static void describe_difference(const playing *found, char *text, size_t size)
{
    const abut_played_tick *first = &found->first_differing;
    char where[96] = "";
    if (first->differing > 0)
        snprintf(where, sizeof where, ", at body %" PRIu64 " and %u more", first->first_differing,
                 (unsigned)first->differing - 1);
    text[0] = '\0';
    if (found->differing_ticks > 0)
        snprintf(text, size, "tick %u is the first that differs from the recording%s; %u of %u ticks differ",
                 (unsigned)found->first_differing_tick, where, (unsigned)found->differing_ticks,
                 (unsigned)found->ticks);
}

static abut_status play_page(replay *state, shown_recording *source, recorder *page, uint32_t first_tick)
{
    abut_status status = ABUT_OK;
    for (uint32_t tick = 1; tick <= as_shown(source)->ticks && status == ABUT_OK; tick++) {
        const uint32_t reports =
            page ? ABUT_REPORT_SLEEP | (recorder_wants_impulses(page, tick) ? ABUT_REPORT_IMPULSES : 0U) : 0U;
        abut_played_tick played = {.size = sizeof played};
        status = abut_play_tick(state->player, reports, &played);
        if (status != ABUT_OK || tick < first_tick)
            continue;
        if (page) {
            follow_recording(source, tick, &played, reports);
            status = recorder_follow(page, played.ms);
        } else {
            survey_recording(source, tick, &played);
        }
    }
    return status;
}

// A recording has no poses from before its first tick, so the page starts after that.
static exit_status write_page(replay *state, const playing *found, const char *outcome)
{
    request wanted = *state->wanted;
    wanted.from += wanted.from == 0;
    if (wanted.from > found->ticks)
        return complain(EXIT_BAD_INPUT, "the page would start at tick %u, and only %u can be played",
                        (unsigned)wanted.from, (unsigned)found->ticks);
    exit_status status = open_on(state, wanted.backend);
    if (status != EXIT_DONE)
        return status;
    shown_recording *source = show_recording(state->player, &state->recording);
    as_shown(source)->ticks = found->ticks;
    abut_status played = play_page(state, source, NULL, wanted.from);
    end_survey(source);
    recorder *page = played == ABUT_OK ? recorder_open(&wanted, as_shown(source)) : NULL;
    if (page)
        played = abut_open_recording(state->player, state->bytes, state->length, &state->recording);
    if (page && played == ABUT_OK)
        played = play_page(state, source, page, wanted.from);
    const bool written = page && recorder_close(page, outcome);
    if (played != ABUT_OK)
        status = complain(EXIT_RUN_FAILED, "cannot finish %s: %s", wanted.html, abut_status_text(played));
    else if (!written)
        status = complain(page ? EXIT_RUN_FAILED : EXIT_BAD_INPUT, "cannot write %s: %s", wanted.html,
                          strerror(errno));
    free_shown_recording(source);
    return status;
}

static void print_findings(const replay *state, const playing *found, const playing *scalar)
{
    const abut_recording *recording = &state->recording;
    const uint32_t *version = recording->version, threads = state->wanted->threads;
    const uint32_t compared = found->ticks - found->unchecked;
    printf("%s: %uD, %u tick%s, recorded by Abut %u.%u.%u\n", state->wanted->source,
           (unsigned)recording->dimension, (unsigned)found->ticks, plural(found->ticks), (unsigned)version[0],
           (unsigned)version[1], (unsigned)version[2]);
    printf("  back end    %s, %u lane%s, %u thread%s\n", abut_backend_name(found->last.backend),
           (unsigned)found->last.lanes, plural(found->last.lanes), (unsigned)threads, plural(threads));
    printf("  last tick   %u bodies in rows, %u awake, %u manifolds\n", (unsigned)found->last.bodies,
           (unsigned)found->last.awake_bodies, (unsigned)found->last.manifolds);
    printf("  same bits   in %u of %u tick%s\n", (unsigned)(compared - found->differing_ticks),
           (unsigned)compared, plural(compared));
    if (found->unchecked)
        printf("  unchecked   tick %u: the recording has its input, but not its results\n",
               (unsigned)found->ticks);
    if (found->rewinds > 0)
        printf("  rewound     before %u tick%s\n", (unsigned)found->rewinds, plural(found->rewinds));
    if (found->gaps > 0)
        printf("  gaps        %u, where a tick ran out of memory and was given up\n", (unsigned)found->gaps);
    if (found->ticks > 0)
        printf("  tick        %.4g ms median, %.4g ms slowest (tick %u)\n", found->median_ms,
               found->slowest_ms, (unsigned)found->slowest_tick);
    if (scalar != found && found->median_ms > 0)
        printf("  scalar      %.4g ms median, so %s is %.2f times as fast\n", scalar->median_ms,
               abut_backend_name(found->last.backend), scalar->median_ms / found->median_ms);
    if (state->wanted->html)
        printf("  replay      %s\n", state->wanted->html);
}

static void print_json_findings(const replay *state, const playing *found, const playing *scalar)
{
    static const char *const ends[] = {"whole", "cut off", "damaged"};
    const uint32_t *version = state->recording.version;
    const abut_played_tick *first = &found->first_differing;
    printf("{\"summary\": {\"backend\": \"%s\", \"lanes\": %u, \"threads\": %u, \"ticks\": %u, ",
           abut_backend_name(found->last.backend), (unsigned)found->last.lanes,
           (unsigned)state->wanted->threads, (unsigned)found->ticks);
    printf(
        "\"recorded_by\": \"%u.%u.%u\", \"end\": \"%s\", \"unchecked_ticks\": %d, \"differing_ticks\": %u, ",
        (unsigned)version[0], (unsigned)version[1], (unsigned)version[2], ends[state->recording.end],
        found->unchecked, (unsigned)found->differing_ticks);
    if (found->differing_ticks == 0)
        fputs("\"first_difference\": null", stdout);
    else if (first->differing == 0)
        printf("\"first_difference\": {\"tick\": %u, \"body\": null, \"bodies\": 0}",
               (unsigned)found->first_differing_tick);
    else
        printf("\"first_difference\": {\"tick\": %u, \"body\": \"%" PRIu64 "\", \"bodies\": %u}",
               (unsigned)found->first_differing_tick, first->first_differing, (unsigned)first->differing);
    write_double(stdout, ", \"median_ms\": ", found->median_ms);
    write_double(stdout, ", \"slowest_ms\": ", found->slowest_ms);
    write_double(stdout, ", \"scalar_median_ms\": ", scalar->median_ms);
    puts("}}");
}

// Each finding is a line on stderr, and the worst gives the status.
static exit_status judge(const replay *state, const playing *found, const playing *scalar,
                         const char *difference)
{
    const char *source = state->wanted->source;
    exit_status status = EXIT_DONE;
    if (!is_of_this_version(&state->recording))
        complain(EXIT_DONE,
                 "%s: it was recorded by another version, and this is Abut %s, whose bits may differ", source,
                 abut_version());
    if (difference[0])
        status = complain(EXIT_RUN_FAILED, "%s: %s", source, difference);
    if (scalar->differing_ticks != found->differing_ticks)
        status =
            complain(EXIT_RUN_FAILED, "%s: %u ticks differ on scalar and %u on %s, which is a bug in Abut",
                     source, (unsigned)scalar->differing_ticks, (unsigned)found->differing_ticks,
                     abut_backend_name(found->last.backend));
    if (found->failure[0])
        status = complain(EXIT_RUN_FAILED, "%s: %s", source, found->failure);
    if (state->recording.end != ABUT_RECORDING_WHOLE)
        complain(EXIT_DONE, "%s: %s", source, state->ending);
    return state->recording.end == ABUT_RECORDING_DAMAGED ? EXIT_BAD_INPUT : status;
}

static exit_status play_and_report(replay *state)
{
    const request *wanted = state->wanted;
    playing found, on_scalar;
    const playing *scalar = &found;
    exit_status status = play_through(state, wanted->backend, &found);
    if (status == EXIT_DONE && found.last.backend != ABUT_BACKEND_SCALAR) {
        status = play_through(state, ABUT_BACKEND_SCALAR, &on_scalar);
        scalar = &on_scalar;
    }
    if (status != EXIT_DONE)
        return status;
    char difference[256];
    describe_difference(&found, difference, sizeof difference);
    const char *if_same = found.failure[0] ? found.failure : state->ending;
    if (wanted->html)
        status = write_page(state, &found, difference[0] ? difference : if_same);
    if (status == EXIT_DONE)
        (wanted->json ? print_json_findings : print_findings)(state, &found, scalar);
    fflush(stdout);
    const exit_status verdict = judge(state, &found, scalar, difference);
    return status == EXIT_DONE ? verdict : status;
}

exit_status replay_recording(const request *wanted)
{
    replay state = {.wanted = wanted};
    if (wanted->html && is_same_file(wanted->html, wanted->source))
        return complain(EXIT_BAD_INPUT, "--html would overwrite the recording %s", wanted->source);
    exit_status status = read_whole_file(&state);
    if (status == EXIT_DONE)
        status = start_threads(wanted, &state.options);
    if (status == EXIT_DONE)
        status = play_and_report(&state);
    abut_destroy_player(state.player);
    pool_destroy(state.options.task_user);
    free(state.bytes);
    return status;
}
