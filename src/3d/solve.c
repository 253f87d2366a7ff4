// The passes of a substep, and the bounce: sequential impulses with soft contacts. Each normal row, which
// solve/rows.h explains, is solved as
//     impulse = max(0, scale (impulse - m (speed + bias)))
#include "bundle.h"
#include "kernels.h"
#include "solve/pipeline.h"
#include "solve/relay.h"

// A contact's friction impulses, or a change to them.
typedef struct wide_friction {
    wide_vec2 friction;
    wide twist;
} wide_friction;

// One Gauss-Seidel iteration over the normal rows. Gives what the change to `impulse` adds up to. `scale` is
// null for rigid rows. Each point takes
//     change = max(-impulse, (scale - 1) impulse - scale m (speed + bias + Σ coupling * others' changes))
INLINE wide_wrench solve_normals(const rows3 *rows, wide_motion3 relative, const wide bias[4],
                                 const wide *scale, wide impulse[4], size_t points, bool rare)
{
    const bundle3 *bundle = &rows->bundle;
    wide speed[4], change[4];
    wide_normals normals;
    along_normal3(bundle, relative, points, speed);
    UNROLL
    for (size_t i = 0; i < points; i++) {
        const wide give = scale ? wide_sub(wide_mul(scale[i], impulse[i]), impulse[i]) : wide_zero();
        normals.gain[i] = scale ? wide_mul(scale[i], bundle->mass[i]) : bundle->mass[i];
        normals.target[i] = wide_sub_mul(give, normals.gain[i], wide_add(speed[i], bias[i]));
    }
    iterate_normals3(bundle, &normals, impulse, points, false, change);
    if (rare && mask_any(wide_is_positive(rows->rare->exact)))
        KERNEL(abut3_block_solve)(bundle, &normals, &rows->rare->exact, impulse, change);
    UNROLL
    for (size_t i = 0; i < points; i++)
        impulse[i] = wide_add(impulse[i], change[i]);
    return wrench_of(bundle, change, points);
}

// The factor that brings a vector of this squared length within a radius. It is 0 for a radius of 0, even
// where the square has underflowed, so a lane with no load gets no impulse.
INLINE wide scale_within(wide square, wide radius)
{
    return wide_div(radius, wide_max(wide_sqrt(square), wide_add(radius, wide_splat(FLT_MIN))));
}

// The impulse that would stop all slip: impulse - M slip, with M the 2x2 effective mass.
INLINE wide_vec2 stick(const bundle3 *bundle, wide_vec2 impulse, wide_vec2 slip)
{
    const wide *mass = bundle->back->friction_mass;
    return wide_sub2(impulse, (wide_vec2){wide_dot2((wide_vec2){mass[0], mass[2]}, slip),
                                          wide_dot2((wide_vec2){mass[2], mass[1]}, slip)});
}

// Coulomb friction at one point: the tangent impulse stays inside a disc. The block's answer, clamped, would
// not point against the slip, and a long box would veer. So a sliding contact uses one mass m:
//     impulse = impulse - M slip  if that is inside the disc,  or else  impulse - m slip, clamped to it
INLINE wide_friction point_friction(const bundle3 *bundle, wide_vec2 impulse, wide_vec2 slip, wide radius)
{
    const wide_vec2 stuck = stick(bundle, impulse, slip),
                    sliding = wide_sub_scaled2(impulse, bundle->back->sliding_mass, slip);
    const wide_mask sticks = wide_less(wide_dot2(stuck, stuck), wide_mul(radius, radius));
    return (wide_friction){
        wide_select2(sticks, stuck, wide_scale2(scale_within(wide_dot2(sliding, sliding), radius), sliding)),
        wide_zero()};
}

// On a patch, slip and twist draw on the same friction, so they stay inside one ball, with the twist taken as
// a force at the patch's radius: an ellipsoidal limit surface.
//     |friction|² + (twist / radius of the patch)² ≤ (coefficient * load)²
INLINE wide_friction patch_friction(const bundle3 *bundle, wide_friction impulse, wide_vec2 slip, wide spin,
                                    wide radius)
{
    const wide arm = bundle->torsion->twist_radius, per_arm = wide_div_or_zero(wide_splat(1), arm);
    const wide twist_change =
        wide_keep(wide_is_positive(per_arm), wide_neg(wide_mul(bundle->torsion->twist_mass, spin)));
    const wide_vec2 held = stick(bundle, impulse.friction,
                                 wide_add_scaled2(slip, twist_change, bundle->torsion->slip_from_twist));
    const wide_vec3 stuck = {held.x, held.y, wide_mul(per_arm, wide_add(impulse.twist, twist_change))};
    const wide_vec3 sliding = wide_sub_scaled3(
        (wide_vec3){impulse.friction.x, impulse.friction.y, wide_mul(per_arm, impulse.twist)},
        bundle->back->sliding_mass, (wide_vec3){slip.x, slip.y, wide_mul(arm, spin)});
    const wide_mask sticks = wide_less(wide_dot3(stuck, stuck), wide_mul(radius, radius));
    const wide_vec3 next =
        wide_select3(sticks, stuck, wide_scale3(scale_within(wide_dot3(sliding, sliding), radius), sliding));
    return (wide_friction){{next.x, next.y}, wide_mul(arm, next.z)};
}

