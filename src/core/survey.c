// Checks the bodies, and finds what has changed about each since the last tick.
#include "state.h"

enum {
    BLOCK = 64,
    BLOCKS_A_TASK = 8,
    POSITION_DIFFERS = 1 << FIELD_COUNT,
    TRAITS_DIFFER = 2 << FIELD_COUNT,
    ALL_INPUT = (4 << FIELD_COUNT) - 1,
    ALTERING_INPUT = 1 << FIELD_MASS | 1 << FIELD_CENTRE,
    // What a sleeper must come back with. Its pose and velocity are checked on their own.
    LOAD_INPUT =
        ALTERING_INPUT | 1 << FIELD_INERTIA | 1 << FIELD_FORCE | 1 << FIELD_TORQUE | 1 << FIELD_GRAVITY_SCALE,
    BODY_NEWS = BODY_MOVED | BODY_MOVING | BODY_NEW | BODY_RETYPED | BODY_ALTERED | BODY_WAKES | BODY_MARKED |
                BODY_FAULT
};

// Which of the `wanted` inputs may differ from the last tick's anywhere in these rows.
static uint32_t differing_input(const abut_solver *solver, size_t first, size_t count, uint32_t wanted)
{
    const bodies *bodies = &solver->bodies;
    const body_set *now = bodies->now, *last = bodies->last;
    const size_t axes = solver->dimension->axes;
    if (!bodies->same_rows)
        return wanted;
    uint32_t differing = (now->present ^ last->present) & wanted;
    for (uint32_t both = now->present & last->present & wanted; both; both &= both - 1) {
        const uint32_t field = lowest_bit(both);
        const size_t components = bodies->components[field], at = first * components;
        if (memcmp(now->field[field].items + at, last->field[field].items + at,
                   count * components * sizeof(float)) != 0)
            differing |= 1U << field;
    }
    if (wanted & POSITION_DIFFERS &&
        memcmp(now->position.items + first * axes, last->position.items + first * axes,
               count * axes * sizeof(double)) != 0)
        differing |= POSITION_DIFFERS;
    if (wanted & TRAITS_DIFFER &&
        memcmp(now->traits.items + first, last->traits.items + first, count * sizeof(uint32_t)) != 0)
        differing |= TRAITS_DIFFER;
    return differing;
}

