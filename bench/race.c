#include "race.h"
#include "clock.h"
#include "harness.h"
#include "world/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNTIMED_TICKS = 2 // of a repetition
};

// For a slow peer in a scene at rest, where every tick holds the same contacts.
static const schedule brief_ticks = {10, 3, 2};

typedef struct runner {
    result *row;
    simulation *run;
    schedule ticks;
    uint32_t repetition; // the one under way
    const scene *stage;
    double squared_speed; // the mean over the dynamic bodies, summed over the repetitions
    double seconds[MOST_REPETITIONS], overlap_mm[MOST_REPETITIONS];
    laps laps;
} runner;

typedef struct stopwatch {
    double thread_start, wall_start;
} stopwatch;

typedef struct lap {
    double wall_ms;
    double share; // of that time in which the thread had a CPU; 1 on a quiet machine
} lap;

static stopwatch start_watch(void)
{
    stopwatch watch = {.thread_start = thread_ms()};
    watch.wall_start = wall_ms();
    return watch;
}

// With more threads, waiting is part of the cost.
static lap stop_watch(const runner *entry, stopwatch watch)
{
    double elapsed = wall_ms() - watch.wall_start;
    double share = (thread_ms() - watch.thread_start) / elapsed;
    return (lap){elapsed, entry->row->who.settings.threads > 1 ? 1 : fmin(share, 1)};
}

static void warm_up(void *user)
{
    const runner *entry = user;
    entry->row->who.engine->step(entry->run);
}

static double timed_tick(void *user)
{
    runner *entry = user;
    const engine *kind = entry->row->who.engine;
    stopwatch watch = start_watch();
    double stage_ms = (kind->measure ? kind->measure : kind->step)(entry->run);
    lap step = stop_watch(entry, watch);
    entry->laps.step[entry->repetition] += step.share * step.wall_ms / entry->ticks.timed;
    return 1e-3 * step.share * (kind->profiled ? stage_ms : step.wall_ms);
}

static double mean_squared_speed(const runner *entry)
{
    double sum = 0;
    uint32_t moving = 0;
    for (uint32_t index = 0; index < entry->stage->body_count; index++) {
        if (entry->stage->bodies[index].type != ABUT_DYNAMIC)
            continue;
        world_body body = entry->row->who.engine->read_body(entry->run, index);
        for (uint32_t axis = 0; axis < 3; axis++)
            sum += body.velocity[axis] * body.velocity[axis];
        moving++;
    }
    return sum / moving;
}

// Adds one repetition's figure to the mean over the window.
static void add_to_mean(const runner *entry, double *mean, double figure)
{
    *mean = (entry->repetition > 0 ? *mean : 0) + figure / entry->ticks.repetitions;
}

static void record_counters(runner *entry, const abut_counters *count)
{
    result *row = entry->row;
    const float stages[STAGE_COUNT] = {count->input_ms,    count->table_ms,    count->collide_ms,
                                       count->schedule_ms, count->prepare_ms,  count->solve_ms,
                                       count->store_ms,    count->integrate_ms};
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
        entry->laps.stages[stage][entry->repetition] = stages[stage];
    add_to_mean(entry, &row->clipped_pairs, count->clipped);
    add_to_mean(entry, &row->swept_pairs, count->swept);
    row->lane_fill = (double)count->solved_manifolds / count->solver_lanes;
    row->recycled = (double)count->recycled / count->manifolds;
}

static void measure_joints(const runner *entry)
{
    result *row = entry->row;
    for (uint32_t index = 0; index < entry->stage->joint_count; index++) {
        const scene_joint *joint = &entry->stage->joints[index];
        const world_body a = row->who.engine->read_body(entry->run, joint->body[0]),
                         b = row->who.engine->read_body(entry->run, joint->body[1]);
        row->joint_gap_mm = fmax(row->joint_gap_mm, 1e3 * world_joint_gap(entry->stage, joint, &a, &b));
    }
}

static void end_repetition(void *user)
{
    runner *entry = user;
    result *row = entry->row;
    contact_counts found = row->who.engine->counted_step(entry->run);
    add_to_mean(entry, &row->manifolds, found.manifolds);
    entry->overlap_mm[entry->repetition] = 1e3 * found.overlap;
    if (row->who.engine->detailed) {
        add_to_mean(entry, &row->pairs, found.pairs);
        add_to_mean(entry, &row->recycled_pairs, found.recycled_pairs);
        add_to_mean(entry, &row->points, found.points);
        add_to_mean(entry, &row->mean_overlap_mm, 1e3 * found.overlap_sum / fmax(found.overlapping, 1));
        entry->laps.collide[entry->repetition] = found.collide_ms;
        row->peak_bytes = fmax(row->peak_bytes, (double)found.bytes);
        row->finder_bytes = fmax(row->finder_bytes, (double)found.finder_bytes);
        row->peak_manifolds = fmax(row->peak_manifolds, found.manifolds);
    }
    if (!row->who.peer)
        record_counters(entry, &found.counters);
    measure_joints(entry);
    entry->squared_speed += mean_squared_speed(entry);
    entry->repetition++;
}

static void settle(runner *entry)
{
    const engine *kind = entry->row->who.engine;
    stopwatch watch = start_watch();
    double first_ms = kind->step(entry->run);
    if (kind->profiled)
        entry->row->first_ms = fmin(entry->row->first_ms, first_ms * stop_watch(entry, watch).share);
    for (uint32_t tick = 1; tick < entry->ticks.settle; tick++)
        kind->step(entry->run);
}

