#include "hit_estimate.h"
#include "tuning/limits.h"

void abut_finish_side(const dimension *dimension, const float centre[3], hit_side *side)
{
    const float *own = side->shape->centre,
                arm[3] = {own[0] - centre[0], own[1] - centre[1], own[2] - centre[2]};
    abut_rotate(dimension, side->rotation, centre, side->centre);
    side->angle = length_of(side->turn);
    side->extent = length_of(arm) + side->shape->reach;
}

// Gives the motion of the smaller shape's centre of mass against the point of the larger that it is at, and
// what their turning can add to that in any direction. The far end of a long wall moves faster than the rest,
// so only the part near the smaller shape counts.
static float find_motion(const hit_side *large, const hit_side *small, const float offset[3], float motion[3])
{
    float arm[3], carried[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        arm[axis] = offset[axis] + small->centre[axis] - large->centre[axis];
        motion[axis] = small->motion[axis] - large->motion[axis];
    }
    cross(large->turn, arm, carried);
    const float whole = large->extent * lesser(large->angle, 2),
                local = large->angle *
                        (small->extent + small->shape->radius + length_of(motion) + length_of(carried) / 2);
    for (uint32_t axis = 0; axis < 3; axis++)
        motion[axis] -= local < whole ? carried[axis] : 0;
    return small->extent * lesser(small->angle, 2) + lesser(local, whole);
}

static bool can_meet(const hit_view *view, const hit_side *const side[2], const float offset[3],
                     const float motion[3], float turning)
{
    const dimension *dimension = view->env->dimension;
    placement back = {.scale = 1}, own = {.scale = 1};
    memcpy(own.position, offset, sizeof own.position);
    memcpy(own.rotation, side[1]->rotation, sizeof own.rotation);
    for (uint32_t i = 0; i < 4; i++)
        back.rotation[i] = i == (dimension->axes == 2 ? 0 : 3) ? side[0]->rotation[i] : -side[0]->rotation[i];
    leaf_query query = {.a = side[0]->shape,
                        .b = side[1]->shape,
                        .b_in_a = abut_chain_placements(dimension->axes, &back, &own),
                        .margin = lesser(view->params->margin + view->params->fall + turning,
                                         MAX_LENGTH * view->env->length_unit),
                        .any = true};
    abut_rotate(dimension, back.rotation, motion, query.sweep);
    leaf_pair found;
    return view->find_leaves(&query, &found, 1) > 0;
}

void abut_estimate_hit(const hit_view *view, const hit_side *const side[2], const float offset[3],
                       float bounce, deflection *const sum[2])
{
    float motion[3];
    const float thickness = lesser(thickness_of(side[0]->shape), thickness_of(side[1]->shape)),
                turning = find_motion(side[0], side[1], offset, motion), length = length_of(motion);
    if (bounce * (length + turning) <= thickness)
        return;
    const float radius = length / 2 + turning, per_mass = 2 / (side[0]->inverse_mass + side[1]->inverse_mass);
    const float4 spread = float4_of(radius, radius, view->env->dimension->axes == 2 ? 0 : radius, 0);
    deflection grown[2] = {*sum[0], *sum[1]};
    for (uint32_t i = 0; i < 2; i++) {
        const float4 middle =
            float4_mul(float4_splat(i ? -0.5f : 0.5f), float4_of(motion[0], motion[1], motion[2], 0));
        const deflection ball = {float4_sub(middle, spread), float4_add(middle, spread)};
        // A body's share of the closing speed is doubled, since the other may have something behind it.
        add_share(&grown[i], &ball, bounce * lesser(side[i]->inverse_mass * per_mass, 1), thickness);
    }
    if ((exceeds(&grown[0], sum[0]) || exceeds(&grown[1], sum[1])) &&
        can_meet(view, side, offset, motion, turning)) {
        *sum[0] = grown[0];
        *sum[1] = grown[1];
    }
}
