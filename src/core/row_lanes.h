// What the solver kernels of both dimensions share.
#ifndef ABUT_CORE_ROW_LANES_H
#define ABUT_CORE_ROW_LANES_H

#include "approach.h"

// Calls body(run, step, index, points, rare) on each bundle, with constants for the run's class, so that the
// compiler makes one loop a class.
#define FOR_EACH_BUNDLE(run, most_points, body)              \
    do {                                                     \
        const bundle_run own_ = *(run);                      \
        const step step_ = own_.solver->step;                \
        if (own_.contact_class == CLASS_PATCH)               \
            for (size_t i_ = 0; i_ < own_.count; i_++)       \
                body(&own_, &step_, i_, most_points, false); \
        else if (own_.contact_class == CLASS_POINT)          \
            for (size_t i_ = 0; i_ < own_.count; i_++)       \
                body(&own_, &step_, i_, 1, false);           \
        else                                                 \
            for (size_t i_ = 0; i_ < own_.count; i_++)       \
                body(&own_, &step_, i_, most_points, true);  \
    } while (0)

INLINE wide *find_piece(const bundle_run *run, piece piece, size_t index, size_t floats)
{
    return (wide *)run->piece[piece] + index * floats;
}

#define STIFFEST_COPY 2.0f // times the spring for its own mass; any stiffer, and it would not settle

// A normal row is solved as impulse = max(0, scale (impulse - mass (speed + bias))).
typedef struct wide_softness {
    wide scale, bias_rate;
} wide_softness;

// `response` is each side's inverse effective mass, and `share` the part of its body that it stands for.
// A hub's copy is lighter than the hub, but must give the spring that the whole would.
// `square` is the squared distance between the centres of mass.
INLINE wide_softness make_wide_softness(const step *step, const wide response[2], const wide share[2],
                                        wide square)
{
    const wide_mask dynamic = wide_is_positive(wide_mul(share[0], share[1])),
                    small = wide_less(square, wide_splat(step->small_square));
    const softness *soft = step->soft;
    const wide stiffness =
        wide_select(dynamic, wide_select(small, wide_splat(soft[2].stiffness), wide_splat(soft[0].stiffness)),
                    wide_splat(soft[1].stiffness));
    const wide bias_rate =
        wide_select(dynamic, wide_select(small, wide_splat(soft[2].bias_rate), wide_splat(soft[0].bias_rate)),
                    wide_splat(soft[1].bias_rate));
    const wide copy = wide_add(response[0], response[1]), split = wide_mul(stiffness, copy);
    const wide whole = wide_max(wide_add_mul(wide_mul(response[0], share[0]), response[1], share[1]),
                                wide_times(1 / STIFFEST_COPY, copy));
    return (wide_softness){wide_div_or_zero(split, wide_add(whole, split)), bias_rate};
}

// A large stack sways because each pass carries its load only a few bodies on. Overshooting a little, as in
// successive over-relaxation, carries it further. That is for resting contacts between dynamic bodies alone:
// a landing would bounce, and a hub would ring.
#define OVERSHOOT 1.15f

// The factor for a contact's effective masses.
INLINE wide overshoot(const bundle_run *run, const uint32_t *slot, const wide share[2])
{
    const wide_mask resting =
        mask_but(wide_is_positive(wide_mul(share[0], share[1])),
                 word_lacks(gather_states(&run->solver->contacts, slot), CONTACT_RECYCLED));
    return wide_select(mask_and(resting, mask_splat(run->disjoint)), wide_splat(OVERSHOOT), wide_splat(1));
}

// Across a gap a row is rigid, and lets the gap close within the substep.
INLINE wide gap_bias(const step *step, wide separation)
{
    return wide_times(step->inverse_h, wide_positive_part(separation));
}

INLINE wide push_bias(const step *step, const wide_softness *softness, wide separation)
{
    const wide rate =
        wide_select(wide_is_positive(separation), wide_splat(step->inverse_h), softness->bias_rate);
    return wide_max(wide_mul(rate, separation), wide_splat(-step->push_speed));
}

INLINE wide push_scale(const wide_softness *softness, wide separation)
{
    return wide_select(wide_is_positive(separation), wide_splat(1), softness->scale);
}

// Moves an impulse against a speed, within a limit either way. Gives the change.
INLINE wide oppose(wide *impulse, wide mass, wide speed, wide limit)
{
    const wide next = wide_clamp(wide_sub_mul(*impulse, mass, speed), wide_neg(limit), limit),
               change = wide_sub(next, *impulse);
    *impulse = next;
    return change;
}

#define TRACE_SLOPS 0.02f // a second: a change of speed that only rounding would ask for

