// Builds a bundle's rows from its contacts' records, and applies their warm start. With r an anchor and d a
// row's direction, its effective mass m is given by
//     1 / m = the sum over both sides of  d · M⁻¹ d + (r × d) · I⁻¹ (r × d)
#include "bundle.h"
#include "kernels.h"
#include "manifold.h"
#include "solve/store.h"
#include "solve/turning.h"

// The speeds that unit impulses give, in the contact's space: its inverse effective mass.
typedef struct wide_response {
    wide_symmetric3 wrench; // push and tilts, from themselves
    wide slip[3];           // 11, 22, 12
    wide twist;
    wide_wrench slip_from[2], twist_from;
    wide_vec2 slip_from_twist;
} wide_response;

// Adds one side's. In the frame (tangent, tangent, normal) most of each row is zero. Gives its part of the
// push.
INLINE wide add_response(const rows3 *rows, size_t side, bool rare, wide_response *sum)
{
    const bundle3 *bundle = &rows->bundle;
    const wide_mat3 axes = {bundle->front->tangent[0], bundle->front->tangent[1], bundle->front->normal};
    const wide_symmetric3 m = about_axes(bundle->front->inverse_inertia[side], axes);
    const wide_vec3 r = wide_unrotate3(axes, bundle->front->anchor[side]), x = {m.xx, m.xy, m.xz},
                    y = {m.xy, m.yy, m.yz}, z = {m.xz, m.yz, m.zz};
    // The spins from a unit impulse along each axis.
    const wide_vec3 first = wide_sub_scaled3(wide_scale3(r.z, y), r.y, z),
                    second = wide_sub_scaled3(wide_scale3(r.x, z), r.z, x),
                    push = wide_sub_scaled3(wide_scale3(r.y, x), r.x, y);
    const wide mass = bundle->front->inverse_mass[side];
    wide_symmetric3 linear = {mass, mass, mass, wide_zero(), wide_zero(), wide_zero()};
    if (rare) {
        const wide_vec3 along = rows->rare->inverse_mass[side];
        linear = about_axes(
            (wide_symmetric3){along.x, along.y, along.z, wide_zero(), wide_zero(), wide_zero()}, axes);
    }
    const wide own_push = wide_add(linear.zz, wide_sub_mul(wide_mul(push.x, r.y), push.y, r.x));
    const wide_response own = {
        {own_push, m.xx, m.yy, push.x, push.y, m.xy},
        {wide_add(linear.xx, wide_sub_mul(wide_mul(first.y, r.z), first.z, r.y)),
         wide_add(linear.yy, wide_sub_mul(wide_mul(second.z, r.x), second.x, r.z)),
         wide_add(linear.xy, wide_sub_mul(wide_mul(second.y, r.z), second.z, r.y))},
        m.zz,
        {{wide_add(linear.xz, wide_sub_mul(wide_mul(first.x, r.y), first.y, r.x)), first.x, first.y},
         {wide_add(linear.yz, wide_sub_mul(wide_mul(second.x, r.y), second.y, r.x)), second.x, second.y}},
        {push.z, m.xz, m.yz},
        {first.z, second.z}};
    if (side == 0) {
        *sum = own;
        return own_push;
    }
    const wide_symmetric3 p = sum->wrench, q = own.wrench;
    sum->wrench = (wide_symmetric3){wide_add(p.xx, q.xx), wide_add(p.yy, q.yy), wide_add(p.zz, q.zz),
                                    wide_add(p.xy, q.xy), wide_add(p.xz, q.xz), wide_add(p.yz, q.yz)};
    UNROLL
    for (size_t i = 0; i < 3; i++)
        sum->slip[i] = wide_add(sum->slip[i], own.slip[i]);
    sum->twist = wide_add(sum->twist, own.twist);
    sum->slip_from[0] = wide_add3(sum->slip_from[0], own.slip_from[0]);
    sum->slip_from[1] = wide_add3(sum->slip_from[1], own.slip_from[1]);
    sum->twist_from = wide_add3(sum->twist_from, own.twist_from);
    sum->slip_from_twist = wide_add2(sum->slip_from_twist, own.slip_from_twist);
    return own_push;
}

