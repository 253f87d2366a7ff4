// The passes of a substep, and the bounce: sequential impulses with soft contacts. Each normal row, which
// solve/rows.h explains, is solved as
//     impulse = max(0, scale (impulse - m (speed + bias)))
#include "bundle.h"
#include "kernels.h"
#include "solve/pipeline.h"
#include "solve/relay.h"

// Solves the normal rows for `impulse`, and gives its change. `scale` is null for rigid rows.
//
// Two points are solved exactly, so that a symmetric landing stays symmetric: the second's answer with no
// limits, clamped, is enough for one iteration over both to finish the job. With c the change that each
// would make alone, and k the change at one from a unit change at the other, that answer is
//     (c₂ - k₂ c₁) / (1 - k₁ k₂)
INLINE void solve_normals(const bundle2 *bundle, const wide speed[2], const wide bias[2], const wide *scale,
                          wide impulse[2], size_t points, wide change[2])
{
    wide alone[2], crosstalk[2];
    UNROLL
    for (size_t i = 0; i < points; i++) {
        const wide gain = scale ? wide_mul(scale[i], bundle->mass[i]) : bundle->mass[i];
        alone[i] = wide_sub_mul(
            wide_sub_mul(scale ? wide_mul(scale[i], impulse[i]) : impulse[i], gain, bias[i]), gain, speed[i]);
        crosstalk[i] = points == 2 ? wide_mul(gain, bundle->coupling[0]) : wide_zero();
    }
    if (points == 2) {
        const wide inverse =
            wide_div(wide_splat(1), wide_max(wide_sub_mul(wide_splat(1), crosstalk[0], crosstalk[1]),
                                             wide_splat(LEAST_POINT_DETERMINANT)));
        const wide unlimited = wide_mul(inverse, wide_sub_mul(wide_sub(alone[1], impulse[1]), crosstalk[1],
                                                              wide_sub(alone[0], impulse[0])));
        alone[0] = wide_sub_mul(alone[0], crosstalk[0], wide_max(unlimited, wide_neg(impulse[1])));
    }
    UNROLL
    for (size_t i = 0; i < points; i++) {
        const wide next = wide_positive_part(i ? wide_sub_mul(alone[1], crosstalk[1], change[0]) : alone[0]);
        change[i] = wide_sub(next, impulse[i]);
        impulse[i] = next;
    }
}

// Coulomb friction: the tangent impulse stays within the coefficient times the load.
//     impulse = clamp(impulse - m (slip - surface speed), ±friction * load)
INLINE void solve_friction(rows2 *rows, wide load, wide *impulse, bool rare)
{
    const bundle2 *bundle = &rows->bundle;
    const wide slip = slip2(bundle, rows->a, rows->b);
    apply_friction2(rows,
                    solve_bounded_row(impulse, bundle->back->friction_mass,
                                      rare ? wide_sub(slip, rows->rare->surface_speed) : slip,
                                      wide_mul(bundle->back->friction_coefficient, load)),
                    rare);
}

// What one stage of a pass hands to the next.
typedef struct pass_state {
    wide_quad a, b;
    wide speed[2];  // that opens each point
    wide change[2]; // of each point's impulse
    wide load;      // that a bounce adds
} pass_state;

INLINE rows2 rows_of_state(bundle_at at, const pass_state *state)
{
    rows2 rows = find_rows2(at.run, at.index, at.points, at.kind);
    rows.a = state->a;
    rows.b = state->b;
    return rows;
}

INLINE void open_rows(bundle_at at, pass_state *state)
{
    rows2 rows = find_rows2(at.run, at.index, at.points, at.kind);
    gather_velocities2(&rows);
    along_normal2(&rows.bundle, rows.a, rows.b, at.points, state->speed);
    state->a = rows.a;
    state->b = rows.b;
}

INLINE void prefetch_push(bundle_at at, size_t quarter)
{
    prefetch_bundle_ahead(at, FRONT2_FLOATS(at.points), 0, quarter);
}

INLINE void solve_push(bundle_at at, pass_state *state)
{
    const rows2 rows = rows_of_state(at, state);
    const bundle2 *bundle = &rows.bundle;
    wide bias[2], scale[2];
    find_push_terms(at, &bundle->front->softness, bundle->separation, bundle->impulse, rows.bounce, bias,
                    scale);
    for (size_t i = 0; at.rare && i < at.points; i++)
        bias[i] = geared_bias(bias[i], rows.rare->inverse_gearing[i]);
    solve_normals(bundle, state->speed, bias, scale, bundle->impulse, at.points, state->change);
}

