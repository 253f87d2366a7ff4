// A stack that slides or tips cannot reach its goals, and the sweep would leave all that is missing on the
// one body that gives way. This finds goals that it can reach. From the top down, each body is solved with
// the inertia of all that it carries, as if that were fixed to it:
//     carried inertia = Σ share Xᵀ (the upper body's, with what that carries) X
// where X moves a velocity to the upper centre, and the share is the support's part of its load. From the
// ground up, each then misses its goal by what it found, plus what its supports miss theirs by. In a column
// this is exact.
#include "goal.h"
#include "steps.h"
#include "support_solver.h"

INLINE wide load_of(const pack_run *run, const tier_bodies *tier, size_t axes)
{
    wide load = wide_zero();
    for (size_t i = 0; i < tier->tier->support_count; i++)
        load = wide_add(load, sum_of(find_support(run, tier, i, axes).next, POINTS(axes)));
    return load;
}

INLINE wide share_of(const support_rows *rows, wide load, size_t axes)
{
    return wide_div_or_zero(sum_of(rows->next, POINTS(axes)), load);
}

INLINE void move_inertia(const wide *inertia, const wide *offset, wide *moved, size_t axes)
{
    wide square[MAX_FREEDOMS][MAX_FREEDOMS];
    for (size_t i = 0; i < FREEDOMS(axes); i++) {
        FOR_EACH (j, FREEDOMS(axes))
            square[i][j] = inertia[element(i, j)];
        move_wrench(square[i], offset, axes);
    }
    for (size_t i = 0; i < FREEDOMS(axes); i++) {
        wide column[MAX_FREEDOMS];
        FOR_EACH (j, FREEDOMS(axes))
            column[j] = square[j][i];
        move_wrench(column, offset, axes);
        for (size_t j = 0; j <= i; j++)
            moved[element(i, j)] = column[j];
    }
}

// A matrix is passed down as several motion records, each in an array of its own.
INLINE float *inertia_part(const pack_run *run, size_t part)
{
    return run->passed + (1 + part) * run->motion_floats;
}

INLINE void pass_inertia_down(const pack_run *run, const tier_bodies *tier, uint32_t lanes,
                              const wide *inertia, size_t axes)
{
    ASSERT_AXES(axes);
    const wide load = load_of(run, tier, axes);
    for (size_t part = 0; part < INERTIA_PARTS(axes); part++) {
        for (size_t i = 0; i < tier->tier->support_count; i++) {
            const support_rows rows = find_support(run, tier, i, axes);
            const wide share = wide_neg(share_of(&rows, load, axes));
            wide moved[INERTIA_PARTS(3) * MAX_FREEDOMS] = {0}, own[MAX_FREEDOMS];
            move_inertia(inertia, rows.between, moved, axes);
            FOR_EACH (k, FREEDOMS(axes))
                own[k] = wide_mul(share, moved[part * FREEDOMS(axes) + k]);
            hold_for_lower(&rows, own, axes);
        }
        pass_down(run, tier, lanes, inertia_part(run, part), axes);
    }
}

INLINE void predict_tier(const pack_run *run, const tier_bodies *tier, uint32_t lanes, size_t axes)
{
    ASSERT_AXES(axes);
    wide before[MAX_FREEDOMS], velocity[MAX_FREEDOMS], goal[MAX_FREEDOMS], error[MAX_FREEDOMS];
    wide carried[INERTIA_PARTS(3) * MAX_FREEDOMS], inertia[TRIANGLE(MAX_FREEDOMS)];
    gather_motion(run->before, tier->body, before, axes);
    gather_motion(run->velocity, tier->body, velocity, axes);
    find_goal(run, tier, lanes, before, velocity, goal, axes);
    take_load(run, tier, goal, velocity, error, axes);
    for (size_t part = 0; part < INERTIA_PARTS(axes); part++)
        take_passed(inertia_part(run, part), tier, carried + part * FREEDOMS(axes), axes);
    matrix_of_mass(tier->mass, wide_splat(1), inertia, axes);
    for (size_t i = 0; i < TRIANGLE(FREEDOMS(axes)); i++)
        inertia[i] = wide_add(inertia[i], carried[i]);
    wide weight = inertia[0];
    FOR_EACH (i, axes - 1)
        weight = wide_min(weight, inertia[element(i + 1, i + 1)]);
    KERNEL(abut_solve_supports)
    (run, tier, &(support_problem){lanes, lanes, inertia, &weight, error}, tier->miss);

    for (size_t index = 0; index < tier->tier->support_count; index++) {
        const support_rows rows = find_support(run, tier, index, axes);
        wide change[MAX_ROWS];
        FOR_EACH (i, ROWS(axes))
            change[i] = wide_sub(rows.next[i], rows.impulse[i]);
        hold_reaction(&rows, change, axes);
    }
    pass_down(run, tier, lanes, run->passed, axes);
    // A locked axis holds the body itself, and not what it stands on.
    FOR_EACH (i, FREEDOMS(axes))
        inertia[element(i, i)] =
            wide_select(is_free(tier, i, axes), inertia[element(i, i)], carried[element(i, i)]);
    pass_inertia_down(run, tier, lanes, inertia, axes);
}

