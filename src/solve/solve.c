#include "solve.h"
#include "base/changes.h"
#include "group_stages.h"
#include "workspace.h"

static void solve_small_groups(const void *context, uint32_t index, uint32_t begin, uint32_t end)
{
    const solve_view *view = context;
    for (const group *group = view->schedule->groups.items + begin;
         group < view->schedule->groups.items + end; group++)
        if (!group->large)
            abut_solve_small_group(view, group, &view->state->workers[index]);
}

void abut_solve_groups(const solve_view *view)
{
    const schedule *schedule = view->schedule;
    for (const group *group = schedule->groups.items; group < schedule->groups.items + schedule->group_count;
         group++) {
        if (!group->large)
            continue;
        const workspace space = abut_lay_out_workspace(view, group, view->state->workers->memory);
        abut_run_together(view, group, &space, abut_solve_group, 0);
    }
    abut_share(view->tasks, solve_small_groups, view, schedule->group_count, 1);
}

static abut_status reserve_impulses(const solve_view *view, uint32_t report_count)
{
    tick_impulses *impulses = &view->state->impulses;
    // Only a contact with extras can resist rolling.
    impulses->floats =
        view->env->dimension->total_floats[view->contacts->extras.items ? CLASS_RARE : CLASS_PATCH];
    TRY(RESERVE_BLANK(view->env, impulses->blocks,
                      (uint64_t)whole_bundles(view->schedule->lane_limit) * impulses->floats));
    TRY(RESERVE_BLANK(view->env, impulses->loads, report_count + 1));
    memset(impulses->loads.items, 0, report_count * sizeof(float));
    return ABUT_OK;
}

abut_status abut_reserve_solve(const solve_view *view, uint32_t report_count, bool keeps_impulses)
{
    solve_state *state = view->state;
    for (solve_worker *worker = state->workers; worker < state->workers + view->tasks->workers; worker++) {
        memset(worker->seconds, 0, sizeof worker->seconds);
        worker->toggled = false;
    }
    state->keeps_impulses = keeps_impulses;
    return keeps_impulses ? reserve_impulses(view, report_count) : ABUT_OK;
}

abut_status abut_reserve_groups(const solve_view *view, scope *scratch)
{
    return abut_take_workspaces(view, 0, scratch, NULL);
}

uint32_t abut_solve_changes(const solve_view *view)
{
    bool toggled = false;
    for (uint32_t i = 0; i < view->tasks->workers; i++)
        toggled |= view->state->workers[i].toggled;
    return toggled ? CHANGED_TOUCHES : 0U;
}