// Friction acts at the centre of the last load, or else among the deepest points. Sets the levers and the
// twist's radius about it, and gives its offset from the first point.
INLINE wide_vec3 find_centre(const tick_params *params, const bundle3 *bundle, const world_manifold3 *world,
                             wide least)
{
    const wide_mask loaded = wide_greater(sum_of(bundle->impulse, 4), wide_splat(TINY_IMPULSE));
    wide weight[4];
    UNROLL
    for (size_t i = 0; i < 4; i++)
        weight[i] = wide_select(
            loaded, bundle->impulse[i],
            wide_positive_part(wide_sub(wide_add(least, wide_splat(params->slop)), world->separation[i])));
    const wide scale = wide_div_or_zero(wide_splat(1), sum_of(weight, 4));
    const wide_vec3 moment = wide_add_scaled3(
        wide_add_scaled3(wide_scale3(weight[1], world->offset[1]), weight[2], world->offset[2]), weight[3],
        world->offset[3]);
    const wide_vec3 centre = wide_scale3(scale, moment);
    wide radius = wide_zero();
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        const wide_vec2 flat = along_tangents3(bundle, wide_sub3(world->offset[i], centre));
        bundle->patch->lever[i] = (wide_vec2){flat.y, wide_neg(flat.x)};
        radius = wide_add_mul(radius, weight[i], wide_length2(flat));
    }
    bundle->torsion->twist_radius = wide_mul(scale, radius);
    return centre;
}

INLINE void prepare_normals(const bundle3 *bundle, const wide_symmetric3 *wrench, size_t points)
{
    if (points == 1) {
        bundle->mass[0] = wide_div_or_zero(wide_splat(1), wrench->xx);
        return;
    }
    UNROLL
    for (size_t i = 0; i < points; i++) {
        const wide_wrench speeds = wide_apply_symmetric3(
            *wrench, (wide_wrench){wide_splat(1), bundle->patch->lever[i].x, bundle->patch->lever[i].y});
        UNROLL
        for (size_t other = 0; other <= i; other++) {
            const wide speed =
                wide_add(speeds.x, wide_dot2((wide_vec2){speeds.y, speeds.z}, bundle->patch->lever[other]));
            if (other == i)
                bundle->mass[i] =
                    wide_keep(wide_is_point(bundle->start[i]), wide_div_or_zero(wide_splat(1), speed));
            else
                bundle->patch->coupling[coupling_of(i, other)] = speed;
        }
    }
}

INLINE void prepare_friction(const bundle3 *bundle, const wide_response *response, size_t points)
{
    // Scaled to trace 1 first, so that no mass can make the determinant overflow. A block with a locked
    // direction has no inverse, and takes the sliding mass.
    const wide scale = wide_div_or_zero(wide_splat(1), wide_add(response->slip[0], response->slip[1]));
    const wide first = wide_mul(scale, response->slip[0]), second = wide_mul(scale, response->slip[1]),
               both = wide_mul(scale, response->slip[2]);
    const wide determinant = wide_sub_mul(wide_mul(first, second), both, both),
               inverse = wide_div(scale, determinant);
    const wide_mask regular = wide_greater(determinant, wide_splat(LEAST_FRICTION_DETERMINANT));
    bundle->back->sliding_mass =
        wide_div_or_zero(scale, wide_min(wide_add(wide_max(first, second), wide_abs(both)), wide_splat(1)));
    bundle->back->friction_mass[0] =
        wide_select(regular, wide_mul(inverse, second), bundle->back->sliding_mass);
    bundle->back->friction_mass[1] =
        wide_select(regular, wide_mul(inverse, first), bundle->back->sliding_mass);
    bundle->back->friction_mass[2] = wide_keep(regular, wide_neg(wide_mul(inverse, both)));
    bundle->back->friction_total = wide_zero2();
    bundle->back->slip_from_push = (wide_vec2){response->slip_from[0].x, response->slip_from[1].x};
    if (points > 1) {
        UNROLL
        for (size_t i = 0; i < 2; i++)
            bundle->torsion->slip_from_tilt[i] =
                (wide_vec2){response->slip_from[i].y, response->slip_from[i].z};
        bundle->torsion->twist_from = response->twist_from;
        bundle->torsion->slip_from_twist = response->slip_from_twist;
        bundle->torsion->twist_mass = wide_div_or_zero(wide_splat(1), response->twist);
        bundle->torsion->twist_total = wide_zero();
        // The sliding mass also updates the twist, so it must not overshoot there either.
        const wide at_rim =
            wide_mul(wide_mul(bundle->torsion->twist_radius, bundle->torsion->twist_radius), response->twist);
        bundle->back->sliding_mass =
            wide_div(bundle->back->sliding_mass,
                     wide_max(wide_mul(bundle->back->sliding_mass, at_rim), wide_splat(1)));
    }
}

// Only friction is over-relaxed: four points that were would keep a tall wall rocking.
INLINE void scale_friction(const bundle3 *bundle, wide factor)
{
    UNROLL
    for (size_t i = 0; i < 3; i++)
        bundle->back->friction_mass[i] = wide_mul(factor, bundle->back->friction_mass[i]);
}

