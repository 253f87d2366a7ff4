// The schedule's memory, and what it learns from tick to tick.
#include "schedule.h"

bool abut_weigh_reordering(schedule *schedule, uint32_t slot_count)
{
    if (slot_count < FEW_CONTACTS)
        return false;
    schedule->jumps_met += schedule->jumps;
    if (schedule->jumps_met <= (uint64_t)JUMPS_A_CONTACT * schedule->solved_count)
        return false;
    schedule->jumps_met = schedule->jumps = 0;
    return true;
}

void abut_reset_schedule(schedule *schedule)
{
    schedule->jumps_met = schedule->jumps = schedule->grouping_pause = 0;
}

void abut_release_schedule(schedule *schedule)
{
    RELEASE(schedule->env, schedule->colours);
    RELEASE(schedule->env, schedule->solver_index);
    RELEASE(schedule->env, schedule->assignment);
    RELEASE(schedule->env, schedule->relays);
    RELEASE(schedule->env, schedule->groups);
    RELEASE(schedule->env, schedule->slices);
    RELEASE(schedule->env, schedule->phases);
    RELEASE(schedule->env, schedule->batches);
    RELEASE(schedule->env, schedule->hubs);
    RELEASE(schedule->env, schedule->body_row);
    RELEASE(schedule->env, schedule->lane_slot);
    RELEASE(schedule->env, schedule->lane_body[0]);
    RELEASE(schedule->env, schedule->lane_body[1]);
}
