// Finds which of a pack's stacks are active and which are busy, and brings those into lanes, from the ground
// up.
#include "goal.h"
#include "rigid.h"
#include "steps.h"

INLINE void gather_inverse_mass(const pack_run *run, const tier_bodies *tier, size_t axes)
{
    if (axes == 2) {
        gather_motion(run->mass, tier->body, tier->inverse_mass, 2);
        return;
    }
    // A solver body's index counts the floats of motion records, and a mass record is half as long again.
    uint32_t index[LANES];
    const wide_word body = word_load(tier->body);
    word_store(index, word_add(body, word_shift_down(body, 1)));
    const lane_records masses = records_at(run->mass, index, 1);
    const wide_octet front = get_octet(&masses, 0);
    const wide_quad along = front.first, about = front.second, rest = get(&masses, 8);
    memcpy(tier->inverse_mass,
           (const wide[]){along.x, along.y, along.z, about.x, about.w, about.y, rest.x, rest.y, about.z},
           sizeof(wide[MASS_FLOATS(3)]));
}

// A locked axis has no inverse mass, and is given a very large mass.
INLINE void load_masses(const pack_run *run, const tier_bodies *tier, size_t axes)
{
    const float unit = run->stacks->env->length_unit;
    const wide *inverse = tier->inverse_mass;
    gather_inverse_mass(run, tier, axes);
    wide lightest = inverse[0], factors[TRIANGLE(3)];
    FOR_EACH (i, axes - 1)
        lightest = wide_max(lightest, inverse[i + 1]);
    // A body that can only turn is weighed by its inertia.
    FOR_EACH (i, TURNS(axes))
        lightest = wide_select(wide_is_positive(lightest), lightest,
                               wide_times(unit * unit, inverse[diagonal_of_mass(axes + i, axes)]));
    lightest = tier->weight[1] = wide_select(wide_is_positive(lightest), lightest, wide_splat(1));
    const wide mass = tier->weight[0] = wide_div(wide_splat(1), lightest);
    FOR_EACH (i, axes)
        tier->mass[i] = wide_select(wide_is_positive(inverse[i]), mass, wide_times(LOCKED_INERTIA, mass));
    FOR_EACH (i, TURNS(axes)) {
        FOR_EACH (j, i + 1) {
            const wide given = inverse[axes + element(i, j)];
            factors[element(i, j)] =
                i != j ? given
                       : wide_select(wide_is_positive(given), given,
                                     wide_times(1 / (LOCKED_INERTIA * unit * unit), lightest));
        }
    }
    factorise(factors, TURNS(axes));
    FOR_EACH (i, TURNS(axes)) {
        wide column[3];
        FOR_EACH (j, TURNS(axes))
            column[j] = wide_splat(i == j ? 1.0f : 0.0f);
        substitute(factors, column, TURNS(axes));
        FOR_EACH (j, i + 1)
            tier->mass[axes + element(i, j)] = column[j];
    }
}

// A body takes the ground's velocity from its first support. Another may stand on other ground, and then
// drifts.
INLINE void follow_ground(const pack_run *run, const tier_bodies *tier, size_t axes)
{
    for (size_t index = 0; index < tier->tier->support_count; index++) {
        const support_rows rows = find_support(run, tier, index, axes);
        const wide_mask dynamic = mask_of_bits(rows.contacts.support.dynamic),
                        real = mask_of_bits(rows.contacts.support.lanes);
        wide motion[MAX_FREEDOMS], own[MAX_FREEDOMS];
        gather_lower(&rows, run->passed, motion, axes);
        gather_lower(&rows, run->velocity, own, axes);
        FOR_EACH (i, FREEDOMS(axes)) {
            const wide lower = wide_select(dynamic, motion[i], own[i]);
            tier->ground[i] = index ? tier->ground[i] : lower;
            motion[i] = wide_keep(real, wide_sub(tier->ground[i], lower));
        }
        along_rows(&rows, motion, rows.drift, axes);
    }
    scatter_motion(run->passed, tier->body, tier->tier->lanes, tier->ground, axes);
}

