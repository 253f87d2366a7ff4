#include "staging.h"
#include "group_stages.h"
#include "schedule/rows.h"
#include "workspace.h"

enum {
    SUBSTEP_STAGES = SOLVE_BOUNCE - SOLVE_VELOCITIES,
    SOLVE_STAGE_COUNT = SOLVE_FINISH + 1
};

// A tick's stages are numbered from 0 for prepare. Gives the substep, times SOLVE_STAGE_COUNT, plus the
// stage.
static uint32_t stage_at(const tick_params *params, uint32_t number)
{
    const uint32_t repeated = SUBSTEP_STAGES * params->tick.substeps;
    if (number == 0)
        return SOLVE_PREPARE;
    if (number > repeated)
        return SOLVE_BOUNCE + number - repeated - 1;
    return (number - 1) / SUBSTEP_STAGES * SOLVE_STAGE_COUNT + SOLVE_VELOCITIES +
           (number - 1) % SUBSTEP_STAGES;
}

// `which` is twice that of stage_at, plus 1 if the caller has set deltas.
static void take_stage(group_run *run, uint32_t which)
{
    abut_take_stage(run, which / 2 % SOLVE_STAGE_COUNT, which / 2 / SOLVE_STAGE_COUNT, which % 2);
}

static uint32_t claim_stage(staged_group *own, uint32_t due)
{
    const solve_stage stage = due % SOLVE_STAGE_COUNT;
    const bool deltas_set = own->deltas_set;
    // These three bring the separations up to date.
    own->deltas_set &= stage != SOLVE_PUSH && stage != SOLVE_RELAX && stage != SOLVE_BOUNCE;
    return 2 * due + deltas_set;
}

static void count_open(staging *staging, const group *group)
{
    staging->open_bodies += group->body_count;
    staging->open_floats += group->floats[PIECE_FRONT] + group->floats[PIECE_BACK];
}

abut_status abut_reserve_staging(const solve_view *view, staging *staging, scope *scratch)
{
    const schedule *schedule = view->schedule;
    uint64_t floats = 0;
    for (uint32_t i = 0; i < schedule->group_count; i++)
        floats += abut_workspace_floats(view, &schedule->groups.items[i]);
    float *memory = NULL;
    TRY(RESERVE(view->env, staging->groups, schedule->group_count));
    TRY(abut_take_workspaces(view, floats, scratch, &memory));
    staging->stages_taken = staging->open_bodies = 0;
    staging->open_floats = 0;
    for (uint32_t i = 0; i < schedule->group_count; i++) {
        const group *group = &schedule->groups.items[i];
        staged_group *own = &staging->groups.items[i];
        // A large group gains nothing from waiting, and needs the workers.
        const bool open = atomic_exchange_explicit(&own->asked, false, memory_order_relaxed) || group->large;
        atomic_store_explicit(&own->open, open, memory_order_relaxed);
        own->deltas_set = false;
        own->space = abut_lay_out_workspace(view, group, memory);
        memory += abut_workspace_floats(view, group);
        if (open)
            count_open(staging, group);
    }
    return ABUT_OK;
}

typedef struct stage_round {
    const solve_view *view;
    staged_group *groups;
    uint32_t due;
    bool cold;
} stage_round;

static void step_small_groups(const void *context, uint32_t index, uint32_t begin, uint32_t end)
{
    const stage_round *round = context;
    const solve_view *view = round->view;
    solve_worker *worker = &view->state->workers[index];
    for (uint32_t i = begin; i < end; i++) {
        const group *group = &view->schedule->groups.items[i];
        staged_group *own = &round->groups[i];
        if (!is_open(own) && round->due == SOLVE_FINISH)
            abut_solve_small_group(view, group, worker);
        else if (is_open(own) && !group->large)
            take_stage(&(group_run){view, group, &own->space, .worker = worker, .cold = round->cold},
                       claim_stage(own, round->due));
    }
}

void abut_take_next_stage(const solve_view *view, staging *staging)
{
    const schedule *schedule = view->schedule;
    const stage_round round = {view, staging->groups.items, stage_at(view->params, staging->stages_taken++),
                               staging->open_floats > CACHED_FLOATS};
    for (uint32_t i = 0; i < schedule->group_count; i++)
        if (schedule->groups.items[i].large)
            abut_run_together(view, &schedule->groups.items[i], &round.groups[i].space, take_stage,
                              claim_stage(&round.groups[i], round.due));
    abut_share(view->tasks, step_small_groups, &round, schedule->group_count, 1);
}

staged_group *abut_ask_for_row(const staging *staging, const schedule *schedule, const bodies *bodies,
                               uint32_t row)
{
    if (!is_integrated(bodies->flags.items[row]))
        return NULL;
    const group *group = group_of_body(schedule, schedule->solver_index.items[row]);
    staged_group *own = &staging->groups.items[group - schedule->groups.items];
    if (!atomic_load_explicit(&own->asked, memory_order_relaxed))
        atomic_store_explicit(&own->asked, true, memory_order_relaxed);
    return own;
}

void abut_open_group(const solve_view *view, staging *staging, staged_group *own)
{
    const group *group = &view->schedule->groups.items[own - staging->groups.items];
    solve_worker worker = {.toggled = false}; // its times are not the stages'
    group_run run = {view, group, &own->space, .worker = &worker};
    ASSERT(!group->large && !is_open(own));
    for (uint32_t number = 0; number < staging->stages_taken; number++)
        take_stage(&run, 2 * stage_at(view->params, number));
    count_open(staging, group);
    atomic_store_explicit(&own->open, true, memory_order_release);
}
