// Builds a bundle's rows from its contacts' records, and applies their warm start. With r an anchor and d a
// row's direction, its effective mass m is given by
//     1 / m = the sum over both sides of  d · M⁻¹ d + (r × d) · I⁻¹ (r × d)
#include "bundle.h"
#include "kernels.h"
#include "manifold.h"
#include "solve/turning.h"

// The speed along one direction from a unit impulse along another, for one side. An impact rounds
// as a rare contact does.
INLINE wide response(const rows2 *rows, size_t side, wide_vec2 direction, wide arm, wide other_arm,
                     bundle_kind kind)
{
    const wide even = rows->bundle.front->inverse_mass[side];
    const wide_vec2 by_axis = kind == KIND_RARE ? rows->rare->inverse_mass[side] : (wide_vec2){even, even};
    const wide linear = kind == KIND_PLAIN ? even : wide_dot2(wide_mul2(by_axis, direction), direction);
    return wide_add_mul(linear, wide_mul(rows->bundle.front->inverse_inertia[side], arm), other_arm);
}

INLINE wide effective_mass(const rows2 *rows, wide_vec2 direction, wide arm_a, wide arm_b, bundle_kind kind)
{
    return wide_div_or_zero(wide_splat(1), wide_add(response(rows, 0, direction, arm_a, arm_a, kind),
                                                    response(rows, 1, direction, arm_b, arm_b, kind)));
}

INLINE void prepare_normals(const tick_params *params, const rows2 *rows, const world_manifold2 *world,
                            const wide share[2], size_t points, bundle_kind kind)
{
    const bundle2 *bundle = &rows->bundle;
    const wide_vec2 normal = world->normal;
    const wide arm_a = wide_cross2(world->base_a, normal), arm_b = wide_cross2(world->base_b, normal);
    const wide responses[2] = {response(rows, 0, normal, arm_a, arm_a, kind),
                               response(rows, 1, normal, arm_b, arm_b, kind)};
    bundle->front->normal = normal;
    const wide_vec2 centres = wide_sub2(world->base_a, world->base_b);
    bundle->front->softness = make_wide_softness(params, responses, share, wide_dot2(centres, centres));
    bundle->arm_a[0] = arm_a;
    bundle->arm_b[0] = arm_b;
    bundle->mass[0] = wide_div_or_zero(wide_splat(1), wide_add(responses[0], responses[1]));
    if (points == 2) {
        const wide further = wide_cross2(world->span, normal);
        bundle->arm_a[1] = wide_add(arm_a, further);
        bundle->arm_b[1] = wide_add(arm_b, further);
        bundle->mass[1] = wide_keep(wide_is_point(world->separation[1]),
                                    effective_mass(rows, normal, bundle->arm_a[1], bundle->arm_b[1], kind));
        bundle->coupling[0] = wide_add(response(rows, 0, normal, arm_a, bundle->arm_a[1], kind),
                                       response(rows, 1, normal, arm_b, bundle->arm_b[1], kind));
    }
}

// Friction acts at the deepest point, and across a gap on each surface. Gives its anchors.
INLINE void prepare_friction(const rows2 *rows, const world_manifold2 *world, size_t points, bundle_kind kind,
                             wide_vec2 anchor[2])
{
    const bundle2 *bundle = &rows->bundle;
    const wide_vec2 offset =
        points == 2 ? wide_keep2(wide_less(world->separation[1], world->separation[0]), world->span)
                    : wide_zero2();
    const wide gap = wide_times(0.5f, wide_positive_part(least_of(world->separation, points)));
    anchor[0] = wide_add2(world->base_a, offset);
    anchor[1] = wide_add2(world->base_b, offset);
    bundle->back->friction_arm[0] = wide_sub(wide_dot2(anchor[0], world->normal), gap);
    bundle->back->friction_arm[1] = wide_add(wide_dot2(anchor[1], world->normal), gap);
    bundle->back->friction_mass = effective_mass(
        rows, wide_left2(world->normal), bundle->back->friction_arm[0], bundle->back->friction_arm[1], kind);
}

