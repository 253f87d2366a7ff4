// The memory that a group is solved in. A worker reuses it from group to group, so it stays in cache.
#ifndef ABUT_SOLVE_WORKSPACE_H
#define ABUT_SOLVE_WORKSPACE_H

#include "lockstep.h"

abut_status abut_take_workspaces(const solve_view *view, scope *scratch);
// Lays the worker's workspace out for the group.
const workspace *abut_lay_out_workspace(const solve_view *view, solve_worker *worker, const group *group);
// Fills it from the bodies' records.
void abut_load_group(group_run *run);

#endif