INLINE void load_tier(const pack_run *run, const tier_bodies *tier, uint32_t lanes, size_t axes)
{
    ASSERT_AXES(axes);
    load_masses(run, tier, axes);
    for (size_t index = 0; index < tier->tier->support_count; index++) {
        const support_rows rows = find_support(run, tier, index, axes);
        run->stacks->kernels->read_rows(&rows.contacts, &rows);
        *rows.height = wide_abs(*rows.height);
        *rows.margin = margin_at_height(run->stacks, *rows.height);
        FOR_EACH (i, POINTS(axes))
            rows.closed[i] = *rows.margin;
    }
    FOR_EACH (i, FREEDOMS(axes))
        tier->ground[i] = wide_zero();
    if (run->pack->moving)
        follow_ground(run, tier, axes);

    wide before[MAX_FREEDOMS], velocity[MAX_FREEDOMS], goal[MAX_FREEDOMS];
    gather_motion(run->before, tier->body, before, axes);
    gather_motion(run->velocity, tier->body, velocity, axes);
    find_goal(run, tier, 0, before, velocity, goal, axes);
    FOR_EACH (i, FREEDOMS(axes))
        before[i] = wide_select(is_free(tier, i, axes), before[i], tier->ground[i]);
    flag_stacks(run, tier,
                lanes &
                    (faster_than(run, tier, square_between(tier, velocity, goal, axes), BUSY_SPEED) |
                     faster_than(run, tier, square_between(tier, before, tier->ground, axes), BUSY_SPEED)),
                STACK_BUSY);
    flag_stacks(run, tier, lanes & tier->tier->narrow, STACK_PREDICTED);
}

INLINE uint32_t find_unstill(const pack_run *run, const tier_bodies *tier, size_t axes)
{
    wide before[MAX_FREEDOMS], velocity[MAX_FREEDOMS], fastest[2] = {wide_zero(), wide_zero()};
    gather_motion(run->before, tier->body, before, axes);
    gather_motion(run->velocity, tier->body, velocity, axes);
    FOR_EACH (i, FREEDOMS(axes))
        fastest[i >= axes] =
            wide_max(fastest[i >= axes], wide_max(wide_abs(before[i]), wide_abs(velocity[i])));
    return tier->tier->moving |
           mask_bits(
               mask_or(wide_greater(fastest[0], wide_splat(STILL_SPEED * run->stacks->env->length_unit)),
                       wide_greater(fastest[1], wide_splat(STILL_SPEED))));
}

INLINE void load_pack(const pack_run *run, size_t axes)
{
    pack *pack = run->pack;
    pack->flags = 0;
    for (stack_state *state = run->stacks->states.items + pack->first_stack, *end = state + pack->stack_count;
         state < end; state++) {
        state->flags =
            atomic_load_explicit(&state->unsettled, memory_order_relaxed) ? STACK_ACTIVE | STACK_DUE : 0U;
        memset(state->gain, 0, sizeof state->gain);
        atomic_store_explicit(&state->unsettled, false, memory_order_relaxed);
        pack->flags |= state->flags;
    }
    for (size_t i = 0; i < pack->tier_count; i++) {
        const tier_bodies tier = find_tier(run, i, axes);
        const uint32_t still = tier.tier->lanes & ~lanes_with(run, &tier, STACK_ACTIVE);
        if (still)
            flag_stacks(run, &tier, still & find_unstill(run, &tier, axes), STACK_ACTIVE | STACK_DUE);
    }
    for (size_t step = 0, count = pack->flags ? pack->tier_count : 0; step < 2 * count; step++) {
        const tier_bodies tier = find_tier(run, step < count ? step : step - count, axes);
        const uint32_t lanes = lanes_with(run, &tier, STACK_ACTIVE);
        if (lanes && step < count)
            load_tier(run, &tier, lanes, axes);
        else if (lanes)
            clear_passed(run->passed, &tier, axes);
    }
}

void KERNEL(abut_load_pack)(const pack_run *run) { IN_DIMENSION(load_pack, run); }
