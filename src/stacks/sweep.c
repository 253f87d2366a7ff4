// The load sweep. From the top level down, each body takes the impulses from its supports that bring it
// nearest its goal, and passes their reaction on. So a load reaches the ground in one pass, whatever the
// masses. Every impulse is within its limits and acts on both bodies, so nothing is glued and momentum is
// kept.
//
// A stack that cannot bear its load would throw the light bodies in it. So the result is kept aside, and is
// accepted only if it has brought the stack as a whole no further from its goals.
#include "goal.h"
#include "steps.h"
#include "support_solver.h"

// Scales the change of the impulses to what brings the body nearest its goal, and applies it to `velocity`:
//     part = -error · wrench / (wrench · M⁻¹ wrench),  from 0 to 1
INLINE void take_best_part(const pack_run *run, const tier_bodies *tier, const wide *error, wide *velocity,
                           size_t axes)
{
    ASSERT_AXES(axes);
    wide wrench[MAX_FREEDOMS], response[MAX_FREEDOMS], change[MAX_ROWS];
    FOR_EACH (i, FREEDOMS(axes))
        wrench[i] = wide_zero();
    for (size_t index = 0; index < tier->tier->support_count; index++) {
        const support_rows rows = find_support(run, tier, index, axes);
        FOR_EACH (i, ROWS(axes))
            change[i] = wide_sub(rows.next[i], rows.impulse[i]);
        add_wrench(&rows, change, wrench, axes);
    }
    apply_mass(tier->inverse_mass, wrench, response, axes);
    const wide part = wide_clamp(wide_div_or_zero(wide_neg(dot_of(error, wrench, FREEDOMS(axes))),
                                                  dot_of(wrench, response, FREEDOMS(axes))),
                                 wide_zero(), wide_splat(1));
    FOR_EACH (i, FREEDOMS(axes))
        velocity[i] = wide_add_mul(velocity[i], part, response[i]);
    for (size_t index = 0; index < tier->tier->support_count; index++) {
        const support_rows rows = find_support(run, tier, index, axes);
        FOR_EACH (i, ROWS(axes)) {
            change[i] = wide_mul(part, wide_sub(rows.next[i], rows.impulse[i]));
            rows.next[i] = wide_add(rows.impulse[i], change[i]);
        }
        hold_reaction(&rows, change, axes);
    }
}

INLINE void add_gain(const pack_run *run, const tier_bodies *tier, uint32_t lanes, gain which, wide start,
                     wide end)
{
    const float unit = run->stacks->env->length_unit;
    float gains[LANES];
    wide_store(gains,
               wide_sub(wide_sub(end, start), wide_times(SWEEP_ENERGY * unit * unit, tier->weight[0])));
    for (size_t lane = LANES; lane-- > 0;)
        if (lanes >> lane & 1)
            run->stacks->states.items[tier->stack[lane]].gain[which] += gains[lane];
}

// `start` and `end` are twice the energies of each body's distance from its goal.
INLINE void tally(const pack_run *run, const tier_bodies *tier, uint32_t lanes, wide start, wide end)
{
    const wide kick = wide_sub(wide_sqrt(end), wide_sqrt(start));
    flag_stacks(run, tier, lanes & faster_than(run, tier, wide_mul(kick, wide_abs(kick)), SWEEP_KICK),
                STACK_KICKED);
    add_gain(run, tier, lanes, GAIN_OFF_GOALS, start, end);
}

// A predicted goal can itself have too much energy.
INLINE void tally_prediction(const pack_run *run, const tier_bodies *tier, uint32_t lanes, size_t axes)
{
    ASSERT_AXES(axes);
    wide ground[MAX_FREEDOMS];
    FOR_EACH (i, FREEDOMS(axes))
        ground[i] = wide_select(is_free(tier, i, axes), tier->ground[i], tier->velocity[i]);
    const wide end = square_between(tier, tier->velocity, ground, axes);
    for (gain which = GAIN_OVER_START; which <= GAIN_OVER_FREE; which++) {
        wide start[MAX_FREEDOMS];
        gather_motion(which == GAIN_OVER_START ? run->velocity : run->saved, tier->body, start, axes);
        add_gain(run, tier, lanes, which, square_between(tier, start, ground, axes), end);
    }
}