// With the world's axes, in which a lock is an exact zero.
INLINE wide_yield yield_at(const rows3 *rows, size_t side, wide_vec3 anchor)
{
    const wide_vec3 normal = rows->bundle.front->normal, arm = wide_cross3(anchor, normal),
                    slide = wide_mul3(rows->rare->inverse_mass[side], normal),
                    spin = wide_apply_symmetric3(rows->bundle.front->inverse_inertia[side], arm);
    return (wide_yield){wide_dot3(slide, normal), wide_dot3(spin, arm), wide_length3(slide),
                        wide_length3(wide_cross3(spin, anchor))};
}

// Gears the normal rows, and leaves out the rows that are locked; see solve/locks.h.
static void prepare_locks(const rows3 *rows, const wide share[2], wide_response *response)
{
    const bundle3 *bundle = &rows->bundle;
    const wide_vec3 *anchor = bundle->front->anchor;
    wide_mask locked = mask_splat(false);
    wide slip = wide_zero(), twist = wide_zero();
    for (size_t side = 0; side < 2; side++) {
        const wide_vec3 m = rows->rare->inverse_mass[side];
        const wide turning = trace_of(bundle->front->inverse_inertia[side]);
        locked = mask_or(locked, has_linear_lock(wide_min(wide_min(m.x, m.y), m.z), share[side]));
        slip = wide_add(slip, wide_add_mul(wide_max(wide_max(m.x, m.y), m.z), turning,
                                           wide_dot3(anchor[side], anchor[side])));
        twist = wide_add(twist, turning);
    }
    for (size_t i = 0; i < 4; i++)
        rows->rare->inverse_gearing[i] = wide_splat(1);
    if (!mask_any(locked))
        return;
    for (size_t i = 0; i < 4; i++) {
        const wide_vec2 lever = bundle->patch->lever[i];
        const wide_vec3 offset = from_tangents3(bundle, (wide_vec2){wide_neg(lever.y), lever.x});
        const wide_yield yield[2] = {yield_at(rows, 0, wide_add3(anchor[0], offset)),
                                     yield_at(rows, 1, wide_add3(anchor[1], offset))};
        rows->rare->inverse_gearing[i] = inverse_gearing(yield, locked);
        const wide_mask acts = wide_is_positive(rows->rare->inverse_gearing[i]);
        bundle->mass[i] = wide_keep(acts, bundle->mass[i]);
        bundle->impulse[i] = wide_keep(acts, bundle->impulse[i]);
    }
    const wide_mask slips =
        mask_or(mask_not(locked),
                wide_is_positive(above_rounding(wide_add(response->slip[0], response->slip[1]), slip)));
    for (size_t i = 0; i < 3; i++)
        response->slip[i] = wide_keep(slips, response->slip[i]);
    response->twist = wide_select(locked, above_rounding(response->twist, twist), response->twist);
}

// For the lanes in which `side` is `kinematic`; see solve/turning.h.
static void follow_turning(const tick_params *params, const rows3 *rows, const wide_extras *extras,
                           const wide_motion3 start[2], wide_mask kinematic, size_t side)
{
    const bundle3 *bundle = &rows->bundle;
    const wide_vec3 spin = wide_keep3(kinematic, start[side].angular);
    const wide_mask turns = wide_is_positive(wide_dot3(spin, spin));
    if (!mask_any(turns))
        return;
    wide_vec3 *anchor = bundle->front->anchor;
    const wide_paddle paddle = {spin, side ? wide_neg3(bundle->front->normal) : bundle->front->normal,
                                anchor[side], wide_sub3(anchor[side], anchor[1 - side]),
                                wide_sub3(start[1 - side].linear, start[side].linear)};
    const wide_vec3 lead = lead_paddle(params, &paddle, least_of(bundle->start, 4), extras->material);
    const wide sign = wide_splat(side ? -1.0f : 1.0f);
    // The lead must not change the surface's speed along the tangents.
    const wide_vec2 step = wide_scale2(sign, along_tangents3(bundle, bend_of_substep(params, &paddle))),
                    speed =
                        wide_sub_scaled2(wide_sub_scaled2(rows->rare->surface_speed, wide_splat(0.5f), step),
                                         sign, along_tangents3(bundle, wide_cross3(spin, lead)));
    anchor[side] = wide_select3(turns, wide_add3(anchor[side], lead), anchor[side]);
    rows->rare->surface_step = wide_select2(turns, step, rows->rare->surface_step);
    rows->rare->surface_speed = wide_select2(turns, speed, rows->rare->surface_speed);
}

