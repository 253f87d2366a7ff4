// Moves the bodies by the deltas that the substeps added up, with the gyroscopic term:
//     rotation = turn(angular delta) * rotation
//     origin += linear delta - the change in the offset of the centre of mass
#include "bodies/advance_lanes.h"
#include "bodies/inertia.h"
#include "inertia.h"
#include "kernels.h"
#include "manifold.h"
#include "trig.h"

// A body in its own frame.
typedef struct wide_rotor {
    wide_symmetric3 inertia, inverse_inertia; // to any one scale
    wide_vec3 spin;
    wide_quad turned;
    wide_mask converged; // in every step so far
} wide_rotor;

INLINE wide energy_of(const wide_rotor *rotor)
{
    return wide_dot3(rotor->spin, wide_apply_symmetric3(rotor->inertia, rotor->spin));
}

// Euler's equations, by the implicit midpoint rule, which keeps the energy and the angular momentum:
//     m = w + h/2 I⁻¹ (I m × m), by fixed-point iteration;    then w = 2 m - w
INLINE void step_rotor(wide_rotor *rotor, wide h, wide_mask lanes, wide_mask fast)
{
    const wide half = wide_times(0.5f, h);
    wide_vec3 middle = rotor->spin, before = middle;
    for (uint32_t i = 0; i < (mask_any(fast) ? FAST_GYROSCOPIC_ITERATIONS : GYROSCOPIC_ITERATIONS); i++) {
        const wide_vec3 torque = wide_cross3(wide_apply_symmetric3(rotor->inertia, middle), middle);
        const wide_vec3 next =
            wide_add_scaled3(rotor->spin, half, wide_apply_symmetric3(rotor->inverse_inertia, torque));
        before = i < GYROSCOPIC_ITERATIONS ? middle : wide_select3(fast, middle, before);
        middle = i < GYROSCOPIC_ITERATIONS ? next : wide_select3(fast, next, middle);
    }
    const wide_vec3 change = wide_sub3(middle, before);
    const wide_mask settled =
        wide_at_most(wide_dot3(change, change), wide_times(GYROSCOPIC_TOLERANCE * GYROSCOPIC_TOLERANCE,
                                                           wide_dot3(rotor->spin, rotor->spin)));
    rotor->converged = mask_but(rotor->converged, mask_but(lanes, settled));
    // tan(angle / 2) along the axis, over 1: normalising later makes it the quaternion.
    const wide_vec3 axis = wide_scale3(half, middle);
    const wide_vec3 tangent = wide_add_scaled3(axis, wide_times(1.0f / 3, wide_dot3(axis, axis)), axis);
    rotor->turned =
        quat_select(lanes, quat_mul(rotor->turned, wide_join3(tangent, wide_splat(1))), rotor->turned);
    rotor->spin = wide_select3(lanes, wide_sub3(wide_add3(middle, middle), rotor->spin), rotor->spin);
}

// Lanes with no steps stay as they are.
INLINE void turn_rotor(wide_rotor *rotor, wide dt, wide steps)
{
    const wide h = wide_div_or_zero(dt, steps);
    const wide_mask fast = wide_greater(steps, wide_splat(1));
    while (mask_any(mask_and(wide_is_positive(steps), rotor->converged))) {
        step_rotor(rotor, h, mask_and(wide_is_positive(steps), rotor->converged), fast);
        steps = wide_sub(steps, wide_splat(1));
    }
}

// No real body has a moment that exceeds the sum of the other two. One that was given such an inertia wobbles
// much faster than it turns, so its iterations need shorter steps. Lanes that have not converged start again.
static void refine_rotor(wide_rotor *rotor, const wide_vec3 *spin, wide dt, wide steps)
{
    for (;;) {
        steps = wide_times(GYROSCOPIC_REFINEMENT, steps);
        const wide_mask again =
            mask_but(wide_at_most(steps, wide_splat(MOST_REFINED_GYROSCOPIC_STEPS)), rotor->converged);
        if (!mask_any(again))
            return;
        rotor->spin = wide_select3(again, *spin, rotor->spin);
        rotor->turned = quat_select(again, wide_join3(wide_zero3(), wide_splat(1)), rotor->turned);
        rotor->converged = mask_or(rotor->converged, again);
        turn_rotor(rotor, dt, wide_keep(again, steps));
    }
}