// The relax pass takes the push out of the velocities, but one sweep over many contacts leaves some in, and
// a heap that began in overlap would fly apart. So the push of a deep contact is undone exactly, first.
typedef struct wide_ease {
    wide sunk;                 // 1 where the overlap is deep
    wide unpushed[MAX_POINTS]; // the impulses before this substep's push
} wide_ease;

// Gives the change to apply, or false if no lane has any.
INLINE bool take_push_back(const wide_ease *ease, wide *impulse, size_t points, wide *change)
{
    const wide_mask sunk = wide_is_positive(ease->sunk);
    if (!mask_any(sunk))
        return false;
    for (size_t i = 0; i < points; i++) {
        change[i] = wide_keep(sunk, wide_sub(ease->unpushed[i], impulse[i]));
        impulse[i] = wide_select(sunk, ease->unpushed[i], impulse[i]);
    }
    return true;
}

// Rounding leaves a trace of an impulse in an overlap that carries nothing. That is no load.
INLINE wide_mask floats_free(const step *step, const wide_ease *ease, wide load, wide mass)
{
    return mask_and(wide_is_positive(ease->sunk),
                    wide_less(load, wide_times(TRACE_SLOPS * step->slop, mass)));
}

// Restitution aims at the speed that leaves the body with e² of the energy that it had at the surface,
// wherever in the tick it got there. `pull` is the acceleration along the normal, and the half substeps of
// it turn the integrator's speeds into true ones.
typedef struct wide_bounce {
    wide pull;
    wide energy[MAX_POINTS];   // twice the kinetic energy a unit of mass to leave the surface with
    wide eligible[MAX_POINTS]; // 1 where the point came in fast enough
    wide leeway[MAX_POINTS];   // how fast a point that was leaving may be sent back
    wide impulse[MAX_POINTS];
    wide braced; // 1 where the contact takes part in the bounce pass
    wide_ease ease;
} wide_bounce;

INLINE void prepare_bounce(const step *step, wide_quad material, wide_word state, const wide *speed,
                           const wide *separation, size_t points, wide_bounce *bounce)
{
    const wide one = wide_splat(1);
    bounce->braced = wide_keep(word_has(state, CONTACT_BRACED), one);
    const wide_mask slow = wide_greater(least_of(speed, points), wide_splat(-step->impact_speed));
    const wide_mask sunk =
        wide_less(least_of(separation, points), wide_select(slow, wide_zero(), wide_neg(sunk_depth(step))));
    bounce->ease.sunk = wide_keep(mask_and(word_has(state, CONTACT_IMPACT), sunk), one);
    for (size_t i = 0; i < points; i++) {
        const wide_mask eligible =
            mask_and(mask_and(wide_is_positive(material.y), wide_less(speed[i], wide_neg(material.z))),
                     wide_is_point(separation[i]));
        const wide true_speed = wide_add(speed[i], wide_times(step->h / 2, bounce->pull));
        const wide at_surface =
            wide_sub_mul(wide_mul(true_speed, true_speed), wide_times(2, bounce->pull), separation[i]);
        bounce->eligible[i] = wide_keep(eligible, bounce->braced);
        bounce->energy[i] = wide_keep(eligible, wide_mul(wide_mul(material.y, material.y), at_surface));
        bounce->leeway[i] = wide_mul(material.y, wide_positive_part(speed[i]));
        bounce->impulse[i] = wide_zero();
    }
}

// A point bounces if the tick stopped it.
INLINE wide_mask bounces(const wide_bounce *bounce, size_t point, wide total)
{
    return mask_and(wide_is_positive(bounce->eligible[point]), wide_is_positive(total));
}

INLINE wide bounce_bias(const step *step, const wide_bounce *bounce, size_t point, wide total,
                        wide separation)
{
    const wide square = wide_add_mul(bounce->energy[point], wide_times(2, bounce->pull), separation);
    const wide bias = wide_sub(wide_times(step->h / 2, bounce->pull), wide_sqrt(wide_positive_part(square)));
    // Holding back a point that was leaving would add energy (Moreau's law); the next tick takes its impact.
    return wide_select(bounces(bounce, point, total), bias,
                       wide_max(gap_bias(step, separation), bounce->leeway[point]));
}

// A point that bounces may also give back what stopped it: the rebound of the others may have made that too
// much. So the pass solves for the whole tick's impulse, and this is the part that came before it.
INLINE wide already_given(const wide_bounce *bounce, size_t point, wide total)
{
    return wide_keep(bounces(bounce, point, total), total);
}

