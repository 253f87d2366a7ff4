#include "check.h"
#include "base/changes.h"
#include "ids.h"
#include "kernels.h"
#include "sleep.h"
#include "tuning/limits.h"
#include "tuning/speed.h"

enum {
    BLOCK = 64,

    POSITION_DIFFERS = 1 << FIELD_COUNT,
    FLAGS_DIFFER = 2 << FIELD_COUNT,
    ALL_INPUT = (4 << FIELD_COUNT) - 1,
    MASS_INPUT = 1 << FIELD_MASS | 1 << FIELD_CENTRE,
    // What a sleeper must come back with. Its pose and velocity are checked on their own.
    LOAD_INPUT =
        MASS_INPUT | 1 << FIELD_INERTIA | 1 << FIELD_FORCE | 1 << FIELD_TORQUE | 1 << FIELD_GRAVITY_SCALE,
    BODY_CHANGES =
        BODY_MOVED | BODY_MOVING | BODY_NEW | BODY_TYPE_CHANGED | BODY_MASS_CHANGED | BODY_WAKING | BODY_FAULT
};

// What one worker has found.
typedef struct findings {
    _Alignas(CACHE_LINE) uint32_t changed_flags; // since the last tick, of any body that was in it
    uint32_t flags;                              // that any body has
    uint32_t faults;
    bool active; // some body is not inactive
} findings;

typedef struct check_job {
    bodies *bodies;
    const tick_params *params;
    bool records_current;
    findings *found; // by worker
} check_job;

// The last tick's row of the first of these, if they followed each other there too; otherwise NONE.
static uint32_t last_run_of(const bodies *bodies, uint32_t first, uint32_t count)
{
    if (bodies->same_rows)
        return first;
    const uint32_t *last_row = bodies->last_row.items + first;
    uint32_t apart = 0;
    for (uint32_t i = 0; i < count; i++)
        apart |= last_row[i] ^ (last_row[0] + i);
    return apart ? NONE : last_row[0];
}

// Which of the `wanted` inputs may differ from the last tick's anywhere in these rows.
static uint32_t differing_input(const bodies *bodies, size_t first, size_t old, size_t count, uint32_t wanted)
{
    const body_set *now = bodies->now, *last = bodies->last;
    const size_t axes = bodies->env->dimension->axes;
    if (old == NONE)
        return wanted;
    uint32_t differing = (now->present ^ last->present) & wanted;
    for (uint32_t both = now->present & last->present & wanted; both; both &= both - 1) {
        const uint32_t field = lowest_bit(both);
        const size_t components = bodies->components[field];
        if (memcmp(now->field[field].items + first * components, last->field[field].items + old * components,
                   count * components * sizeof(float)) != 0)
            differing |= 1U << field;
    }
    if (wanted & POSITION_DIFFERS &&
        memcmp(now->position.items + first * axes, last->position.items + old * axes,
               count * axes * sizeof(double)) != 0)
        differing |= POSITION_DIFFERS;
    if (wanted & FLAGS_DIFFER &&
        memcmp(now->input_flags.items + first, last->input_flags.items + old, count * sizeof(uint32_t)) != 0)
        differing |= FLAGS_DIFFER;
    return differing;
}

static bool fields_differ(const bodies *bodies, uint32_t row, uint32_t fields)
{
    for (; fields; fields &= fields - 1) {
        const body_field field = lowest_bit(fields);
        const size_t components = bodies->components[field], old = last_row_of(bodies, row);
        const float *now = field_of(bodies->now, field), *last = field_of(bodies->last, field);
        for (size_t i = 0; i < components; i++)
            if ((now ? now[row * components + i] : field_default(field)) !=
                (last ? last[old * components + i] : field_default(field)))
                return true;
    }
    return false;
}

INLINE void find_shifts(const bodies *bodies, uint32_t first, uint32_t last_first, uint32_t count,
                        size_t axes, float *shift)
{
    const size_t values = count * axes;
    const double limit = MAX_POSITION * bodies->env->length_unit;
    const double *now = bodies->now->position.items + first * axes, *last = bodies->last->position.items;
    uint32_t doubtful = last_first == NONE;
    if (!doubtful) {
        const float surely_within = (float)limit / 2;
        last += last_first * axes;
        for (size_t i = 0; i < values; i++) {
            shift[i] = (float)(now[i] - last[i]);
            doubtful |= !(fabsf((float)now[i]) + fabsf(shift[i]) <= surely_within);
        }
    }
    for (uint32_t i = 0; doubtful && i < count; i++) {
        const size_t old = last_row_of(bodies, first + i);
        const bool known = !(bodies->flags.items[first + i] & BODY_FAULT);
        for (size_t axis = 0; axis < axes; axis++) {
            const double position = now[i * axes + axis];
            const float moved =
                known ? (float)(position - bodies->last->position.items[old * axes + axis]) : 0;
            shift[i * axes + axis] = fabs(position) <= limit ? moved : NAN;
        }
    }
}