static void prepare_rare(const bundle_run *run, const rows3 *rows, const wide_extras *extras,
                         const wide share[2], const uint32_t *slot)
{
    const bundle3 *bundle = &rows->bundle;
    rare3 *rare = rows->rare;
    wide_motion3 start[2];
    wide_vec3 carried[2], pull[2];
    for (size_t side = 0; side < 2; side++) {
        start[side] = gather_motion3(run->space->saved, rows->body[side], 1);
        pull[side] = wide_first3(wide_gather(run->space->acceleration, rows->body[side], 1));
        carried[side] = quat_rotate(extras->rotation[side], wide_first3(extras->belt[side]));
    }
    rare->surface_speed = along_tangents3(
        bundle, wide_add3(wide_sub3(carried[0], carried[1]), wide_first3(extras->surface_velocity)));
    rare->surface_step = wide_zero2();
    for (size_t side = 0; side < 2; side++)
        follow_turning(run->params, rows, extras, start, wide_equal(share[side], wide_zero()), side);
    const wide_mask together = mask_or(word_has(extras->state, CONTACT_UNSETTLED | CONTACT_COUPLED),
                                       word_has(gather_words(run->assignment, slot), ASSIGNED_BLOCK));
    rare->exact = wide_keep(mask_and(together, wide_is_point(bundle->start[1])), wide_splat(1));

    // One mass for every axis, from a bound on the largest eigenvalue.
    const wide_symmetric3 a = bundle->front->inverse_inertia[0], b = bundle->front->inverse_inertia[1];
    const wide_vec3 off =
        wide_abs3((wide_vec3){wide_add(a.xy, b.xy), wide_add(a.xz, b.xz), wide_add(a.yz, b.yz)});
    const wide_vec3 sums =
        wide_add3((wide_vec3){wide_add(a.xx, b.xx), wide_add(a.yy, b.yy), wide_add(a.zz, b.zz)},
                  (wide_vec3){wide_add(off.x, off.y), wide_add(off.x, off.z), wide_add(off.y, off.z)});
    rare->rolling_mass = wide_div_or_zero(wide_splat(1), wide_max(wide_max(sums.x, sums.y), sums.z));
    rare->rolling_resistance = extras->material.w;
    rare->rolling = wide_keep3(
        wide_is_positive(extras->material.w),
        wide_first3(wide_gather(run->contacts->record.items + AT3(rolling), slot, RECORD3_FLOATS)));
    rare->rolling_total = wide_zero3();
    rare->bounce_friction = wide_zero2();
    rare->bounce_twist = wide_zero();

    wide speed[4];
    const wide_motion3 relative = at_centre3(bundle, start[0], start[1]);
    const wide_vec2 slip = wide_sub2(along_tangents3(bundle, relative.linear), rare->surface_speed);
    along_normal3(bundle, relative, 4, speed);
    rare->bounce.slip[0] = slip.x;
    rare->bounce.slip[1] = slip.y;
    rare->bounce.pull = wide_dot3(wide_sub3(pull[1], pull[0]), bundle->front->normal);
    prepare_bounce(run->params, extras->material, extras->state, speed, bundle->start, 4, &rare->bounce);
}

INLINE void load_masses(const bundle_run *run, const rows3 *rows, const wide_extras *extras, wide share[2])
{
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        // A solver body's index counts the floats of motion records, and a mass record is half as long again.
        uint32_t index[LANES];
        const wide_word body = word_load(rows->body[side]);
        word_store(index, word_add(body, word_shift_down(body, 1)));
        const lane_records masses = records_at(run->space->mass, index, 1);
        const wide_octet front = get_octet(&masses, 0);
        const wide_quad mass = front.first;
        const wide_symmetric3 inertia = join_symmetric(front.second, get(&masses, 8));
        share[side] = mass.w;
        rows->bundle.front->inverse_mass[side] = mass.x;
        rows->bundle.front->inverse_inertia[side] =
            extras ? scale_symmetric(extras->belt[side].w, inertia) : inertia;
        if (extras)
            rows->rare->inverse_mass[side] = wide_scale3(extras->belt[side].w, wide_first3(mass));
    }
}