INLINE void join_impulses(const wide_bounce *bounce, const wide *total, size_t points, wide *whole)
{
    for (size_t i = 0; i < points; i++)
        whole[i] = wide_add(bounce->impulse[i], already_given(bounce, i, total[i]));
}

// Keeps the bounce's part of the whole impulses. Gives the load that this part adds.
INLINE wide split_impulses(wide_bounce *bounce, const wide *total, size_t points, const wide *whole)
{
    for (size_t i = 0; i < points; i++)
        bounce->impulse[i] = wide_sub(whole[i], already_given(bounce, i, total[i]));
    return wide_positive_part(sum_of(bounce->impulse, points));
}

// Tiny values and NaN become 0, before they can be stored.
INLINE wide snap(wide impulse)
{
    return wide_keep(
        mask_and(wide_greater(wide_abs(impulse), wide_splat(TINY_IMPULSE)), wide_within(impulse, FLT_MAX)),
        impulse);
}

// The lanes that are not padding.
INLINE uint32_t real_lanes(const uint32_t *slot)
{
    return ~mask_bits(word_equal(word_load(slot), word_splat(0))) & ALL_LANES;
}

// Writes `count` floats of a bundle's outcomes, from `offset` on.
INLINE void put_outcome(const bundle_run *run, size_t index, size_t offset, const wide *values, size_t count)
{
    float *outcome = lane_outcome(run->outcomes, run->first_lane + index * LANES);
    UNROLL
    for (size_t i = 0; i < count; i++)
        wide_store(outcome + (offset + i) * MAX_LANES, values[i]);
}

INLINE bool has_rolling_outcomes(const bundle_run *run)
{
    return run->outcomes->floats == run->solver->dimension->outcome_floats[CLASS_RARE];
}

INLINE void put_loads(const bundle_run *run, uint32_t real, wide_word report, wide load)
{
    float *to = run->outcomes->loads.items, loads[LANES];
    uint32_t reports[LANES];
    word_store(reports, report);
    wide_store(loads, load);
    if (real != ALL_LANES) {
        FOR_EACH_LANE (lane, real)
            to[reports[lane]] = loads[lane];
        return;
    }
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        to[reports[lane]] = loads[lane];
}

// Reports the tick's loads, and judges from them which contacts touch.
INLINE void note_loads(const bundle_run *run, const step *step, const uint32_t *slot, wide load,
                       wide least_separation)
{
    contacts *contacts = &run->solver->contacts;
    const wide_quad head = wide_gather((const float *)contacts->head.items, slot, 4);
    if (run->outcomes)
        put_loads(run, real_lanes(slot), word_of_bits(head.w), load);
    const wide_mask was_apart = word_lacks(word_of_bits(head.z), CONTACT_TOUCHING);
    const wide reach = wide_select(was_apart, wide_splat(step->slop), wide_splat(2 * step->slop));
    const wide_mask touches = mask_or(wide_is_positive(load), wide_at_most(least_separation, reach));
    FOR_EACH_LANE (lane, ~(mask_bits(touches) ^ mask_bits(was_apart)) & real_lanes(slot)) {
        contacts->head.items[slot[lane]].state ^= CONTACT_TOUCHING | CONTACT_TOGGLED;
        run->worker->tally.contact_flags |= CONTACT_TOGGLED;
    }
}

// A rare contact's extras, and the rotations that its belts need.
typedef struct wide_extras {
    wide_word state;
    wide_quad material;
    wide_quad belt[2]; // with the mass scale last
    wide_quad surface_velocity;
    wide_quad rotation[2];
} wide_extras;

INLINE wide_extras gather_extras(const abut_solver *solver, const uint32_t *slot)
{
    static const contact_extras plain = {.mass_scale_a = 1, .mass_scale_b = 1};
    const contacts *contacts = &solver->contacts;
    const float *from[LANES], *frame[2][LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const contact_head *head = &contacts->head.items[slot[lane]];
        from[lane] = head->state & CONTACT_SPECIAL ? contacts->extras.items[slot[lane]].belt_a : plain.belt_a;
        for (size_t side = 0; side < 2; side++)
            frame[side][lane] =
                solver->bodies.frame.items + (size_t)head->row[side] * solver->dimension->motion_floats;
    }
    return (wide_extras){
        gather_states(contacts, slot),
        wide_gather(&contacts->link.items->material.friction, slot, sizeof(contact_link) / sizeof(float)),
        {wide_gather_each(from, FLOAT_AT(contact_extras, belt_a)),
         wide_gather_each(from, FLOAT_AT(contact_extras, belt_b))},
        wide_gather_each(from, FLOAT_AT(contact_extras, surface_velocity)),
        {wide_gather_each(frame[0], 0), wide_gather_each(frame[1], 0)}};
}

#endif
