// The memory that a group is solved in. A worker reuses it from group to group, so it stays in cache.
#ifndef ABUT_SOLVE_WORKSPACE_H
#define ABUT_SOLVE_WORKSPACE_H

#include "lockstep.h"

uint64_t abut_workspace_floats(const solve_view *view, const group *group);
// Gives each worker its memory. With `staged`, it also takes `staged_floats` for the groups that have their
// own, as all the large ones then do.
abut_status abut_take_workspaces(const solve_view *view, uint64_t staged_floats, scope *scratch,
                                 float **staged);
workspace abut_lay_out_workspace(const solve_view *view, const group *group, float *memory);
// Fills a workspace from the bodies' records.
void abut_load_group(group_run *run);

#endif
