#include "view.h"
#include "composites/share.h"
#include "contacts/asleep.h"

static float sum_points(const float *impulse, bool four)
{
    return four ? (impulse[0] + impulse[1]) + (impulse[2] + impulse[3]) : impulse[0] + impulse[1];
}

void abut_read_loads(const report_view *view, const uint32_t *reports, uint32_t count, float *loads)
{
    const dimension *dimension = view->env->dimension;
    if (is_paused(view->params)) {
        memset(loads, 0, count * sizeof *loads);
        return;
    }
    for (size_t i = 0; i < count; i++)
        loads[i] = view->impulses->loads.items[reports[i]];
    for (size_t i = 0; view->bodies->has_sleepers && i < count; i++) {
        const uint32_t slot = view->pairs->slot.items[reports[i]];
        if (is_solid(view->contacts->head.items[slot].state) &&
            is_contact_asleep(view->contacts, view->bodies, slot))
            loads[i] = sum_points(record_of(view->contacts, slot) + dimension->impulses_at,
                                  dimension->max_points == 4) *
                       substeps_asleep(view->contacts, slot, view->params->tick.substeps);
    }
}

// `totals` comes zeroed.
static void read_totals(const report_view *view, uint32_t slot, float *totals)
{
    const uint32_t lane = lane_of(view->schedule, slot);
    if (lane == NONE)
        return;
    const float *stored = lane_totals(view->impulses, lane);
    const uint32_t state = view->contacts->head.items[slot].state;
    const contact_class filled = state & CONTACT_HAS_EXTRAS ? CLASS_RARE
                                 : state & CONTACT_MULTI    ? CLASS_PATCH
                                                            : CLASS_POINT;
    for (size_t i = 0; i < view->env->dimension->total_floats[filled]; i++)
        totals[i] = stored[i * MAX_LANES];
}

static void scale(float *values, uint32_t count, float factor)
{
    for (uint32_t i = 0; i < count; i++)
        values[i] *= factor;
}

void abut_view_patch(const report_view *view, uint32_t patch, manifold_view *manifold)
{
    float totals[MAX_TOTAL_FLOATS] = {0};
    *manifold = (manifold_view){0};
    if (view->impulses)
        read_totals(view, view->merges->patches.items[patch].leader, totals);
    view->contacts->unpack(patch_record(view->merges, view->env->dimension, patch),
                           view->impulses ? totals : NULL, manifold);
}

void abut_view_contact(const report_view *view, uint32_t slot, manifold_view *manifold)
{
    *manifold = (manifold_view){0};
    if (!slot || !(view->contacts->head.items[slot].state & CONTACT_POINTS))
        return;
    const bool solved = view->impulses && is_solid(state_of(view->contacts, slot)),
               asleep = is_contact_asleep(view->contacts, view->bodies, slot);
    const member *member = asleep ? NULL : member_of(view->merges, view->contacts, slot);
    if (member) {
        manifold_view patch;
        abut_view_patch(view, member->patch, &patch);
        view->contacts->unpack(record_of(view->contacts, slot), NULL, manifold);
        abut_view_share(view->env->dimension, member,
                        view->merges->patches.items[member->patch].leader == slot, &patch, manifold);
        return;
    }
    float totals[MAX_TOTAL_FLOATS] = {0};
    if (solved && !asleep)
        read_totals(view, slot, totals);
    view->contacts->unpack(record_of(view->contacts, slot), solved && !asleep ? totals : NULL, manifold);
    if (solved && asleep) {
        const float substeps = substeps_asleep(view->contacts, slot, view->params->tick.substeps);
        manifold->total = manifold->last;
        scale(manifold->total.normal, MAX_POINTS, substeps);
        scale(manifold->total.friction, 3, substeps);
        scale(manifold->total.rolling, 3, substeps);
        manifold->total.twist *= substeps;
    }
}

float abut_point_opening(const report_view *view, const float *motion_a, const float *motion_b,
                         const manifold_view *manifold, uint32_t point)
{
    float along[2];
    for (uint32_t side = 0; side < 2; side++) {
        float anchor[3], velocity[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            anchor[axis] = manifold->base[side][axis] + manifold->offset[point][axis];
        abut_point_velocity(view->env->dimension, side ? motion_b : motion_a, anchor, velocity);
        along[side] = dot(velocity, manifold->normal);
    }
    return along[1] - along[0];
}

float abut_point_speed(const report_view *view, const uint32_t row[2], const manifold_view *manifold,
                       uint32_t point)
{
    const float *speeds = view->bodies->velocity.items;
    const size_t floats = view->env->dimension->motion_floats;
    return abut_point_opening(view, speeds + row[0] * floats, speeds + row[1] * floats, manifold, point);
}
