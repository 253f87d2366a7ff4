// The joints of a snapshot. Those that are set aside are not in it.
#ifndef ABUT_SNAPSHOT_JOINTS_H
#define ABUT_SNAPSHOT_JOINTS_H

#include "snapshot.h"

void abut_plan_saved_joints(const save_view *view, sections *plan);
void abut_save_joints(const save_view *view, const sections *sections, uint8_t *snapshot);

bool abut_are_sound_joints(const environment *env, const opened_snapshot *snapshot);
// The first makes room, and the second fills an empty table.
abut_status abut_reserve_saved_joints(const opened_snapshot *snapshot, joints *joints);
void abut_load_joints(const opened_snapshot *snapshot, joints *joints);

#endif