INLINE void close_push(bundle_at at, pass_state *state)
{
    rows2 rows = rows_of_state(at, state);
    apply_normals2(&rows, state->change, at.points, at.rare);
    scatter_velocities2(&rows);
}

// Separations follow the deltas along the rows, so a rolling ball's does not change:
//     separation = its value as the tick began + normal · (B's delta at the point - A's)
INLINE void separate(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                     bundle_kind kind)
{
    (void)params;
    const rows2 rows = find_rows2(run, index, points, kind);
    wide opening[2];
    along_normal2(&rows.bundle, wide_gather(run->space->delta, rows.body[0], 1),
                  wide_gather(run->space->delta, rows.body[1], 1), points, opening);
    UNROLL
    for (size_t i = 0; i < points; i++)
        rows.bundle.separation[i] = wide_add(rows.bundle.start[i], opening[i]);
}

// Rolling resistance:
//     couple = clamp(couple - m (B's spin - A's), ±resistance * load)
INLINE void resist_rolling(rows2 *rows)
{
    rare2 *rare = rows->rare;
    const wide limit = wide_mul(rare->rolling_resistance, sum_of(rows->bundle.impulse, 2));
    const wide change =
        solve_bounded_row(&rare->rolling, rare->rolling_mass, wide_sub(rows->b.z, rows->a.z), limit);
    apply2(rows, wide_zero2(), change, change, true);
    rare->rolling_total = wide_add(rare->rolling_total, rare->rolling);
}

INLINE void prefetch_relax(bundle_at at, size_t quarter)
{
    prefetch_bundle_ahead(at, FRONT2_FLOATS(at.points), BACK2_FLOATS(at.points), quarter);
}

INLINE void open_relax(bundle_at at, pass_state *state)
{
    open_rows(at, state);
    separate(at.run, at.params, at.index, at.points, at.kind);
}

INLINE void solve_relax(bundle_at at, pass_state *state)
{
    const rows2 rows = rows_of_state(at, state);
    const bundle2 *bundle = &rows.bundle;
    wide bias[2];
    UNROLL
    for (size_t i = 0; i < at.points; i++)
        bias[i] = gap_bias(at.params, bundle->separation[i]);
    solve_normals(bundle, state->speed, bias, NULL, bundle->impulse, at.points, state->change);
}

INLINE void close_relax(bundle_at at, pass_state *state)
{
    rows2 rows = rows_of_state(at, state);
    const bundle2 *bundle = &rows.bundle;
    apply_normals2(&rows, state->change, at.points, at.rare);
    if (at.rare)
        resist_rolling(&rows);
    solve_friction(&rows, sum_of(bundle->impulse, at.points), &bundle->back->friction, at.rare);
    scatter_velocities2(&rows);
    UNROLL
    for (size_t i = 0; i < at.points; i++)
        bundle->total[i] = wide_add(bundle->total[i], bundle->impulse[i]);
    bundle->back->friction_total = wide_add(bundle->back->friction_total, bundle->back->friction);
}

void KERNEL(abut2_push)(const bundle_run *run)
{
    PIPELINE_BUNDLES(run, 2, pass_state, prefetch_push, open_rows, solve_push, close_push);
}

void KERNEL(abut2_separate)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 2, separate); }

void KERNEL(abut2_relax)(const bundle_run *run)
{
    PIPELINE_BUNDLES(run, 2, pass_state, prefetch_relax, open_relax, solve_relax, close_relax);
}

INLINE void prefetch_bounce(bundle_at at, size_t quarter)
{
    (void)at;
    (void)quarter;
}

// A bundle in which no lane takes part is passed over.
INLINE bool takes_part(bundle_at at)
{
    return at.kind != KIND_PLAIN &&
           mask_any(wide_is_positive(find_rows2(at.run, at.index, at.points, at.kind).bounce->coupled));
}

INLINE void open_bounce(bundle_at at, pass_state *state)
{
    if (takes_part(at))
        open_rows(at, state);
}