INLINE void sweep_tier(const pack_run *run, const tier_bodies *tier, uint32_t lanes, size_t axes)
{
    const uint32_t busy = lanes & lanes_with(run, tier, STACK_BUSY);
    wide before[MAX_FREEDOMS], goal[MAX_FREEDOMS], error[MAX_FREEDOMS];
    wide *velocity = tier->velocity;
    gather_motion(run->before, tier->body, before, axes);
    gather_motion(run->velocity, tier->body, velocity, axes);
    find_goal(run, tier, busy, before, velocity, goal, axes);
    const uint32_t predicted = lanes & predicted_lanes(run, tier);
    for (size_t i = 0; predicted && i < FREEDOMS(axes); i++)
        goal[i] = wide_add(
            goal[i], wide_keep(mask_and(mask_of_bits(predicted), is_free(tier, i, axes)), tier->miss[i]));
    if (busy)
        flag_stacks(run, tier,
                    busy & faster_than(run, tier, square_between(tier, before, goal, axes), JOLT_SPEED),
                    STACK_JOLTED);
    const wide start = square_between(tier, velocity, goal, axes);

    wide inertia[TRIANGLE(MAX_FREEDOMS)], miss[MAX_FREEDOMS];
    matrix_of_mass(tier->mass, wide_splat(1), inertia, axes);
    take_load(run, tier, goal, velocity, error, axes);
    KERNEL(abut_solve_supports)
    (run, tier, &(support_problem){lanes, busy, inertia, tier->weight, error}, miss);
    take_best_part(run, tier, error, velocity, axes);
    pass_down(run, tier, lanes, run->passed, axes);
    tally(run, tier, lanes, start, square_between(tier, velocity, goal, axes));
    if (predicted)
        tally_prediction(run, tier, predicted, axes);
}

// A calm stack whose sweep is dropped tries again as a busy one. A busy one tries again without the
// prediction, and does without it from then on.
static uint32_t after_dropping(uint32_t flags)
{
    flags &= ~(uint32_t)STACK_JOLTED;
    if (!(flags & STACK_BUSY))
        return flags | STACK_BUSY | STACK_DUE;
    return flags & STACK_PREDICTED ? (flags & ~(uint32_t)STACK_PREDICTED) | STACK_DUE : flags;
}

static void judge(const pack_run *run)
{
    pack *pack = run->pack;
    pack->flags = 0;
    for (stack_state *state = run->stacks->states.items + pack->first_stack, *end = state + pack->stack_count;
         state < end; state++) {
        uint32_t flags = state->flags & ~(uint32_t)(STACK_DUE | STACK_KICKED | STACK_ACCEPTED);
        if (state->flags & STACK_DUE) {
            const bool accepted = state->gain[GAIN_OFF_GOALS] <= 0 &&
                                  (state->gain[GAIN_OVER_START] <= 0 || state->gain[GAIN_OVER_FREE] <= 0) &&
                                  !(state->flags & STACK_KICKED);
            flags = accepted ? flags | STACK_ACCEPTED : after_dropping(flags);
        }
        state->flags = flags;
        memset(state->gain, 0, sizeof state->gain);
        pack->flags |= flags;
    }
}

INLINE void sweep_pack(const pack_run *run, size_t axes)
{
    for (size_t i = run->pack->tier_count; i-- > 0;) {
        const tier_bodies tier = find_tier(run, i, axes);
        const uint32_t lanes = lanes_with(run, &tier, STACK_DUE);
        if (lanes)
            sweep_tier(run, &tier, lanes, axes);
    }
}

void KERNEL(abut_sweep_pack)(const pack_run *run)
{
    if (run->pack->flags & STACK_BUSY) {
        stack_state *states = run->stacks->states.items + run->pack->first_stack;
        for (size_t i = 0; i < run->pack->stack_count; i++)
            states[i].flags |= states[i].flags & STACK_BUSY ? STACK_DUE : 0U;
        run->pack->flags |= STACK_DUE;
    }
    while (run->pack->flags & STACK_DUE) {
        if (run->pack->flags & STACK_PREDICTED && run->pack->flags & STACK_BUSY)
            KERNEL(abut_predict_pack)(run);
        IN_DIMENSION(sweep_pack, run);
        judge(run);
        if (run->pack->flags & STACK_ACCEPTED)
            KERNEL(abut_keep_sweep)(run);
    }
}