// Solves twist and slip, given the normal rows' `wrench`, which is not applied yet.
INLINE wide_friction solve_friction(const rows3 *rows, wide_motion3 relative, wide_wrench wrench, wide load,
                                    wide_vec2 *friction, wide *twist, size_t points, bool rare)
{
    const bundle3 *bundle = &rows->bundle;
    const wide radius = wide_mul(bundle->back->friction_coefficient, load);
    wide_vec2 slip = along_tangents3(bundle, relative.linear);
    const wide_friction old = {*friction, points > 1 ? *twist : wide_zero()};
    wide_friction next;
    if (rare)
        slip = wide_sub2(slip, rows->rare->surface_speed);
    slip = wide_add_scaled2(slip, wrench.x, bundle->back->slip_from_push);
    if (points > 1) {
        const wide spin = wide_add(wide_dot3(relative.angular, bundle->front->normal),
                                   wide_dot3(bundle->torsion->twist_from, wrench));
        const wide_vec2 tilt = {wrench.y, wrench.z}, *from_tilt = bundle->torsion->slip_from_tilt;
        slip = wide_add2(slip, (wide_vec2){wide_dot2(from_tilt[0], tilt), wide_dot2(from_tilt[1], tilt)});
        next = patch_friction(bundle, old, slip, spin, radius);
        *twist = next.twist;
    } else {
        next = point_friction(bundle, old.friction, slip, radius);
    }
    *friction = next.friction;
    return (wide_friction){wide_sub2(next.friction, old.friction), wide_sub(next.twist, old.twist)};
}

// Rolling resistance:
//     couple = couple - m (B's spin - A's),  scaled down to a length of at most resistance * load
static void resist_rolling(rows3 *rows)
{
    rare3 *rare = rows->rare;
    const wide load = sum_of(rows->bundle.impulse, 4);
    const wide_vec3 target =
        wide_sub_scaled3(rare->rolling, rare->rolling_mass, wide_sub3(rows->b.angular, rows->a.angular));
    const wide_vec3 next = wide_keep3(
        wide_is_positive(rare->rolling_resistance),
        wide_scale3(scale_within(wide_dot3(target, target), wide_mul(rare->rolling_resistance, load)),
                    target));
    apply_rolling3(rows, wide_sub3(next, rare->rolling));
    rare->rolling = next;
    rare->rolling_total = wide_add3(rare->rolling_total, next);
}

// What one stage of a pass hands to the next.
typedef struct pass_state {
    wide_motion3 a, b, relative;
    wide_wrench wrench;
    wide_friction friction_change;
} pass_state;

INLINE rows3 rows_of_state(bundle_at at, const pass_state *state)
{
    rows3 rows = find_rows3(at.run, at.index, at.points, at.rare);
    rows.a = state->a;
    rows.b = state->b;
    return rows;
}

INLINE void open_rows(bundle_at at, pass_state *state)
{
    rows3 rows = find_rows3(at.run, at.index, at.points, at.rare);
    gather_velocities3(&rows);
    state->a = rows.a;
    state->b = rows.b;
    state->relative = at_centre3(&rows.bundle, rows.a, rows.b);
}

INLINE void prefetch_push(bundle_at at, size_t quarter)
{
    prefetch_bundle_ahead(at, FRONT3_FLOATS(at.points), 0, quarter);
}

INLINE void solve_push(bundle_at at, pass_state *state)
{
    const rows3 rows = rows_of_state(at, state);
    const bundle3 *bundle = &rows.bundle;
    wide bias[4], scale[4];
    find_push_terms(at, &bundle->front->softness, bundle->separation, bundle->impulse,
                    at.rare ? &rows.rare->bounce : NULL, bias, scale);
    for (size_t i = 0; at.rare && i < at.points; i++)
        bias[i] = geared_bias(bias[i], rows.rare->inverse_gearing[i]);
    state->wrench = solve_normals(&rows, state->relative, bias, scale, bundle->impulse, at.points, at.rare);
}