// Gears the normal rows, and leaves out the rows that are locked; see solve/locks.h.
static void prepare_locks(const rows2 *rows, const world_manifold2 *world, const wide share[2])
{
    const bundle2 *bundle = &rows->bundle;
    const wide_vec2 *inverse_mass = rows->rare->inverse_mass;
    const wide_mask locked =
        mask_or(has_linear_lock(wide_min(inverse_mass[0].x, inverse_mass[0].y), share[0]),
                has_linear_lock(wide_min(inverse_mass[1].x, inverse_mass[1].y), share[1]));
    rows->rare->inverse_gearing[0] = rows->rare->inverse_gearing[1] = wide_splat(1);
    if (!mask_any(locked))
        return;
    for (size_t i = 0; i < 2; i++) {
        wide_yield yield[2];
        for (size_t side = 0; side < 2; side++) {
            const wide_vec2 base = side ? world->base_b : world->base_a,
                            slide = wide_mul2(inverse_mass[side], world->normal);
            const wide arm = (side ? bundle->arm_b : bundle->arm_a)[i],
                       spin = wide_mul(bundle->front->inverse_inertia[side], arm);
            yield[side] =
                (wide_yield){wide_dot2(slide, world->normal), wide_mul(spin, arm), wide_length2(slide),
                             wide_mul(wide_abs(spin), wide_length2(i ? wide_add2(base, world->span) : base))};
        }
        rows->rare->inverse_gearing[i] = inverse_gearing(yield, locked);
        const wide_mask acts = wide_is_positive(rows->rare->inverse_gearing[i]);
        bundle->mass[i] = wide_keep(acts, bundle->mass[i]);
        bundle->impulse[i] = wide_keep(acts, bundle->impulse[i]);
    }
    wide unlocked = wide_zero();
    for (size_t side = 0; side < 2; side++) {
        const wide_vec2 base = side ? world->base_b : world->base_a;
        unlocked =
            wide_add(unlocked, wide_add_mul(wide_max(inverse_mass[side].x, inverse_mass[side].y),
                                            bundle->front->inverse_inertia[side], wide_dot2(base, base)));
    }
    const wide slip = above_rounding(wide_div_or_zero(wide_splat(1), bundle->back->friction_mass), unlocked);
    bundle->back->friction_mass =
        wide_keep(mask_or(wide_is_positive(slip), mask_not(locked)), bundle->back->friction_mass);
}

INLINE wide_vec3 in_space(wide_vec2 a) { return (wide_vec3){a.x, a.y, wide_zero()}; }

static void prepare_rare(const bundle_run *run, const rows2 *rows, const wide_extras *extras,
                         const wide share[2], const wide_vec2 anchor[2])
{
    const bundle2 *bundle = &rows->bundle;
    rare2 *rare = rows->rare;
    const wide_quad start[2] = {wide_gather(run->space->saved, rows->body[0], 1),
                                wide_gather(run->space->saved, rows->body[1], 1)};
    wide_vec2 carried[2], bend[2];
    for (size_t side = 0; side < 2; side++) {
        const size_t other = 1 - side;
        const wide_vec2 normal = side ? wide_neg2(bundle->front->normal) : bundle->front->normal;
        const wide_paddle paddle = {
            {wide_zero(), wide_zero(), wide_keep(wide_equal(share[side], wide_zero()), start[side].z)},
            in_space(normal),
            in_space(anchor[side]),
            in_space(wide_sub2(anchor[side], anchor[other])),
            in_space(wide_sub2(wide_first2(start[other]), wide_first2(start[side])))};
        const wide_vec3 own_bend = bend_of_substep(run->params, &paddle),
                        lead =
                            lead_paddle(run->params, &paddle, least_of(bundle->start, 2), extras->material);
        const wide further = wide_cross2((wide_vec2){lead.x, lead.y}, bundle->front->normal);
        wide *arm = side ? bundle->arm_b : bundle->arm_a;
        arm[0] = wide_add(arm[0], further);
        arm[1] = wide_add(arm[1], further);
        bend[side] = (wide_vec2){own_bend.x, own_bend.y};
        carried[side] = wide_rotate2(wide_first2(extras->rotation[side]), wide_first2(extras->belt[side]));
    }
    rare->surface_step = wide_cross2(bundle->front->normal, wide_sub2(bend[0], bend[1]));
    rare->surface_speed =
        wide_sub(wide_cross2(bundle->front->normal, wide_add2(wide_sub2(carried[0], carried[1]),
                                                              wide_first2(extras->surface_velocity))),
                 wide_times(0.5f, rare->surface_step));
    rare->rolling_resistance = extras->material.w;
    rare->rolling_mass = wide_div_or_zero(
        wide_splat(1), wide_add(bundle->front->inverse_inertia[0], bundle->front->inverse_inertia[1]));
    rare->rolling_total = wide_zero();
}