static uint32_t merge_flags(bodies *bodies, uint32_t row, uint32_t old, uint32_t checked, uint32_t differing)
{
    const uint32_t floats = bodies->env->dimension->motion_floats;
    if ((old | checked) & BODY_FAULT || is_dynamic(old) != is_dynamic(checked))
        restart_timer(bodies, row);
    if (old & BODY_FAULT)
        return checked | BODY_NEW | BODY_MOVED | BODY_TYPE_CHANGED;
    if (checked & BODY_FAULT)
        return checked | (old & BODY_ASLEEP ? BODY_ASLEEP | BODY_WAKING : 0);

    const uint32_t new_input_flags = (old ^ checked) & BODY_INPUT_FLAGS;
    uint32_t flags = checked | (is_dynamic(old) != is_dynamic(checked) ? BODY_TYPE_CHANGED : 0);
    if (new_input_flags & BODY_INVERSE_MASS ||
        fields_differ(bodies, row, differing & (is_dynamic(checked) ? MASS_INPUT : 1 << FIELD_CENTRE)))
        flags |= BODY_MASS_CHANGED;
    if (!is_awake(old) && !(checked & BODY_MOVED))
        flags |= BODY_STATIONARY;
    if (old & BODY_ASLEEP) {
        const bool disturbed = checked & BODY_MOVED || new_input_flags & (BODY_TYPE | BODY_LOCKS) ||
                               !all_within(bodies->velocity.items + (size_t)row * floats, floats, 0) ||
                               fields_differ(bodies, row, differing & LOAD_INPUT);
        flags |= BODY_ASLEEP | (old & (BODY_WAKING | BODY_DISTURBED)) |
                 (disturbed ? BODY_WAKING | BODY_DISTURBED : 0);
    }
    return flags;
}

static void check_block(const check_job *job, findings *found, uint32_t first, uint32_t count)
{
    bodies *bodies = job->bodies;
    uint32_t *flags = writable_flags(bodies) + first, any = 0, awake = 0, stationary = BODY_STATIONARY;
    if (!bodies->has_sleepers && is_awake(flags[count - 1]))
        awake = 1;
    for (size_t i = 0, end = awake ? 0 : count; i < end; i++) {
        any |= flags[i];
        stationary &= flags[i];
        awake |= is_awake(flags[i]);
    }
    // Rows that were inactive in the last tick, and came in again unchanged, already have their records.
    const bool quiet = job->records_current && stationary && !awake && !(any & BODY_CHANGES);
    const uint32_t old = last_run_of(bodies, first, count),
                   differing = differing_input(bodies, first, old, count,
                                               quiet || any & BODY_ASLEEP ? ALL_INPUT : MASS_INPUT);
    if (quiet && !differing) {
        found->flags |= any;
        return;
    }

    float shift[(BLOCK + MAX_LANES) * 3];
    uint32_t checked[BLOCK];
    if (bodies->env->dimension->axes == 2)
        find_shifts(bodies, first, old, count, 2, shift);
    else
        find_shifts(bodies, first, old, count, 3, shift);
    memset(shift + (size_t)count * bodies->env->dimension->axes, 0, sizeof(float[MAX_LANES * 3]));
    bodies->kernels->check(bodies, job->params, first, count, shift, checked);
    const uint64_t all = UINT64_MAX >> (BLOCK - count);
    const uint64_t unusual =
        differing & MASS_INPUT ? all : bodies->kernels->find_unusual(flags, checked, count);
    found->active |= unusual != all;
    for (uint32_t half = 0; half < BLOCK; half += 32)
        for (uint32_t left = (uint32_t)(unusual >> half); left; left &= left - 1) {
            const uint32_t i = half + lowest_bit(left),
                           merged = merge_flags(bodies, first + i, flags[i], checked[i], differing);
            found->changed_flags |= last_row_of(bodies, first + i) == NONE ? 0 : flags[i] ^ merged;
            found->flags |= merged;
            found->faults += (merged & BODY_FAULT) != 0;
            found->active |= !is_inactive(merged) || merged & BODY_CHANGES;
            checked[i] = merged;
        }
    memcpy(flags, checked, count * sizeof *flags);
}

static void check_blocks(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    const check_job *job = context;
    for (uint32_t block = begin; block < end; block++)
        check_block(job, &job->found[worker], block * BLOCK,
                    at_most(job->bodies->now->count - block * BLOCK, BLOCK));
}

// The workers that check the rows only set flags.
static void note_changed_sleepers(const bodies *bodies)
{
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        const uint32_t flags = bodies->flags.items[row];
        const uint64_t id = bodies->now->id.items[row];
        if (flags & BODY_DISTURBED)
            abut_note_disturbance(bodies, id, ABUT_WOKE_CHANGED, 0);
        else if (flags & BODY_ASLEEP && flags & BODY_FAULT)
            abut_note_disturbance(bodies, id, ABUT_WOKE_REMOVED, id);
    }
}