INLINE void close_push(bundle_at at, pass_state *state)
{
    rows3 rows = rows_of_state(at, state);
    const wide_wrench wrench = state->wrench;
    const wide_vec3 couple =
        at.points > 1 ? from_tangents3(&rows.bundle, (wide_vec2){wrench.y, wrench.z}) : wide_zero3();
    apply3(&rows, wide_scale3(wrench.x, rows.bundle.front->normal), couple, at.points > 1, at.rare);
    scatter_velocities3(&rows);
}

// Separations follow the deltas along the rows, so a rolling ball's does not change:
//     separation = its value as the tick began + normal · (B's delta at the point - A's)
INLINE void separate(const bundle_run *run, const tick_params *params, size_t index, size_t points, bool rare)
{
    (void)params;
    const rows3 rows = find_rows3(run, index, points, rare);
    const wide_motion3 a = gather_motion3(run->space->delta, rows.body[0], 1),
                       b = gather_motion3(run->space->delta, rows.body[1], 1);
    wide opening[4];
    along_normal3(&rows.bundle, at_centre3(&rows.bundle, a, b), points, opening);
    UNROLL
    for (size_t i = 0; i < points; i++)
        rows.bundle.separation[i] = wide_add(rows.bundle.start[i], opening[i]);
}

INLINE void prefetch_relax(bundle_at at, size_t quarter)
{
    prefetch_bundle_ahead(at, FRONT3_FLOATS(at.points), BACK3_FLOATS(at.points), quarter);
}

INLINE void open_relax(bundle_at at, pass_state *state)
{
    separate(at.run, at.params, at.index, at.points, at.rare);
    open_rows(at, state);
}

INLINE void solve_relax(bundle_at at, pass_state *state)
{
    const rows3 rows = rows_of_state(at, state);
    const bundle3 *bundle = &rows.bundle;
    wide bias[4];
    UNROLL
    for (size_t i = 0; i < at.points; i++)
        bias[i] = gap_bias(at.params, bundle->separation[i]);
    state->wrench = solve_normals(&rows, state->relative, bias, NULL, bundle->impulse, at.points, at.rare);
    state->friction_change =
        solve_friction(&rows, state->relative, state->wrench, sum_of(bundle->impulse, at.points),
                       &bundle->back->friction, &bundle->torsion->twist, at.points, at.rare);
}

INLINE void close_relax(bundle_at at, pass_state *state)
{
    rows3 rows = rows_of_state(at, state);
    const bundle3 *bundle = &rows.bundle;
    apply_wrench3(&rows, state->wrench, state->friction_change.friction, state->friction_change.twist,
                  at.points, at.rare);
    if (at.rare && mask_any(wide_is_positive(rows.rare->rolling_resistance)))
        resist_rolling(&rows);
    scatter_velocities3(&rows);
    UNROLL
    for (size_t i = 0; i < at.points; i++)
        bundle->total[i] = wide_add(bundle->total[i], bundle->impulse[i]);
    bundle->back->friction_total = wide_add2(bundle->back->friction_total, bundle->back->friction);
    if (at.points > 1)
        bundle->torsion->twist_total = wide_add(bundle->torsion->twist_total, bundle->torsion->twist);
}

void KERNEL(abut3_push)(const bundle_run *run)
{
    PIPELINE_BUNDLES(run, 4, pass_state, prefetch_push, open_rows, solve_push, close_push);
}

void KERNEL(abut3_separate)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 4, separate); }

void KERNEL(abut3_relax)(const bundle_run *run)
{
    PIPELINE_BUNDLES(run, 4, pass_state, prefetch_relax, open_relax, solve_relax, close_relax);
}