static schedule choose_ticks(const course *track, const engine *kind)
{
    bool brief =
        kind->slow && family_in(track->family, LARGE_STACKS) && track->ticks.settle > brief_ticks.settle;
    return brief ? brief_ticks : track->ticks;
}

static void enter(runner *entry, const scene *stage)
{
    result *row = entry->row;
    const engine *kind = row->who.engine;
    schedule ticks = choose_ticks(&row->track, kind);
    row->first_tick = row->track.lead_in + ticks.settle;
    row->last_tick = row->first_tick + ticks.repetitions * (ticks.timed + UNTIMED_TICKS);

    entry->ticks = ticks;
    entry->stage = stage;
    entry->run = kind->create(stage, row->who.settings);
    settle(entry);
    harness_add(&(harness_benchmark){row->who.name, entry->ticks.timed, ticks.repetitions, entry, warm_up,
                                     timed_tick, end_repetition, entry->seconds});
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(const double *numbers, uint32_t count)
{
    double sorted[MOST_REPETITIONS];
    memcpy(sorted, numbers, count * sizeof *numbers);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

static double mean(const double *numbers, uint32_t count)
{
    double sum = 0;
    for (uint32_t index = 0; index < count; index++)
        sum += numbers[index];
    return sum / count;
}

static double spread(const double *numbers, uint32_t count)
{
    double centre = mean(numbers, count), sum = 0;
    for (uint32_t index = 0; index < count; index++)
        sum += (numbers[index] - centre) * (numbers[index] - centre);
    return sqrt(sum / (count - 1)) / centre;
}

static void keep_best(double *best, const double *latest, uint32_t round)
{
    for (uint32_t index = 0; index < MOST_REPETITIONS; index++)
        best[index] = round == 0 ? latest[index] : fmin(best[index], latest[index]);
}

// A body that the lead-in lost counts against nobody.
static uint32_t count_lost(const runner *entry)
{
    const result *row = entry->row;
    uint32_t lost = 0;
    for (uint32_t index = 0; index < entry->stage->body_count; index++) {
        const scene_body *start = &entry->stage->bodies[index];
        if (start->type != ABUT_DYNAMIC || course_has_lost(&row->track, start->position))
            continue;
        world_body body = row->who.engine->read_body(entry->run, index);
        lost += course_has_lost(&row->track, body.position);
    }
    return lost;
}

static void measure_quality(const runner *entry, const scene *stage)
{
    result *row = entry->row;
    double top = -INFINITY;
    for (uint32_t index = 0; index < stage->body_count; index++) {
        const scene_body *start = &stage->bodies[index];
        if (start->type == ABUT_DYNAMIC && start->position[1] > top &&
            !family_in(row->track.family, MOVING_FAMILIES)) {
            top = start->position[1];
            row->sink_mm = 1e3 * (top - row->who.engine->read_body(entry->run, index).position[1]);
        }
    }
    if (family_in(row->track.family, GEOMETRY_FAMILIES))
        row->lost = count_lost(entry);
    // A large stack sways as it settles, so the speed at any one tick says more of its phase than its rest.
    row->speed_mm_s = 1e3 * sqrt(entry->squared_speed / entry->ticks.repetitions);
}

static void finish(runner *entry, const scene *stage, uint32_t round)
{
    result *row = entry->row;
    laps *best = &row->best;
    uint32_t repetitions = entry->ticks.repetitions;
    for (uint32_t index = 0; index < repetitions; index++)
        entry->laps.stage[index] = 1e3 * entry->seconds[index];
    keep_best(best->stage, entry->laps.stage, round);
    keep_best(best->step, entry->laps.step, round);
    keep_best(best->collide, entry->laps.collide, round);
    for (uint32_t index = 0; index < STAGE_COUNT && !row->who.peer; index++) {
        keep_best(best->stages[index], entry->laps.stages[index], round);
        // A tick of a geometry scene can cost ten times another, so medians would not add up to the whole.
        bool uneven = family_in(row->track.family, GEOMETRY_FAMILIES);
        row->stages_ms[index] = (uneven ? mean : median)(best->stages[index], repetitions);
    }
    // At rest the repetitions are alike, and the median drops disturbed ones. In a moving scene each is
    // different work, so all of them count.
    double (*average)(const double *, uint32_t) =
        family_in(row->track.family, MOVING_FAMILIES) ? mean : median;
    if (row->who.engine->profiled)
        row->stage_ms = average(best->stage, repetitions);
    if (row->who.engine->detailed)
        row->collide_ms = average(best->collide, repetitions);
    row->step_ms = average(best->step, repetitions);
    row->spread = spread(best->stage, repetitions);
    row->overlap_mm = median(entry->overlap_mm, repetitions);
    measure_quality(entry, stage);
    row->who.engine->destroy(entry->run);
}

void race(const course *track, const contender *contenders, uint32_t count, uint32_t round, result *rows)
{
    scene stage = course_scene(track);
    runner *runners = array_make(count, sizeof *runners);
    for (uint32_t index = 0; index < count; index++) {
        result *row = runners[index].row = &rows[index];
        if (round == 0)
            *row = blank_result();
        row->track = *track;
        row->who = contenders[index];
        enter(&runners[index], &stage);
    }
    harness_run();
    for (uint32_t index = 0; index < count; index++)
        finish(&runners[index], &stage, round);
    free(runners);
    scene_free(&stage);
}
