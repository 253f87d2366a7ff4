#include "batches.h"

uint32_t abut_add_solver_body(schedule *schedule, group *group, uint32_t row)
{
    ASSERT(schedule->total_bodies < schedule->body_row.bytes / sizeof row);
    schedule->body_row.items[schedule->total_bodies++] = row;
    return group->total_bodies++;
}

uint32_t abut_solver_body(const schedule_view *view, group *group, uint32_t row)
{
    ASSERT(!(view->bodies->flags.items[row] & BODY_ASLEEP));
    return is_dynamic(view->bodies->flags.items[row])
               ? view->schedule->solver_index.items[row] - group->first_body
               : abut_add_solver_body(view->schedule, group, row);
}

abut_status abut_add_phase(const schedule_view *view, phase_kind kind)
{
    schedule *schedule = view->schedule;
    TRY(RESERVE(view->env, schedule->phases, schedule->phase_count + SPARE_PHASES));
    schedule->phases.items[schedule->phase_count++] = (phase){kind, NONE, NONE};
    return ABUT_OK;
}

abut_status abut_reserve_lanes(const schedule_view *view, uint64_t lanes)
{
    TRY(RESERVE(view->env, view->schedule->lane_slot, lanes + LANES_AHEAD));
    TRY(RESERVE(view->env, view->schedule->lane_body[0], lanes));
    return RESERVE(view->env, view->schedule->lane_body[1], lanes);
}

// Batches start on a whole bundle of the solver's width, even those for the scalar kernels.
static uint32_t pad_lanes(const schedule_view *view, uint32_t lanes)
{
    return (lanes + view->schedule->kernels->lanes - 1) & ~(view->schedule->kernels->lanes - 1);
}

void abut_append_batch(const schedule_view *view, group *group, phase *phase, batch_order order,
                       uint32_t padding)
{
    schedule *schedule = view->schedule;
    const uint32_t padded = pad_lanes(view, order.lanes), index = schedule->batch_count++;
    batch *added = &schedule->batches.items[index];
    *added = (batch){.width = order.width,
                     .first_lane = schedule->lane_count,
                     .bundle_count = order.width == view->schedule->kernels->lanes
                                         ? padded >> lowest_bit(view->schedule->kernels->lanes)
                                         : order.lanes,
                     .lanes = padded,
                     .used = order.used,
                     .padding = padding,
                     .group = (uint32_t)(group - schedule->groups.items),
                     .colour = order.key / CLASS_COUNT,
                     .next = NONE,
                     .contact_class = order.key % CLASS_COUNT};
    *(phase->last_batch == NONE ? &phase->first_batch : &schedule->batches.items[phase->last_batch].next) =
        index;
    phase->last_batch = index;
    for (size_t i = 0; i < PIECE_COUNT; i++) {
        added->first_float[i] = group->floats[i];
        group->floats[i] += (uint64_t)padded * view->schedule->kernels->lane_floats[added->contact_class][i];
    }
    for (size_t lane = schedule->lane_count + order.used; lane < schedule->lane_count + padded; lane++) {
        schedule->lane_slot.items[lane] = 0;
        schedule->lane_body[0].items[lane] = schedule->lane_body[1].items[lane] = padding;
    }
    schedule->lane_count += padded;
}

abut_status abut_add_batch(const schedule_view *view, group *group, batch_order order)
{
    schedule *schedule = view->schedule;
    TRY(RESERVE(view->env, schedule->batches, schedule->batch_count + SPARE_PHASES));
    TRY(abut_reserve_lanes(view, (uint64_t)schedule->lane_count + pad_lanes(view, order.lanes)));
    abut_append_batch(view, group, &schedule->phases.items[schedule->phase_count - 1], order,
                      abut_add_solver_body(schedule, group, NONE) * view->env->dimension->motion_floats);
    return ABUT_OK;
}