// Gives the flags that it set.
static uint32_t grant_requests(bodies *bodies)
{
    uint32_t granted = 0;
    for (uint32_t i = 0; i < bodies->request_count; i++) {
        const uint32_t row = abut_row_of(bodies, bodies->requests.items[i].id);
        if (row == NONE)
            continue;
        uint32_t *flags = &writable_flags(bodies)[row];
        if (bodies->requests.items[i].kind >= REQUEST_FORGET)
            *flags = (*flags & ~(uint32_t)BODY_STATIONARY) | BODY_NEW | BODY_MOVED;
        disturb(bodies, row, ABUT_WOKE_REQUESTED, 0);
        hold_awake(bodies, row, ABUT_AWAKE_REQUESTED, 0);
        granted |= *flags;
    }
    bodies->request_count = 0;
    return granted;
}

static findings check_rows(bodies *bodies, const tick_params *params, const tasks *tasks,
                           bool records_current)
{
    findings found[ABUT_MAX_WORKERS];
    memset(found, 0, tasks->workers * sizeof *found);
    const check_job job = {bodies, params, records_current, found};
    abut_share(tasks, check_blocks, &job, (bodies->now->count + BLOCK - 1) / BLOCK, BODY_BLOCKS_A_TASK);
    for (uint32_t i = 1; i < tasks->workers; i++) {
        found->changed_flags |= found[i].changed_flags;
        found->flags |= found[i].flags;
        found->faults += found[i].faults;
        found->active |= found[i].active;
    }
    return *found;
}

static uint32_t changes_of(const findings *found)
{
    return (found->active ? CHANGED_MOTION : 0U) | (found->flags & BODY_NEW ? CHANGED_BODY_HISTORY : 0U) |
           (found->flags & BODY_TYPE_CHANGED ? CHANGED_DYNAMIC_SET : 0U) |
           (found->flags & BODY_MASS_CHANGED ? CHANGED_MASSES : 0U) |
           ((found->changed_flags & (BODY_TYPE | BODY_FAULT)) ? CHANGED_BODY_TYPES : 0U) |
           ((found->changed_flags & (BODY_LOCKS | BODY_MOVING | BODY_TURNING)) ? CHANGED_BODY_FREEDOM : 0U);
}

abut_status abut_reserve_check(bodies *bodies, const tick_params *params)
{
    bodies->timers_valid &= params->tick.sleep != 0;
    TRY(abut_reserve_rows(bodies, bodies->now->count, params->tick.sleep));
    return abut_reserve_set(bodies, bodies->last, bodies->now->count, MOTION_FIELDS);
}

static bool has_new_gravity(const bodies *bodies, const tick_params *params)
{
    const float *gravity = params->tick.gravity;
    return gravity[0] != bodies->gravity[0] || gravity[1] != bodies->gravity[1] ||
           gravity[2] != bodies->gravity[2];
}

bool abut_wakes_all(const bodies *bodies, const tick_params *params)
{
    return !params->tick.sleep || has_new_gravity(bodies, params);
}

uint32_t abut_check_bodies(bodies *bodies, const tick_params *params, const tasks *tasks,
                           bool records_current)
{
    const uint32_t count = bodies->now->count;
    const bool sleep = params->tick.sleep, new_gravity = has_new_gravity(bodies, params),
               wakes_all = abut_wakes_all(bodies, params);
    memcpy(bodies->gravity, params->tick.gravity, sizeof bodies->gravity);
    if (sleep && !bodies->timers_valid)
        memset(bodies->timer.items, 0, (size_t)count * bodies->env->dimension->motion_floats * sizeof(float));
    bodies->timers_valid = sleep;

    findings found = check_rows(bodies, params, tasks, records_current && !new_gravity);
    bodies->next = bodies->last;
    bodies->last = bodies->now;
    if (bodies->sleep_log)
        note_changed_sleepers(bodies);
    const uint32_t requested = grant_requests(bodies);
    found.flags |= requested;
    found.active |= requested != 0;
    bodies->fault_count = found.faults;
    bodies->has_sleepers = found.flags & BODY_ASLEEP;
    if (bodies->has_sleepers && wakes_all) {
        for (uint32_t row = 0; row < count; row++)
            disturb(bodies, row, sleep ? ABUT_WOKE_GRAVITY : ABUT_WOKE_SLEEP_OFF, 0);
        found.active = true;
    }
    bodies->table_fits_last = !ids_are_rows(bodies->now);
    return changes_of(&found);
}

abut_status abut_pass_bodies_through(bodies *bodies)
{
    TRY(abut_reserve_rows(bodies, bodies->now->count, false));
    abut_match_rows(bodies);
    bodies->next = bodies->now;
    return ABUT_OK;
}
