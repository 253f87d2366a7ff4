#include "paddles.h"

INLINE wide_vec3 gather_velocity(const collide_view *view, const uint32_t row[LANES], wide_vec3 *spin)
{
    const float *motions = view->bodies->velocity.items;
    const size_t floats = view->env->dimension->motion_floats;
    const wide_quad first = wide_gather(motions, row, floats);
    if (view->env->dimension->axes == 2) {
        *spin = (wide_vec3){wide_zero(), wide_zero(), first.z};
        return (wide_vec3){first.x, first.y, wide_zero()};
    }
    *spin = wide_first3(wide_gather(motions + 4, row, floats));
    return wide_first3(first);
}

// The inverse mass along a normal, which is 0 for a body that is pinned.
INLINE wide gather_yield(const collide_view *view, const uint32_t row[LANES], wide_vec3 normal)
{
    const wide_quad mass = wide_gather(view->bodies->mass.items, row, view->env->dimension->mass_floats);
    return wide_dot3(wide_mul3(wide_first3(mass), normal), normal);
}

void KERNEL(abut_lead_paddles)(const collide_view *view, const pair_lanes *lanes,
                               const manifold_update *update, wide_touch *touch)
{
    const wide yield[2] = {gather_yield(view, lanes->row[0], touch->normal),
                           gather_yield(view, lanes->row[1], touch->normal)};
    for (size_t side = 0; side < 2; side++) {
        const size_t other = 1 - side;
        const wide_mask throws = mask_and(
            update->dwarfs[side], wide_less(wide_times(PADDLE_MASS_RATIO, yield[side]), yield[other]));
        if (!mask_any(throws))
            continue;
        wide_vec3 spin[2];
        const wide_vec3 velocity = wide_sub3(gather_velocity(view, lanes->row[other], &spin[other]),
                                             gather_velocity(view, lanes->row[side], &spin[side]));
        const wide_paddle paddle = {wide_keep3(throws, spin[side]),
                                    side ? wide_neg3(touch->normal) : touch->normal, touch->anchor[side],
                                    wide_sub3(touch->anchor[side], touch->anchor[other]), velocity};
        const wide_quad material = wide_gather(&view->contacts->info.items->material.friction, lanes->slot,
                                               sizeof(contact_info) / sizeof(float));
        const wide_vec3 lead = lead_paddle(view->params, &paddle, touch->separation, material);
        touch->anchor[side] = wide_select3(mask_but(throws, wide_within3(lead, 0)),
                                           wide_add3(touch->anchor[side], lead), touch->anchor[side]);
    }
}
