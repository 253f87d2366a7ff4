// The velocity that the sweep aims a body at: the one it had as the substep began, moved towards that of its
// ground. All of its fall is to be stopped, but of its sway, which is its sideways speed and its spin, only
// what a tall stack can bear.
#ifndef ABUT_STACKS_GOAL_H
#define ABUT_STACKS_GOAL_H

#include "jacobian.h"

// The speed that gravity adds in a substep.
INLINE float fall_of(const pack_run *run)
{
    return -dot(run->params->tick.gravity, run->stacks->up) * run->params->h;
}

INLINE uint32_t predicted_lanes(const pack_run *run, const tier_bodies *tier)
{
    return lanes_with(run, tier, STACK_BUSY) & lanes_with(run, tier, STACK_PREDICTED);
}

// Takes the vertical part out of a motion, and gives it.
INLINE wide split_rise(const pack_run *run, wide *motion, size_t axes)
{
    wide up[3];
    FOR_EACH (i, axes)
        up[i] = wide_splat(run->stacks->up[i]);
    const wide rise = dot_of(up, motion, axes);
    FOR_EACH (i, axes)
        motion[i] = wide_sub_mul(motion[i], rise, up[i]);
    return rise;
}

// A calm stack is swept once, and the warm start then repeats the change in every substep. A locked axis is
// at its goal.
INLINE void find_goal(const pack_run *run, const tier_bodies *tier, uint32_t busy, const wide *before,
                      const wide *velocity, wide *goal, size_t axes)
{
    const float share = 1 / (float)run->params->tick.substeps;
    wide lag[MAX_FREEDOMS], sway = wide_splat(PLAIN_SWAY * share),
                            fall = wide_select(mask_of_bits(busy), wide_splat(1), wide_splat(share));
    FOR_EACH (i, FREEDOMS(axes))
        lag[i] = wide_keep(is_free(tier, i, axes), wide_sub(tier->ground[i], before[i]));
    wide rise = split_rise(run, lag, axes);
    const uint32_t predicted = busy ? predicted_lanes(run, tier) : 0;
    if (predicted) {
        const wide speed = wide_sqrt(wide_mul(mass_square(tier->mass, lag, axes), tier->weight[1]));
        const wide most =
            wide_min(wide_div(wide_times(SWAY_TRACTIONS * fall_of(run), *tier->traction), speed),
                     wide_splat(lesser(PREDICTED_SWAY * share, 1)));
        sway = wide_select(mask_of_bits(predicted), most, sway);
        rise = wide_add(rise, wide_keep(mask_of_bits(predicted), *tier->pivoting));
    }
    FOR_EACH (i, FREEDOMS(axes)) {
        const wide aim = wide_add_mul(before[i], sway, lag[i]);
        goal[i] = wide_select(is_free(tier, i, axes),
                              i < axes ? wide_add_mul(aim, fall, wide_times(run->stacks->up[i], rise)) : aim,
                              velocity[i]);
    }
}

// Adds the load that the bodies above have passed down to `velocity`, and gives that less the goal.
INLINE void take_load(const pack_run *run, const tier_bodies *tier, const wide *goal, wide *velocity,
                      wide *error, size_t axes)
{
    wide load[MAX_FREEDOMS], response[MAX_FREEDOMS];
    take_passed(run->passed, tier, load, axes);
    apply_mass(tier->inverse_mass, load, response, axes);
    FOR_EACH (i, FREEDOMS(axes)) {
        velocity[i] = wide_add(velocity[i], response[i]);
        error[i] = wide_sub(velocity[i], goal[i]);
    }
}

// Twice the energy of the difference between two velocities.
INLINE wide square_between(const tier_bodies *tier, const wide *a, const wide *b, size_t axes)
{
    wide difference[MAX_FREEDOMS];
    FOR_EACH (i, FREEDOMS(axes))
        difference[i] = wide_sub(a[i], b[i]);
    return mass_square(tier->mass, difference, axes);
}

// The lanes in which such an energy is that of more than this speed, in metres.
INLINE uint32_t faster_than(const pack_run *run, const tier_bodies *tier, wide square, float speed)
{
    const float limit = speed * run->stacks->env->length_unit;
    return mask_bits(wide_greater(square, wide_times(limit * limit, tier->weight[0])));
}

#endif