INLINE void follow_supports(const pack_run *run, const tier_bodies *tier, uint32_t lanes, size_t axes)
{
    const wide load = load_of(run, tier, axes);
    for (size_t index = 0; index < tier->tier->support_count; index++) {
        const support_rows rows = find_support(run, tier, index, axes);
        const wide share = share_of(&rows, load, axes);
        wide lower[MAX_FREEDOMS];
        gather_lower(&rows, inertia_part(run, 0), lower, axes);
        FOR_EACH (i, FREEDOMS(axes))
            tier->miss[i] = wide_add(
                tier->miss[i],
                wide_keep(mask_and(mask_of_bits(rows.contacts.support.dynamic), is_free(tier, i, axes)),
                          wide_mul(share, lower[i])));
    }
    scatter_motion(inertia_part(run, 0), tier->body, lanes, tier->miss, axes);
}

// The least friction on each body's way down to the ground.
INLINE void find_traction(const pack_run *run, const tier_bodies *tier, size_t axes)
{
    wide values[MAX_FREEDOMS], traction = wide_splat(FLT_MAX);
    for (size_t index = 0; index < tier->tier->support_count; index++) {
        const support_rows rows = find_support(run, tier, index, axes);
        gather_motion(inertia_part(run, 0), rows.lower, values, axes);
        const wide own = wide_select(mask_of_bits(rows.contacts.support.dynamic),
                                     wide_min(values[0], *rows.coefficient), *rows.coefficient);
        traction = wide_select(mask_of_bits(rows.contacts.support.lanes), wide_min(own, traction), traction);
    }
    FOR_EACH (i, FREEDOMS(axes))
        values[i] = traction;
    *tier->traction = traction;
    scatter_motion(inertia_part(run, 0), tier->body, tier->tier->lanes, values, axes);
}

// A body that tips must fall as it turns. Were it held at its height, its supports would push while they
// opened, and so add energy. This finds the vertical speed at which their present impulses do no work.
INLINE void find_pivoting(const pack_run *run, const tier_bodies *tier, size_t axes)
{
    ASSERT_AXES(axes);
    wide before[MAX_FREEDOMS], goal[MAX_FREEDOMS], power = wide_zero(), lift = wide_zero();
    gather_motion(run->before, tier->body, before, axes);
    *tier->pivoting = wide_zero();
    find_goal(run, tier, predicted_lanes(run, tier), before, before, goal, axes);
    for (size_t index = 0; index < tier->tier->support_count; index++) {
        const support_rows rows = find_support(run, tier, index, axes);
        wide lower[MAX_FREEDOMS], ground[MAX_FREEDOMS], speed[MAX_ROWS], impulse[MAX_POINTS], normal[3];
        gather_lower(&rows, inertia_part(run, 1), lower, axes);
        gather_lower(&rows, run->velocity, ground, axes);
        FOR_EACH (i, FREEDOMS(axes))
            lower[i] = wide_sub(
                goal[i], wide_select(mask_of_bits(rows.contacts.support.dynamic), lower[i], ground[i]));
        along_rows(&rows, lower, speed, axes);
        fetch_values(&rows, &layout_of(run)->impulse, 0, impulse);
        memcpy(normal, rows.direction, axes * sizeof *normal);
        power = wide_add(power, wide_keep(mask_of_bits(rows.contacts.support.lanes),
                                          dot_of(impulse, speed, POINTS(axes))));
        lift = wide_add_mul(lift, sum_of(impulse, POINTS(axes)), split_rise(run, normal, axes));
    }
    *tier->pivoting = wide_div_or_zero(wide_neg(power), lift);
    find_goal(run, tier, predicted_lanes(run, tier), before, before, goal, axes);
    scatter_motion(inertia_part(run, 1), tier->body, tier->tier->lanes, goal, axes);
}

INLINE void predict_pack(const pack_run *run, size_t axes)
{
    const size_t count = run->pack->tier_count;
    for (size_t i = 0; i < count; i++) {
        const tier_bodies tier = find_tier(run, i, axes);
        if (!predicted_lanes(run, &tier))
            continue;
        find_traction(run, &tier, axes);
        find_pivoting(run, &tier, axes);
    }
    for (size_t i = 0; i < count; i++) {
        const tier_bodies tier = find_tier(run, i, axes);
        for (size_t part = 0; part < INERTIA_PARTS(axes) && predicted_lanes(run, &tier); part++)
            clear_passed(inertia_part(run, part), &tier, axes);
    }
    for (size_t step = 0; step < 2 * count; step++) {
        const tier_bodies tier = find_tier(run, step < count ? count - 1 - step : step - count, axes);
        const uint32_t lanes = lanes_with(run, &tier, STACK_DUE) & predicted_lanes(run, &tier);
        if (lanes && step < count)
            predict_tier(run, &tier, lanes, axes);
        else if (lanes)
            follow_supports(run, &tier, lanes, axes);
    }
}

void KERNEL(abut_predict_pack)(const pack_run *run) { IN_DIMENSION(predict_pack, run); }
