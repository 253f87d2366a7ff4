// The tick loop of one run, with its timing.
#include "command.h"
#include "frames.h"
#include "pool/pool.h"
#include "progress.h"
#include "recorder.h"
#include "shown_scene.h"
#include "world/array.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TIMED_TICKS = 1 << 20 // a longer run's median is of its last ticks
};

typedef struct runner {
    const request *wanted;
    const scene *stage;
    world *run;
    frames *printer; // null unless frames are printed
    recorder *page;  // null unless a page is written
    shown_scene shown;
    FILE *recording; // null unless one is written
    progress bar;
    float *tick_ms, *step_ms; // without the search for pairs, and with it
    run_result *result;
    char failure[2048]; // why a tick failed; "" if none has
} runner;

static void add_up(run_result *result, const abut_counters *tick)
{
    const float stage_ms[STAGE_COUNT] = {tick->input_ms,    tick->table_ms,    tick->collide_ms,
                                         tick->schedule_ms, tick->prepare_ms,  tick->solve_ms,
                                         tick->store_ms,    tick->integrate_ms};
    for (int i = 0; i < STAGE_COUNT; i++)
        result->stage_ms[i] += stage_ms[i];
    result->solved_manifolds += tick->solved_manifolds;
    result->solver_lanes += tick->solver_lanes;
    result->points += tick->points;
    result->matched_points += tick->matched_points;
}

static void print_tick(runner *state, const world_contact *contacts, uint32_t contact_count,
                       const world_joint *joints, double ms)
{
    progress_erase(&state->bar);
    if (state->printer) {
        frames_print(state->printer, contacts, contact_count, joints);
        return;
    }
    abut_counters counters = world_counters(state->run);
    printf("tick %u: %u bodies, %u awake, %u manifolds, %.3g ms\n", (unsigned)world_ticks(state->run),
           (unsigned)counters.bodies, (unsigned)counters.awake_bodies, (unsigned)counters.manifolds, ms);
}

static size_t write_to_file(void *file, const void *bytes, size_t length)
{
    const size_t taken = fwrite(bytes, 1, length, file);
    return fflush(file) == 0 ? taken : 0;
}

// If the recording starts once `ticks` have run.
static abut_status start_recording(const runner *state, uint32_t ticks)
{
    return state->recording && ticks == state->wanted->from
               ? abut_start_recording(world_solver(state->run), write_to_file, state->recording)
               : ABUT_OK;
}

static abut_status run_tick(runner *state, uint32_t tick)
{
    const request *wanted = state->wanted;
    bool prints = wanted->every > 0 && (wanted->json || !wanted->html) &&
                  (tick % wanted->every == 0 || tick == state->stage->ticks);
    bool reads_contacts = prints && state->printer;
    bool records = state->page && recorder_wants_impulses(state->page, tick);
    uint32_t reports = (reads_contacts || records ? ABUT_REPORT_IMPULSES : 0u) |
                       (state->printer ? ABUT_REPORT_EVENTS : 0u) |
                       (state->page && state->stage->sleep ? ABUT_REPORT_SLEEP : 0u) |
                       (wanted->json || wanted->command == COMMAND_COMPARE ? 0u : ABUT_REPORT_TIMES);
    const world_contact *contacts = NULL;
    const world_joint *joints = NULL;
    uint32_t contact_count = 0;

    // The contacts of kept bodies have no reports, so a tick that shows contacts or counts them is given all.
    world_settings(state->run)->keep_bodies =
        state->stage->sleep && !prints && !records && tick < state->stage->ticks;
    abut_status status = world_apply_due_actions(state->run);
    double start_ms = clock_ms();
    if (status == ABUT_OK)
        status = world_run_stage(state->run, reports);
    if (status == ABUT_OK && reads_contacts)
        status = world_read_contacts(state->run, &contacts, &contact_count);
    double step_ms = clock_ms() - start_ms, search_ms = world_search_counters(state->run).search_ms;
    double ms = step_ms > search_ms ? step_ms - search_ms : 0;
    if (status == ABUT_OK && reads_contacts)
        status = world_read_joints(state->run, &joints);
    if (status == ABUT_OK && state->printer)
        status = frames_follow(state->printer);
    if (status != ABUT_OK)
        return status;

    abut_counters counters = world_counters(state->run);
    add_up(state->result, &counters);
    state->result->search_ms += search_ms;
    state->step_ms[(tick - 1) % MAX_TIMED_TICKS] = (float)step_ms;
    state->tick_ms[(tick - 1) % MAX_TIMED_TICKS] = (float)ms;
    if (prints)
        print_tick(state, contacts, contact_count, joints, ms);
    progress_update(&state->bar, tick);
    follow_scene(&state->shown);
    return state->page ? recorder_follow(state->page, ms) : ABUT_OK;
}

// The library names bodies by id, so the message adds the scene's name for the first one at fault.
static exit_status explain_failure(runner *state, uint32_t tick, abut_status status)
{
    const abut_solver *solver = world_solver(state->run);
    abut_fault fault;
    if (status == ABUT_SET_ASIDE && abut_read_faults(solver, 0, &fault, sizeof fault, 1) == ABUT_OK) {
        char digits[SCENE_INDEX_DIGITS];
        snprintf(state->failure, sizeof state->failure, "tick %u failed at body \"%s\": %s", (unsigned)tick,
                 scene_body_name(state->stage, (uint32_t)fault.id, digits), abut_error(solver));
    } else {
        snprintf(state->failure, sizeof state->failure, "tick %u failed: %s", (unsigned)tick,
                 abut_error(solver));
    }
    return complain(EXIT_RUN_FAILED, "%s", state->failure);
}