// Solves for the whole tick's impulse, with the speed v_out that solve/restitution.h derives:
//     impulse = max(0, impulse - m (speed - v_out))
// Friction is then solved against the load that this adds.
void KERNEL(abut3_bounce)(const bundle_run *run)
{
    for (size_t index = 0; index < run->count; index++) {
        rows3 rows = find_rows3(run, index, 4, true);
        wide_bounce *bounce = &rows.rare->bounce;
        if (!mask_any(wide_is_positive(bounce->coupled)))
            continue;
        // A scale of 0 keeps the other lanes out of it.
        wide bias[4], scale[4], whole[4];
        join_impulses(bounce, rows.bundle.total, 4, whole);
        for (size_t i = 0; i < 4; i++) {
            bias[i] = bounce_bias(run->params, bounce, i, rows.bundle.total[i], rows.bundle.separation[i]);
            scale[i] = bounce->coupled;
        }
        gather_velocities3(&rows);
        const wide_motion3 relative = at_centre3(&rows.bundle, rows.a, rows.b);
        if (mask_any(wide_is_positive(bounce->elastic))) {
            const wide_vec2 slip =
                wide_sub2(along_tangents3(&rows.bundle, relative.linear), rows.rare->surface_speed);
            repay_friction(bounce, rows.bundle.total, 4,
                           wide_dot2(wide_add2(rows.bundle.back->friction_total, rows.rare->bounce_friction),
                                     wide_add2(slip, (wide_vec2){bounce->slip[0], bounce->slip[1]})),
                           bias);
        }
        const wide_wrench wrench = solve_normals(&rows, relative, bias, scale, whole, 4, true);
        const wide_friction friction_change =
            solve_friction(&rows, relative, wrench, split_impulses(bounce, rows.bundle.total, 4, whole),
                           &rows.rare->bounce_friction, &rows.rare->bounce_twist, 4, true);
        apply_wrench3(&rows, wrench, friction_change.friction, friction_change.twist, 4, true);
        scatter_velocities3(&rows);
    }
}

// Applies impulses that count towards the tick's totals alone. `wrench` is what the normal ones add up to.
static void add_to_totals(rows3 *rows, const wide normal[4], wide_wrench wrench, wide_friction friction)
{
    const bundle3 *bundle = &rows->bundle;
    apply_wrench3(rows, wrench, friction.friction, friction.twist, 4, true);
    scatter_velocities3(rows);
    for (size_t i = 0; i < 4; i++)
        bundle->total[i] = wide_add(bundle->total[i], normal[i]);
    bundle->back->friction_total = wide_add2(bundle->back->friction_total, friction.friction);
    bundle->torsion->twist_total = wide_add(bundle->torsion->twist_total, friction.twist);
}

// Step 1 of solve/relay.h.
void KERNEL(abut3_withdraw)(const bundle_run *run)
{
    for (size_t index = 0; index < run->count; index++) {
        const uint32_t *slot = run->slot + index * LANES;
        const wide_mask relays = find_relays(run, slot);
        if (!mask_any(relays))
            continue;
        rows3 rows = find_rows3(run, index, 4, true);
        const bundle3 *bundle = &rows.bundle;
        wide first[4], change[4];
        spread_quad(wide_gather(run->contacts->record.items + AT3(impulse), slot, RECORD3_FLOATS), first);
        const wide back =
            wide_neg(withdraw(run, slot, relays, &rows.rare->bounce, bundle->total, 4, sum_of(first, 4)));
        for (size_t i = 0; i < 4; i++) {
            change[i] = wide_mul(back, bundle->total[i]);
            bundle->impulse[i] = wide_add_mul(bundle->impulse[i], back, bundle->impulse[i]);
        }
        bundle->back->friction = wide_add_scaled2(bundle->back->friction, back, bundle->back->friction);
        bundle->torsion->twist = wide_add_mul(bundle->torsion->twist, back, bundle->torsion->twist);
        gather_velocities3(&rows);
        add_to_totals(&rows, change, wrench_of(bundle, change, 4),
                      (wide_friction){wide_scale2(back, bundle->back->friction_total),
                                      wide_mul(back, bundle->torsion->twist_total)});
    }
}

// Step 3 of solve/relay.h.
void KERNEL(abut3_relay)(const bundle_run *run)
{
    for (size_t index = 0; index < run->count; index++) {
        const uint32_t *slot = run->slot + index * LANES;
        const wide_mask relays = find_relays(run, slot);
        if (!mask_any(relays))
            continue;
        rows3 rows = find_rows3(run, index, 4, true);
        wide speed[4], bias[4], scale[4], impulse[4] = {0}, twist = wide_zero();
        wide_vec2 friction = wide_zero2();
        gather_velocities3(&rows);
        const wide_motion3 relative = at_centre3(&rows.bundle, rows.a, rows.b);
        along_normal3(&rows.bundle, relative, 4, speed);
        aim_relay(run, slot, relays, speed, rows.bundle.separation, 4, bias, scale);
        const wide_wrench wrench = solve_normals(&rows, relative, bias, scale, impulse, 4, true);
        add_to_totals(
            &rows, impulse, wrench,
            solve_friction(&rows, relative, wrench, sum_of(impulse, 4), &friction, &twist, 4, true));
    }
}