// Solves for the whole tick's impulse, with the speed v_out that solve/restitution.h derives:
//     impulse = max(0, impulse - m (speed - v_out))
INLINE void solve_bounce(bundle_at at, pass_state *state)
{
    if (!takes_part(at))
        return;
    const rows2 rows = rows_of_state(at, state);
    wide_bounce *bounce = rows.bounce;
    wide bias[2], whole[2];
    join_impulses(bounce, rows.bundle.total, at.points, whole);
    UNROLL
    for (size_t i = 0; i < at.points; i++)
        bias[i] = bounce_bias(at.params, bounce, i, rows.bundle.total[i], rows.bundle.separation[i]);
    if (mask_any(wide_is_positive(bounce->elastic))) {
        wide slips = wide_add(bounce->slip[0], slip2(&rows.bundle, rows.a, rows.b));
        if (at.rare)
            slips = wide_sub(slips, wide_times(2, rows.rare->surface_speed));
        repay_friction(bounce, rows.bundle.total, at.points,
                       wide_mul(wide_add(rows.bundle.back->friction_total, *rows.bounce_friction), slips),
                       bias);
    }
    // A scale of 0 keeps the other lanes out of it.
    solve_normals(&rows.bundle, state->speed, bias, (const wide[]){bounce->coupled, bounce->coupled}, whole,
                  at.points, state->change);
    state->load = split_impulses(bounce, rows.bundle.total, at.points, whole);
}

// Friction is solved against the load that the bounce adds.
INLINE void close_bounce(bundle_at at, pass_state *state)
{
    if (!takes_part(at))
        return;
    rows2 rows = rows_of_state(at, state);
    apply_normals2(&rows, state->change, at.points, at.rare);
    solve_friction(&rows, state->load, rows.bounce_friction, at.rare);
    scatter_velocities2(&rows);
}

void KERNEL(abut2_bounce)(const bundle_run *run)
{
    PIPELINE_BUNDLES(run, 2, pass_state, prefetch_bounce, open_bounce, solve_bounce, close_bounce);
}

// Step 1 of solve/relay.h.
INLINE void withdraw_bundle(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                            bundle_kind kind)
{
    (void)params;
    const uint32_t *slot = run->slot + index * LANES;
    const wide_mask relays = find_relays(run, slot);
    if (kind == KIND_PLAIN || !mask_any(relays))
        return;
    rows2 rows = find_rows2(run, index, points, kind);
    const bundle2 *bundle = &rows.bundle;
    const wide_quad first = wide_gather(run->contacts->record.items + AT2(impulse), slot, RECORD2_FLOATS);
    const wide back = wide_neg(withdraw(run, slot, relays, rows.bounce, bundle->total, points,
                                        wide_add(first.x, first.y))),
               friction = wide_mul(back, bundle->back->friction_total);
    wide change[2];
    for (size_t i = 0; i < points; i++) {
        change[i] = wide_mul(back, bundle->total[i]);
        bundle->total[i] = wide_add(bundle->total[i], change[i]);
        bundle->impulse[i] = wide_add_mul(bundle->impulse[i], back, bundle->impulse[i]);
    }
    bundle->back->friction_total = wide_add(bundle->back->friction_total, friction);
    bundle->back->friction = wide_add_mul(bundle->back->friction, back, bundle->back->friction);
    gather_velocities2(&rows);
    apply_normals2(&rows, change, points, kind == KIND_RARE);
    apply_friction2(&rows, friction, kind == KIND_RARE);
    scatter_velocities2(&rows);
}

void KERNEL(abut2_withdraw)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 2, withdraw_bundle); }

// Step 3 of solve/relay.h.
INLINE void relay(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                  bundle_kind kind)
{
    (void)params;
    const uint32_t *slot = run->slot + index * LANES;
    const wide_mask relays = find_relays(run, slot);
    if (kind == KIND_PLAIN || !mask_any(relays))
        return;
    rows2 rows = find_rows2(run, index, points, kind);
    const bundle2 *bundle = &rows.bundle;
    wide speed[2], bias[2], scale[2], change[2], impulse[2] = {wide_zero(), wide_zero()},
                                                 friction = wide_zero();
    gather_velocities2(&rows);
    along_normal2(bundle, rows.a, rows.b, points, speed);
    aim_relay(run, slot, relays, speed, bundle->separation, points, bias, scale);
    solve_normals(bundle, speed, bias, scale, impulse, points, change);
    apply_normals2(&rows, change, points, kind == KIND_RARE);
    solve_friction(&rows, sum_of(change, points), &friction, kind == KIND_RARE);
    scatter_velocities2(&rows);
    for (size_t i = 0; i < points; i++)
        bundle->total[i] = wide_add(bundle->total[i], change[i]);
    bundle->back->friction_total = wide_add(bundle->back->friction_total, friction);
}

void KERNEL(abut2_relay)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 2, relay); }