// For these lanes, lets the body turn freely through the tick, and then by what contacts and torques added.
static void turn_freely(const bodies *bodies, const tick_params *params, const uint32_t row[LANES],
                        uint32_t lane_bits, const wide_vec3 *delta, const wide_quad *rotation,
                        wide_quad *next, wide_vec3 *spin)
{
    const body_set *set = bodies->now;
    const wide_mask lanes = mask_of_bits(lane_bits),
                    direct = word_lacks(gather_words(set->input_flags.items, row), BODY_INVERSE_INERTIA);
    const wide_inverted given =
        invert_symmetric(join_symmetric(wide_gather(field_of(set, FIELD_INERTIA), row, 6),
                                        wide_gather(field_of(set, FIELD_INERTIA) + 4, row, 6)));
    const wide_vec3 own_spin = quat_rotate(quat_conjugate(*rotation), *spin);
    wide_rotor rotor = {select_symmetric(direct, given.unit, given.inverse),
                        select_symmetric(direct, given.inverse, given.unit), own_spin,
                        wide_join3(wide_zero3(), wide_splat(1)), mask_splat(true)};
    const wide dt = wide_splat(params->tick.dt), energy = energy_of(&rotor),
               angle = wide_keep(lanes, wide_mul(dt, wide_length3(*spin)));
    wide steps = wide_splat(1);
    for (uint32_t i = 1;
         i < MOST_GYROSCOPIC_STEPS && mask_any(wide_greater(angle, wide_times(GYROSCOPIC_TURN, steps))); i++)
        steps = wide_add(steps,
                         wide_keep(wide_greater(angle, wide_times(GYROSCOPIC_TURN, steps)), wide_splat(1)));
    turn_rotor(&rotor, dt, wide_keep(lanes, steps));
    if (!mask_all(rotor.converged))
        refine_rotor(&rotor, &own_spin, dt, steps);

    // What is left of the iterations' error may take energy away, but never adds any.
    const wide kept = wide_sqrt(wide_min(wide_div_or_zero(energy, energy_of(&rotor)), wide_splat(1)));
    const wide_mask on_axle =
        wide_is_positive(wide_gather(bodies->mass.items + MASS3_ON_AXLE - 2, row, MASS3_FLOATS).z);
    const wide_quad turned = quat_unit(quat_select(
        on_axle, *next,
        quat_mul(wide_turn3(wide_sub_scaled3(*delta, dt, *spin)), quat_mul(*rotation, rotor.turned))));
    // A body that could not be followed keeps its spin, and so its energy.
    const wide_mask sound = mask_and(lanes, rotor.converged);
    *next = quat_select(sound, turned, *next);
    *spin = wide_select3(sound, quat_rotate(turned, wide_scale3(kept, rotor.spin)), *spin);
}

INLINE wide_vec3 clamp_result3(wide_vec3 a, float tiny, float most)
{
    return (wide_vec3){clamp_result(a.x, tiny, most), clamp_result(a.y, tiny, most),
                       clamp_result(a.z, tiny, most)};
}

INLINE wide_motion3 load_clamped(const float *records, float unit, float time)
{
    return (wide_motion3){clamp_result3(wide_first3(wide_gather_run(records, MOTION3_FLOATS)),
                                        TINY_SPEED * unit * time, MAX_SPEED * unit * time),
                          clamp_result3(wide_first3(wide_gather_run(records + 4, MOTION3_FLOATS)),
                                        TINY_SPEED * time, MAX_SPIN * time)};
}

void KERNEL(abut3_advance)(bodies *bodies, const tick_params *params, const solved_bodies *solved)
{
    const uint32_t count = solved->count;
    const float unit = bodies->env->length_unit, dt = params->tick.dt;
    for (uint32_t done = 0; done < count; done += LANES) {
        const size_t at = (size_t)done * MOTION3_FLOATS;
        const uint32_t lanes = first_lanes(count - done);
        uint32_t row[LANES];
        load_rows(solved->rows + done, count - done, row);
        const lane_records frames = records_at(bodies->frame.items, row, MOTION3_FLOATS);
        const wide_octet frame = get_octet(&frames, 0);
        const wide_quad rotation = frame.first;
        const wide_vec3 centre = wide_first3(frame.second);
        const wide_motion3 delta = load_clamped(solved->delta + at, unit, dt);
        wide_motion3 speed = load_clamped(solved->velocity + at, unit, 1);
        wide_quad next = quat_mul(wide_turn3(delta.angular), rotation);

        const wide_mask spinning = wide_in_range(wide_times(dt, wide_length3(speed.angular)),
                                                 LEAST_GYROSCOPIC_TURN, MOST_GYROSCOPIC_TURN);
        const uint32_t free_turning =
            lanes & mask_bits(mask_but(spinning,
                                       word_lacks(gather_words(bodies->flags.items, row), BODY_ANISOTROPIC)));
        if (free_turning) {
            turn_freely(bodies, params, row, free_turning, &delta.angular, &rotation, &next, &speed.angular);
            speed.angular = clamp_result3(speed.angular, TINY_SPEED, MAX_SPIN);
        }
        const wide_vec3 swung =
            wide_sub3(quat_rotate(quat_mul(next, quat_conjugate(rotation)), centre), centre);
        const wide_vec3 shift = wide_sub3(delta.linear, swung);

        put_results(bodies->next->field[FIELD_ROTATION].items, row, count - done, next, 4);
        put_results(bodies->next->field[FIELD_VELOCITY].items, row, count - done,
                    wide_join3(speed.linear, wide_zero()), 3);
        put_results(bodies->next->field[FIELD_SPIN].items, row, count - done,
                    wide_join3(speed.angular, wide_zero()), 3);
        move_origins(bodies, row, count - done, wide_join3(shift, wide_zero()), 3);
    }
}
