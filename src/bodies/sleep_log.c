#include "sleep_log.h"
#include "sleep.h"

abut_status abut_open_sleep_log(sleep_log *log, bodies *bodies, const tick_params *params)
{
    const environment *env = bodies->env;
    const uint32_t rows = bodies->now->count, sleepers = bodies->last->count;
    bodies->sleep_log = NULL;
    if (!wants(params, ABUT_REPORT_SLEEP))
        return ABUT_OK;
    TRY(abut_reserve_ids(&log->disturbed, env, sleepers));
    TRY(RESERVE(env, log->disturbances, (uint64_t)log->disturbed.count + sleepers));
    TRY(RESERVE_BLANK(env, log->restless, rows + 1));
    TRY(RESERVE_BLANK(env, log->first, rows + 1));
    TRY(RESERVE_BLANK(env, log->spare.all, rows));
    clear_ids(&log->spare.by_id);
    TRY(abut_reserve_ids(&log->spare.by_id, env, rows));
    memset(log->restless.items, 0, rows * sizeof(restlessness));
    bodies->sleep_log = log;
    return ABUT_OK;
}

static const disturbance *find_disturbance(const sleep_log *log, uint64_t id)
{
    const uint32_t index = find_id(&log->disturbed, id);
    return index == NONE ? NULL : &log->disturbances.items[index];
}

static bool comes_before(const disturbance *a, const disturbance *b)
{
    if (a->cause != b->cause)
        return a->cause < b->cause;
    return a->disturbed != b->disturbed ? a->disturbed < b->disturbed : a->disturber < b->disturber;
}

static void keep_first(sleep_log *log, uint64_t id, disturbance noted)
{
    const uint32_t known = find_id(&log->disturbed, id);
    if (known == NONE) {
        log->disturbances.items[log->disturbed.count] = noted;
        put_id(&log->disturbed, id, log->disturbed.count);
    } else if (comes_before(&noted, &log->disturbances.items[known])) {
        log->disturbances.items[known] = noted;
    }
}

void abut_note_disturbance(const bodies *bodies, uint64_t id, abut_wake_cause cause, uint64_t disturber)
{
    const bool of_all = cause == ABUT_WOKE_SLEEP_OFF || cause == ABUT_WOKE_GRAVITY;
    keep_first(bodies->sleep_log, id, (disturbance){cause, of_all ? 0 : id, disturber});
}

void abut_note_restless(const bodies *bodies, uint32_t row, abut_awake_reason reason, uint64_t driver)
{
    restlessness *own = &bodies->sleep_log->restless.items[row];
    if (own->reason == ABUT_NOT_AWAKE || reason < own->reason ||
        (reason == own->reason && driver < own->driver))
        *own = (restlessness){reason, own->speed, driver};
}

void abut_share_disturbances(const bodies *bodies)
{
    sleep_log *log = bodies->sleep_log;
    const uint32_t *flags = bodies->flags.items, count = bodies->now->count;
    const disturbance *all = log->disturbances.items;
    memset(log->first.items, 0xff, count * sizeof(uint32_t));
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t own =
            flags[row] & BODY_WAKING ? find_id(&log->disturbed, bodies->now->id.items[row]) : NONE;
        if (own == NONE)
            continue;
        uint32_t *first = &log->first.items[bodies->island.items[row]];
        if (*first == NONE || comes_before(&all[own], &all[*first]))
            *first = own;
    }
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t first = flags[row] & BODY_ASLEEP ? log->first.items[bodies->island.items[row]] : NONE;
        if (first != NONE)
            keep_first(log, bodies->now->id.items[row], all[first]);
    }
}

static bool is_more_restless(const bodies *bodies, uint32_t a, uint32_t b)
{
    const restlessness *all = bodies->sleep_log->restless.items;
    if (all[a].reason != all[b].reason)
        return all[a].reason < all[b].reason;
    if (seconds_at_rest(bodies, a) != seconds_at_rest(bodies, b) && all[a].reason == ABUT_AWAKE_SETTLING)
        return seconds_at_rest(bodies, a) < seconds_at_rest(bodies, b);
    if (all[a].speed != all[b].speed)
        return all[a].speed > all[b].speed;
    return bodies->now->id.items[a] < bodies->now->id.items[b];
}

static void find_most_restless(sleep_log *log, const bodies *bodies)
{
    memset(log->first.items, 0xff, bodies->now->count * sizeof(uint32_t));
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        if (!is_awake(bodies->flags.items[row]))
            continue;
        uint32_t *first = &log->first.items[bodies->island.items[row]];
        if (*first == NONE || is_more_restless(bodies, row, *first))
            *first = row;
    }
}

static void give_reason(const sleep_log *log, const bodies *bodies, uint32_t row, abut_wakefulness *answer)
{
    if (log->restless.items[row].reason == ABUT_AWAKE_SETTLING)
        row = log->first.items[bodies->island.items[row]];
    const restlessness *own = &log->restless.items[row];
    answer->reason = own->reason;
    answer->restless = bodies->now->id.items[row];
    answer->driver = own->driver;
    answer->speed = own->speed;
    answer->seconds = seconds_at_rest(bodies, row);
}

static abut_wakefulness with_cause(const sleep_log *log, uint64_t id, uint32_t flags)
{
    const disturbance *noted = find_disturbance(log, id);
    const abut_wakefulness *old = flags & BODY_TYPE_CHANGED ? NULL : find_answer(log, id);
    if (noted)
        return (abut_wakefulness){
            .cause = noted->cause, .disturbed = noted->disturbed, .disturber = noted->disturber};
    if (!old || old->cause == ABUT_WOKE_UNKNOWN)
        return (abut_wakefulness){0};
    return (abut_wakefulness){.cause = old->cause,
                              .ticks = old->ticks + (old->ticks < UINT32_MAX),
                              .disturbed = old->disturbed,
                              .disturber = old->disturber};
}

void abut_close_sleep_log(sleep_log *log, const bodies *bodies, const tick_params *params)
{
    if (!bodies->sleep_log) {
        abut_clear_sleep_log(log);
        return;
    }
    if (params->tick.sleep)
        find_most_restless(log, bodies);
    sleep_answers made = log->spare;
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        const uint64_t id = bodies->now->id.items[row];
        if (!is_awake(bodies->flags.items[row]))
            continue;
        abut_wakefulness *answer = &made.all.items[made.by_id.count];
        put_id(&made.by_id, id, made.by_id.count);
        *answer = with_cause(log, id, bodies->flags.items[row]);
        answer->reason = ABUT_AWAKE_SLEEP_OFF;
        answer->restless = id;
        if (params->tick.sleep)
            give_reason(log, bodies, row, answer);
    }
    log->spare = log->answers;
    log->answers = made;
    log->has_answers = true;
    clear_ids(&log->disturbed);
}

void abut_clear_sleep_log(sleep_log *log)
{
    clear_ids(&log->disturbed);
    clear_ids(&log->answers.by_id);
    log->has_answers = false;
}

static void release_answers(sleep_answers *answers, const environment *env)
{
    abut_release_ids(&answers->by_id, env);
    RELEASE(env, answers->all);
}

void abut_trim_sleep_log(sleep_log *log, const environment *env)
{
    RELEASE(env, log->restless);
    RELEASE(env, log->first);
    release_answers(&log->spare, env);
    if (log->answers.by_id.count == 0)
        release_answers(&log->answers, env);
    if (log->disturbed.count == 0) {
        abut_release_ids(&log->disturbed, env);
        RELEASE(env, log->disturbances);
    }
}