static void summarise_times(const runner *state, uint32_t count)
{
    if (count == 0)
        return;
    state->result->median_ms = median_of(state->tick_ms, count);
    state->result->slowest_ms = state->tick_ms[count - 1];
    state->result->step_ms = median_of(state->step_ms, count);
}

static exit_status run_ticks(runner *state)
{
    uint32_t ticks = state->stage->ticks, timed = ticks < MAX_TIMED_TICKS ? ticks : MAX_TIMED_TICKS;
    abut_status status = start_recording(state, 0);
    uint32_t tick = 0;
    state->tick_ms = array_make(timed, sizeof(float));
    state->step_ms = array_make(timed, sizeof(float));
    state->bar = progress_start(ticks);
    while (tick < ticks && status == ABUT_OK && !ferror(stdout)) {
        status = run_tick(state, ++tick);
        status = status == ABUT_OK ? start_recording(state, tick) : status;
    }
    progress_erase(&state->bar);

    run_result *result = state->result;
    summarise_times(state, timed);
    free(state->step_ms);
    free(state->tick_ms);
    result->ticks = tick;
    result->hash = world_hash(state->run);
    result->last = world_counters(state->run);
    result->last.bodies = world_body_count(state->run);
    if (status == ABUT_WRITE_FAILED)
        return complain(EXIT_RUN_FAILED, "cannot write %s: %s", state->wanted->record, strerror(errno));
    return status == ABUT_OK ? EXIT_DONE : explain_failure(state, tick, status);
}

// A run that fails still leaves a page of the ticks before it.
static exit_status run_with_page(runner *state)
{
    const request *wanted = state->wanted;
    if (!wanted->html)
        return run_ticks(state);
    state->page = recorder_open(wanted, &state->shown.shown);
    if (!state->page)
        return complain(EXIT_BAD_INPUT, "cannot write %s: %s", wanted->html, strerror(errno));
    exit_status status = run_ticks(state);
    if (!recorder_close(state->page, state->failure) && status == EXIT_DONE)
        return complain(EXIT_RUN_FAILED, "cannot write %s: %s", wanted->html, strerror(errno));
    return status;
}

// It also leaves a whole recording, which has the tick that failed.
static exit_status run_with_recording(runner *state)
{
    const char *path = state->wanted->record;
    if (!path)
        return run_with_page(state);
    state->recording = fopen(path, "wb");
    if (!state->recording)
        return complain(EXIT_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    abut_solver *solver = world_solver(state->run);
    exit_status status = state->wanted->html && is_same_file(state->wanted->html, path)
                             ? complain(EXIT_BAD_INPUT, "--html and --record name the same file")
                             : run_with_page(state);
    if (abut_stop_recording(solver) != ABUT_OK && status == EXIT_DONE)
        status = complain(EXIT_RUN_FAILED, "cannot write %s: %s", path, abut_error(solver));
    if (fclose(state->recording) != 0 && status == EXIT_DONE)
        status = complain(EXIT_RUN_FAILED, "cannot write %s: %s", path, strerror(errno));
    return status;
}

static exit_status check_outputs(const request *wanted, const scene *stage)
{
    if (wanted->from > stage->ticks)
        return complain(EXIT_BAD_INPUT, "--from %u is after the last tick, %u", (unsigned)wanted->from,
                        (unsigned)stage->ticks);
    if (wanted->html && is_same_file(wanted->html, wanted->source))
        return complain(EXIT_BAD_INPUT, "--html would overwrite the scene file %s", wanted->source);
    if (wanted->record && is_same_file(wanted->record, wanted->source))
        return complain(EXIT_BAD_INPUT, "--record would overwrite the scene file %s", wanted->source);
    return EXIT_DONE;
}

static void note_simplified_hulls(const runner *state)
{
    world_simplified worst = world_read_simplified(state->run);
    if (worst.count == 0)
        return;
    char digits[SCENE_INDEX_DIGITS], others[96] = "";
    if (worst.count > 1)
        snprintf(others, sizeof others, "; of %u simplified hulls it changed the most",
                 (unsigned)worst.count);
    complain(EXIT_DONE,
             "%s: body \"%.100s\", shapes[%u], \"hull\": it has too many corners, so it is simplified to %u, "
             "which leaves points up to %.3g outside it%s",
             state->wanted->source, scene_body_name(state->stage, worst.body, digits), (unsigned)worst.shape,
             (unsigned)worst.corners, (double)worst.error, others);
}

static exit_status run_world(runner *state, const abut_options *options)
{
    const request *wanted = state->wanted;
    scene_error error;
    state->run = world_create(state->stage, options, &error);
    if (!state->run)
        return complain(EXIT_BAD_INPUT, "%s: %s", wanted->source, error.text);
    if (wanted->command == COMMAND_RUN || wanted->backend == ABUT_BACKEND_SCALAR)
        note_simplified_hulls(state);
    if (wanted->json && wanted->every > 0)
        state->printer = frames_create(state->stage, state->run);
    state->shown = show_scene(state->stage, state->run);
    exit_status status = check_outputs(wanted, state->stage);
    if (status == EXIT_DONE)
        status = run_with_recording(state);
    frames_destroy(state->printer);
    world_destroy(state->run);
    return status;
}

exit_status run_scene(const request *wanted, const scene *stage, run_result *result)
{
    *result = (run_result){0};
    abut_options options;
    exit_status status = start_threads(wanted, &options);
    if (status == EXIT_DONE)
        status = run_world(&(runner){.wanted = wanted, .stage = stage, .result = result}, &options);
    pool_destroy(options.task_user);
    return status;
}