// Everything that comes from the record alone.
INLINE void load_manifold(const bundle_run *run, const tick_params *params, size_t index,
                          const lane_records *records, const bundle3 *bundle, size_t points)
{
    world_manifold3 world;
    wide extent[2], impulse[4];
    get_manifold3(records, points, &world, extent);
    const wide_octet last = get_octet(records, AT3(impulse));
    spread_quad(last.first, impulse);
    UNROLL
    for (size_t i = 0; i < points; i++) {
        bundle->separation[i] = bundle->start[i] = world.separation[i];
        bundle->impulse[i] = impulse[i];
        bundle->total[i] = wide_zero();
    }
    bundle->front->normal = world.normal;
    wide_tangents3(world.normal, &bundle->front->tangent[0], &bundle->front->tangent[1]);

    // Across a gap, friction acts on each surface.
    const wide least = least_of(world.separation, points), gap = wide_times(0.5f, wide_positive_part(least));
    const wide_vec3 centre = points > 1 ? find_centre(params, bundle, &world, least) : wide_zero3();
    bundle->front->anchor[0] = wide_sub_scaled3(wide_add3(world.base_a, centre), gap, world.normal);
    bundle->front->anchor[1] = wide_add_scaled3(wide_add3(world.base_b, centre), gap, world.normal);
    bundle->back->friction = along_tangents3(bundle, wide_first3(last.second));
    if (points > 1)
        bundle->torsion->twist = last.second.w;
    if (run->impulses)
        put_totals(run, index, TOTAL_AT3(friction_gap), &gap, 1);
    if (run->impulses && points > 1)
        put_totals(run, index, TOTAL_AT3(friction_offset), (const wide[]){centre.x, centre.y, centre.z}, 3);
}

INLINE void load_contacts(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                          bool rare)
{
    const uint32_t *slot = run->slot + index * LANES;
    uint32_t offset[LANES];
    const lane_records records = records_of_slots(run->contacts, slot, RECORD3_FLOATS, offset);
    rows3 rows = find_rows3(run, index, points, rare);
    load_manifold(run, params, index, &records, &rows.bundle, points);
    rows.bundle.back->friction_coefficient = gather_frictions(run->contacts, slot);
}

INLINE void prefetch_next(const bundle_run *run, size_t index, size_t points, size_t quarter)
{
    prefetch_for_prepare(run, index, (record_part){sizeof(record3), 0, sizeof(record3)},
                         FRONT3_FLOATS(points), BACK3_FLOATS(points), quarter);
}

INLINE void make_rows(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                      bool rare)
{
    const uint32_t *slot = run->slot + index * LANES;
    rows3 rows = find_rows3(run, index, points, rare);
    wide_extras extras;
    wide_response response;
    wide share[2], push[2];
    if (rare)
        extras = gather_extras(run, slot);
    prefetch_next(run, index, points, 0);
    load_masses(run, &rows, rare ? &extras : NULL, share);
    push[0] = add_response(&rows, 0, rare, &response);
    prefetch_next(run, index, points, 1);
    push[1] = add_response(&rows, 1, rare, &response);
    const wide_vec3 centres = wide_sub3(rows.bundle.front->anchor[0], rows.bundle.front->anchor[1]);
    rows.bundle.front->softness = make_wide_softness(params, push, share, wide_dot3(centres, centres));
    prefetch_next(run, index, points, 2);
    prepare_normals(&rows.bundle, &response.wrench, points);
    if (rare)
        prepare_locks(&rows, share, &response);
    prepare_friction(&rows.bundle, &response, points);
    prefetch_next(run, index, points, 3);
    if (points > 1 && !rare)
        scale_friction(&rows.bundle, over_relaxation(run, slot, share));
    if (has_supports(run->stacks, first_lane_of(run, index)))
        make_rigid(run, index, margins_of3(run, index, &rows.bundle), &rows.bundle.front->softness,
                   rows.bundle.impulse, rows.bundle.start, rows.bundle.separation, points);
    if (rare)
        prepare_rare(run, &rows, &extras, share, slot);
}

// Applies the stored impulses to both bodies:
//     v += M⁻¹ Jᵀ impulse
INLINE void warm_start(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                       bool rare)
{
    (void)params;
    rows3 rows = find_rows3(run, index, points, rare);
    warm_start3(&rows, points, rare);
}

// One bundle's work is longer than a CPU can look ahead. Done a part at a time, the bundles overlap.
INLINE void prepare(const bundle_run *run, const tick_params *params, size_t index, size_t points, bool rare)
{
    if (index % BUNDLES_TOGETHER != 0)
        return;
    const size_t end = at_most((uint32_t)index + BUNDLES_TOGETHER, run->count);
    for (size_t i = index; i < end; i++)
        load_contacts(run, params, i, points, rare);
    for (size_t i = index; i < end; i++)
        make_rows(run, params, i, points, rare);
    for (size_t i = index; i < end; i++)
        warm_start(run, params, i, points, rare);
}

void KERNEL(abut3_prepare)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 4, prepare); }
void KERNEL(abut3_warm_start)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 4, warm_start); }