INLINE void prepare_impact(const bundle_run *run, const tick_params *params, const rows2 *rows,
                           const uint32_t *slot, size_t points)
{
    const workspace *space = run->space;
    const wide_vec2 pull = wide_sub2(wide_first2(wide_gather(space->acceleration, rows->body[1], 1)),
                                     wide_first2(wide_gather(space->acceleration, rows->body[0], 1)));
    wide speed[2];
    const wide_quad a = wide_gather(space->saved, rows->body[0], 1),
                    b = wide_gather(space->saved, rows->body[1], 1);
    along_normal2(&rows->bundle, a, b, points, speed);
    rows->bounce->slip[0] = slip2(&rows->bundle, a, b);
    *rows->bounce_friction = wide_zero();
    rows->bounce->pull = wide_dot2(pull, rows->bundle.front->normal);
    prepare_bounce(params, gather_materials(run->contacts, slot), gather_states(run->contacts, slot), speed,
                   rows->bundle.start, points, rows->bounce);
}

INLINE void prefetch_next(const bundle_run *run, size_t index, size_t points, bundle_kind kind,
                          size_t quarter)
{
    if (kind != KIND_PLAIN)
        prefetch_materials(run, index, quarter);
    prefetch_for_prepare(run, index, (record_part){sizeof(record2), 0, offsetof(record2, drift)},
                         FRONT2_FLOATS(points), BACK2_FLOATS(points), quarter);
}

INLINE void prepare(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                    bundle_kind kind)
{
    const bool rare = kind == KIND_RARE;
    const uint32_t *slot = run->slot + index * LANES;
    uint32_t offset[LANES];
    const lane_records records = records_of_slots(run->contacts, slot, RECORD2_FLOATS, offset);
    rows2 rows = find_rows2(run, index, points, kind);
    const bundle2 *bundle = &rows.bundle;
    wide_extras extras;
    wide share[2];
    prefetch_next(run, index, points, kind, 0);
    if (rare)
        extras = gather_extras(run, slot);
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_quad mass = wide_gather(run->space->mass, rows.body[side], MASS2_FLOATS / MOTION2_FLOATS);
        share[side] = mass.w;
        bundle->front->inverse_mass[side] = mass.x;
        bundle->front->inverse_inertia[side] = rare ? wide_mul(extras.belt[side].w, mass.z) : mass.z;
        if (rare)
            rows.rare->inverse_mass[side] = wide_scale2(extras.belt[side].w, wide_first2(mass));
    }

    prefetch_next(run, index, points, kind, 1);
    const world_manifold2 world = get_manifold2(&records);
    const wide_quad impulses = get(&records, AT2(impulse));
    wide_vec2 anchor[2];
    prepare_normals(params, &rows, &world, share, points, kind);
    prefetch_next(run, index, points, kind, 2);
    prepare_friction(&rows, &world, points, kind, anchor);
    UNROLL
    for (size_t i = 0; i < points; i++) {
        bundle->separation[i] = bundle->start[i] = world.separation[i];
        bundle->impulse[i] = i ? impulses.y : impulses.x;
        bundle->total[i] = wide_zero();
    }
    if (points == 2 && kind == KIND_PLAIN) {
        const wide factor = over_relaxation(run, slot, share);
        // The spring stays as it was.
        bundle->front->softness.bias_rate = wide_div(bundle->front->softness.bias_rate, factor);
        bundle->mass[0] = wide_mul(factor, bundle->mass[0]);
        bundle->mass[1] = wide_mul(factor, bundle->mass[1]);
        bundle->coupling[0] = wide_div(bundle->coupling[0], factor);
        bundle->back->friction_mass = wide_mul(factor, bundle->back->friction_mass);
    }
    bundle->back->friction_coefficient = gather_frictions(run->contacts, slot);
    bundle->back->friction = impulses.z;
    bundle->back->friction_total = wide_zero();
    if (has_supports(run->stacks, first_lane_of(run, index)))
        make_rigid(run, index, margins_of2(run, index, bundle), &bundle->front->softness, bundle->impulse,
                   bundle->start, bundle->separation, points);
    if (kind != KIND_PLAIN)
        prepare_impact(run, params, &rows, slot, points);
    if (rare) {
        prepare_locks(&rows, &world, share);
        prepare_rare(run, &rows, &extras, share, anchor);
        rows.rare->rolling = wide_keep(wide_is_positive(extras.material.w), impulses.w);
    }
    prefetch_next(run, index, points, kind, 3);
    warm_start2(&rows, points, rare);
}

void KERNEL(abut2_prepare)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 2, prepare); }

// Applies the stored impulses to both bodies:
//     v += M⁻¹ Jᵀ impulse
INLINE void warm_start(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                       bundle_kind kind)
{
    (void)params;
    rows2 rows = find_rows2(run, index, points, kind);
    warm_start2(&rows, points, kind == KIND_RARE);
}

void KERNEL(abut2_warm_start)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 2, warm_start); }
