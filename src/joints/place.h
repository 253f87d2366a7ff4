// The frames of joints, from where they stand in the world.
#ifndef ABUT_JOINTS_PLACE_H
#define ABUT_JOINTS_PLACE_H

#include "abut/joints.h"
#include "base/error.h"

abut_status abut_find_joint_frames(const environment *env, const abut_poses *given_poses,
                                   const abut_joint_placements *given, uint32_t count);

#endif