static uint32_t last_row_of(const bodies *bodies, uint32_t row)
{
    return bodies->same_rows ? row : bodies->last_row.items[row];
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

INLINE void find_shifts(const abut_solver *solver, uint32_t first, uint32_t count, size_t axes, float *shift)
{
    const bodies *bodies = &solver->bodies;
    const size_t values = count * axes;
    const double limit = MAX_POSITION * solver->options.length_unit;
    const double *now = bodies->now->position.items + first * axes, *last = bodies->last->position.items;
    uint32_t doubtful = !bodies->same_rows;
    if (!doubtful) {
        const float surely_within = (float)limit / 2;
        last += first * axes;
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

static uint32_t merge_flags(const abut_solver *solver, uint32_t row, uint32_t old, uint32_t verdict,
                            uint32_t differing)
{
    const bodies *bodies = &solver->bodies;
    const uint32_t floats = solver->dimension->motion_floats;
    if (bodies->rest_valid && (old | verdict) & BODY_FAULT)
        memset(bodies->rest.items + (size_t)row * floats, 0, floats * sizeof(float));
    if (old & BODY_FAULT)
        return verdict | BODY_NEW | BODY_MOVED | BODY_RETYPED;
    if (verdict & BODY_FAULT)
        return verdict | (old & BODY_ASLEEP ? BODY_ASLEEP | BODY_WAKES : 0);

    const uint32_t new_traits = (old ^ verdict) & BODY_TRAITS;
    uint32_t flags = verdict | (is_dynamic(old) != is_dynamic(verdict) ? BODY_RETYPED : 0);
    if (new_traits & BODY_INVERSE_MASS ||
        fields_differ(bodies, row, differing & (is_dynamic(verdict) ? ALTERING_INPUT : 1 << FIELD_CENTRE)))
        flags |= BODY_ALTERED;
    if (!is_awake(old) && !(verdict & BODY_MOVED))
        flags |= BODY_PARKED;
    if (old & BODY_ASLEEP) {
        const bool disturbed = verdict & BODY_MOVED || new_traits & (BODY_TYPE | BODY_LOCKS) ||
                               !all_within(bodies->speed.items + (size_t)row * floats, floats, 0) ||
                               fields_differ(bodies, row, differing & LOAD_INPUT);
        flags |= BODY_ASLEEP | (old & BODY_WAKES) | (disturbed ? BODY_WAKES : 0);
    }
    return flags;
}

static void survey_block(abut_solver *solver, tally *tally, uint32_t first, uint32_t count)
{
    uint32_t *flags = solver->bodies.flags.items + first, any = 0, awake = 0, parked = BODY_PARKED;
    if (!solver->bodies.has_sleepers && is_awake(flags[count - 1]))
        awake = 1;
    for (size_t i = 0, end = awake ? 0 : count; i < end; i++) {
        any |= flags[i];
        parked &= flags[i];
        awake |= is_awake(flags[i]);
    }
    // Rows that lay still in the last tick, and came in again unchanged, already have their records.
    const bool quiet = solver->bodies.records_valid && parked && !awake && !(any & BODY_NEWS);
    const uint32_t differing =
        differing_input(solver, first, count, quiet || any & BODY_ASLEEP ? ALL_INPUT : ALTERING_INPUT);
    if (quiet && !differing) {
        tally->body_flags |= any;
        return;
    }

    float shift[(BLOCK + MAX_LANES) * 3];
    uint32_t verdict[BLOCK];
    if (solver->dimension->axes == 2)
        find_shifts(solver, first, count, 2, shift);
    else
        find_shifts(solver, first, count, 3, shift);
    memset(shift + (size_t)count * solver->dimension->axes, 0, sizeof(float[MAX_LANES * 3]));
    solver->kernels->survey(solver, first, count, shift, verdict);
    const uint64_t all = UINT64_MAX >> (BLOCK - count);
    const uint64_t unusual =
        differing & ALTERING_INPUT ? all : solver->kernels->scans->unusual_rows(flags, verdict, count);
    tally->stirred |= unusual != all;
    for (uint32_t half = 0; half < BLOCK; half += 32)
        for (uint32_t left = (uint32_t)(unusual >> half); left; left &= left - 1) {
            const uint32_t i = half + lowest_bit(left),
                           merged = merge_flags(solver, first + i, flags[i], verdict[i], differing);
            tally->body_changes |= flags[i] ^ merged;
            tally->body_flags |= merged;
            tally->faults += (merged & BODY_FAULT) != 0;
            tally->stirred |= !is_still(merged) || merged & BODY_NEWS;
            verdict[i] = merged;
        }
    memcpy(flags, verdict, count * sizeof *flags);
}

static void survey_blocks(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    abut_solver *solver = *(abut_solver *const *)context;
    for (uint32_t block = begin; block < end; block++)
        survey_block(solver, &worker->tally, block * BLOCK,
                     at_most(solver->bodies.now->count - block * BLOCK, BLOCK));
}

// Gives the flags that it set.
static uint32_t grant_requests(bodies *bodies, size_t floats)
{
    uint32_t granted = 0;
    for (uint32_t i = 0; i < bodies->request_count; i++) {
        const uint32_t row = abut_row_of(bodies, bodies->requests.items[i].id);
        if (row == NONE)
            continue;
        uint32_t *flags = &bodies->flags.items[row];
        if (bodies->requests.items[i].flags & BODY_NEW)
            *flags = (*flags & ~(uint32_t)BODY_PARKED) | BODY_NEW | BODY_MOVED;
        if (*flags & BODY_ASLEEP)
            *flags |= BODY_WAKES;
        if (bodies->rest_valid)
            memset(bodies->rest.items + row * floats, 0, floats * sizeof(float));
        granted |= *flags;
    }
    bodies->request_count = 0;
    return granted;
}

static void unsettle_contacts(abut_solver *solver)
{
    contacts *contacts = &solver->contacts;
    const uint32_t *flags = solver->bodies.flags.items;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const contact_head *head = &contacts->head.items[slot];
        const uint32_t either = flags[head->row[0]] | flags[head->row[1]];
        if (!(head->state & CONTACT_LIVE) || !(either & (BODY_NEW | BODY_RETYPED | BODY_ALTERED)))
            continue;
        if (either & BODY_NEW)
            abut_clear_manifold(solver, slot);
        set_state(contacts, slot,
                  (head->state & ~(either & BODY_RETYPED ? (uint32_t)CONTACT_COLOUR : 0)) | CONTACT_STALE);
    }
}

void abut_survey_bodies(abut_solver *solver)
{
    bodies *bodies = &solver->bodies;
    const float *gravity = solver->tick.gravity;
    const bool new_gravity = gravity[0] != solver->last_gravity[0] || gravity[1] != solver->last_gravity[1] ||
                             gravity[2] != solver->last_gravity[2];
    memcpy(solver->last_gravity, gravity, sizeof solver->last_gravity);
    bodies->records_valid &= !new_gravity;
    abut_share(solver, survey_blocks, &solver, (bodies->now->count + BLOCK - 1) / BLOCK, BLOCKS_A_TASK);
    bodies->records_valid = true;

    const tally seen = abut_sum_tallies(solver);
    const uint32_t requested = grant_requests(bodies, solver->dimension->motion_floats),
                   any = seen.body_flags | requested;
    bodies->fault_count = seen.faults;
    bodies->has_sleepers = any & BODY_ASLEEP;
    bodies->stirred = seen.stirred || requested;
    if (bodies->has_sleepers && (new_gravity || !solver->tick.sleep)) {
        for (uint32_t row = 0; row < bodies->now->count; row++)
            bodies->flags.items[row] |= bodies->flags.items[row] & BODY_ASLEEP ? BODY_WAKES : 0;
        bodies->stirred = true;
    }
    if (any & (BODY_NEW | BODY_RETYPED | BODY_ALTERED))
        unsettle_contacts(solver);
    solver->pairs.changed |= (seen.body_changes & (BODY_TYPE | BODY_FAULT)) != 0;
    solver->pairs.retyped |= (any & BODY_RETYPED) != 0;
    if (seen.body_changes & (BODY_TYPE | BODY_FAULT | BODY_LOCKS | BODY_MOVING | BODY_TURNING) ||
        (any & BODY_ALTERED && solver->schedule.overflow_count))
        solver->schedule.valid = false;
}
