// Rigid supports have no bias, so their overlap is taken out by moving the bodies, with no change of
// velocity. From the ground up, each body follows its supports without slip, and loses a part of each
// separation s:
//     shift minimises  Σ (J (shift - the support's shift) + part s)²  over the points that push or overlap
#include "jacobian.h"
#include "steps.h"

INLINE void add_targets(const pack_run *run, const support_rows *rows, wide *matrix, wide *wrench,
                        size_t axes)
{
    const tick_params *params = run->params;
    const wide most = wide_splat(
        params->tick.dt * lesser(PROJECTION_SPEED * run->stacks->env->length_unit, params->push_speed));
    wide lower[MAX_FREEDOMS], target[MAX_ROWS], separation[MAX_POINTS], impulse[MAX_POINTS],
        grip[MAX_POINTS + 1];
    gather_lower(rows, run->passed, lower, axes);
    FOR_EACH (i, FREEDOMS(axes))
        lower[i] = wide_keep(mask_of_bits(rows->contacts.support.dynamic), lower[i]);
    along_rows(rows, lower, target, axes);
    fetch_values(rows, &layout_of(run)->separation, NO_POINT, separation);
    fetch_values(rows, &layout_of(run)->impulse, 0, impulse);
    grip[POINTS(axes)] = wide_zero();
    FOR_EACH (i, POINTS(axes)) {
        const wide gap = wide_add(separation[i], rows->closed[i]);
        const wide_mask landed = wide_greater(rows->closed[i], *rows->margin);
        const wide_mask pushes =
            mask_and(mask_or(wide_is_positive(impulse[i]), landed), wide_less(separation[i], *rows->margin));
        const wide_mask acts = mask_or(pushes, wide_is_negative(gap));
        const wide_mask last = wide_less(gap, wide_times(LAST_GAP_MARGINS, *rows->margin));
        const wide landing = wide_keep(
                       pushes, wide_positive_part(wide_select(last, wide_times(LAST_GAP_OVERSHOOT, gap),
                                                              wide_sub(gap, *rows->margin)))),
                   opening = wide_min(wide_times(-PROJECTED_FRACTION, wide_sub(gap, landing)), most);
        target[i] = wide_add(target[i], wide_keep(acts, wide_sub(opening, landing)));
        grip[i] = wide_select(acts, wide_splat(1),
                              wide_keep(wide_less(gap, wide_times(FARTHEST_GAP_HEIGHTS, *rows->height)),
                                        wide_splat(IDLE_POINT_WEIGHT)));
        grip[POINTS(axes)] = wide_max(grip[POINTS(axes)], grip[i]);
    }
    FOR_EACH (i, ROWS(axes))
        target[i] = wide_mul(stiffness_of(rows, grip, i, axes), target[i]);
    add_wrench(rows, target, wrench, axes);
    add_stiffness(rows, grip, matrix, axes);
}

INLINE void project_tier(const pack_run *run, const tier_bodies *tier, uint32_t lanes, size_t axes)
{
    wide matrix[TRIANGLE(MAX_FREEDOMS)], shift[MAX_FREEDOMS], delta[MAX_FREEDOMS];
    matrix_of_mass(tier->mass, wide_times(PROJECTION_REGULARISER, tier->weight[1]), matrix, axes);
    FOR_EACH (i, FREEDOMS(axes))
        shift[i] = wide_zero();
    for (size_t i = 0; i < tier->tier->support_count; i++) {
        const support_rows rows = find_support(run, tier, i, axes);
        add_targets(run, &rows, matrix, shift, axes);
    }
    factorise(matrix, FREEDOMS(axes));
    substitute(matrix, shift, FREEDOMS(axes));
    const wide part = factor_within(
        wide_sqrt(wide_mul(mass_square(tier->mass, shift, axes), tier->weight[1])),
        wide_splat(MOST_PROJECTION_SPEED * run->stacks->env->length_unit * run->params->tick.dt));
    gather_motion(run->delta, tier->body, delta, axes);
    FOR_EACH (i, FREEDOMS(axes)) {
        const wide_mask moves = is_free(tier, i, axes);
        shift[i] = wide_keep(mask_and(moves, wide_is_positive(part)), wide_mul(part, shift[i]));
        delta[i] = wide_add(delta[i], shift[i]);
    }
    scatter_motion(run->passed, tier->body, lanes, shift, axes);
    scatter_motion(run->delta, tier->body, lanes, delta, axes);
}

INLINE void project_pack(const pack_run *run, size_t axes)
{
    for (size_t i = 0; i < run->pack->tier_count; i++) {
        const tier_bodies tier = find_tier(run, i, axes);
        const uint32_t lanes = lanes_with(run, &tier, STACK_ACTIVE);
        if (lanes)
            project_tier(run, &tier, lanes, axes);
    }
}

void KERNEL(abut_project_pack)(const pack_run *run)
{
    if (run->pack->flags & STACK_ACTIVE)
        IN_DIMENSION(project_pack, run);
}
