// A bundle of 3D contacts as the solver holds them. Each is solved in its own space, about its friction
// centre: the normal rows act through a push and two tilts, friction through two slips and a twist, and
// the bodies take the sum as one wrench.
#ifndef ABUT_3D_BUNDLE_H
#define ABUT_3D_BUNDLE_H

#include "inertia.h"
#include "manifold.h"
#include "solve/locks.h"
#include "solve/restitution.h"
#include "vec2.h"

// What the normal rows add up to: an impulse along the normal, and a couple about each tangent.
typedef wide_vec3 wide_wrench;

// Arrays are by side. Both pieces go on with arrays by point, and then with what only a patch needs.
typedef struct front3 {
    wide_vec3 normal, anchor[2];
    wide inverse_mass[2];
    wide_symmetric3 inverse_inertia[2];
    wide_softness softness;
    wide_vec3 tangent[2];
    wide more[];
} front3;

typedef struct patch3 {
    wide_vec2 lever[4]; // the tilts from a unit impulse at each point
    wide coupling[6];   // the speed at one point from a unit impulse at another; see coupling_of
} patch3;

typedef struct back3 {
    wide friction_coefficient;
    wide_vec2 friction, friction_total;
    wide friction_mass[3]; // the inverse of a symmetric 2x2 block: 11, 22, 12
    wide sliding_mass;     // one mass that is safe in every direction
    wide_vec2 slip_from_push;
    wide more[];
} back3;

typedef struct torsion3 {
    wide_vec2 slip_from_tilt[2], slip_from_twist;
    wide_wrench twist_from;
    wide twist_mass, twist_radius, twist, twist_total;
} torsion3;

#define FRONT3_FLOATS(points) \
    ((sizeof(front3) + ((points) > 1 ? sizeof(patch3) : 0)) / sizeof(wide) + (size_t)3 * (points))
#define BACK3_FLOATS(points) \
    ((sizeof(back3) + ((points) > 1 ? sizeof(torsion3) : 0)) / sizeof(wide) + (size_t)2 * (points))

// Where a bundle's values are.
typedef struct bundle3 {
    front3 *front;
    wide *mass; // effective; 0 where there is no point
    wide *separation, *impulse;
    patch3 *patch;
    back3 *back;
    wide *start; // the separations at the start of the tick
    wide *total;
    torsion3 *torsion;
} bundle3;

typedef struct rare3 {
    wide_vec3 inverse_mass[2];             // along each axis
    wide inverse_gearing[4];               // by point
    wide_vec2 surface_speed, surface_step; // and what each substep adds to it
    wide exact;                            // 1 where the points are solved together
    wide rolling_resistance, rolling_mass;
    wide_vec3 rolling, rolling_total;
    wide_bounce bounce;
    wide_vec2 bounce_friction;
    wide bounce_twist;
} rare3;

// For two different points.
INLINE size_t coupling_of(size_t a, size_t b) { return a < b ? b * (b - 1) / 2 + a : a * (a - 1) / 2 + b; }

// One bundle, its rare part (or null), and its bodies' velocities.
typedef struct rows3 {
    bundle3 bundle;
    rare3 *rare;
    const uint32_t *body[2];
    float *velocities;
    wide_motion3 a, b;
} rows3;

INLINE rows3 find_rows3(const bundle_run *run, size_t index, size_t points, bool rare)
{
    front3 *front = (front3 *)find_piece(run, PIECE_FRONT, index, FRONT3_FLOATS(points));
    back3 *back = (back3 *)find_piece(run, PIECE_BACK, index, BACK3_FLOATS(points));
    rows3 rows;
    rows.bundle = (bundle3){.front = front,
                            .mass = front->more,
                            .separation = front->more + points,
                            .impulse = front->more + 2 * points,
                            .patch = (patch3 *)(front->more + 3 * points),
                            .back = back,
                            .start = back->more,
                            .total = back->more + points,
                            .torsion = (torsion3 *)(back->more + 2 * points)};
    rows.rare = rare ? (rare3 *)run->piece[PIECE_RARE] + index : NULL;
    rows.body[0] = run->body_a + index * LANES;
    rows.body[1] = run->body_b + index * LANES;
    rows.velocities = run->space->velocity;
    // cppcheck-suppress uninitvar ; the caller gathers the bodies
    return rows;
}

INLINE wide margins_of3(const bundle_run *run, size_t index, const bundle3 *bundle)
{
    const front3 *front = bundle->front;
    return margins_of_bundle(run->stacks, first_lane_of(run, index),
                             wide_dot3(front->anchor[0], front->normal),
                             wide_dot3(front->anchor[1], front->normal));
}

INLINE void gather_velocities3(rows3 *rows)
{
    rows->a = gather_motion3(rows->velocities, rows->body[0], 1);
    rows->b = gather_motion3(rows->velocities, rows->body[1], 1);
}

INLINE void scatter_motion3(float *records, const uint32_t *body, wide_motion3 motion)
{
    const lane_records to = records_at(records, body, 1);
    put_octet(&to, 0, wide_join3(motion.linear, wide_zero()), wide_join3(motion.angular, wide_zero()));
}

INLINE void scatter_velocities3(const rows3 *rows)
{
    scatter_motion3(rows->velocities, rows->body[0], rows->a);
    scatter_motion3(rows->velocities, rows->body[1], rows->b);
}

// B's motion against A's, at the friction centre.
INLINE wide_motion3 at_centre3(const bundle3 *bundle, wide_motion3 a, wide_motion3 b)
{
    return (wide_motion3){
        wide_sub3(motion_at3(b, bundle->front->anchor[1]), motion_at3(a, bundle->front->anchor[0])),
        wide_sub3(b.angular, a.angular)};
}

INLINE wide_vec2 along_tangents3(const bundle3 *bundle, wide_vec3 a)
{
    return (wide_vec2){wide_dot3(a, bundle->front->tangent[0]), wide_dot3(a, bundle->front->tangent[1])};
}
INLINE wide_vec3 from_tangents3(const bundle3 *bundle, wide_vec2 a)
{
    return wide_add_scaled3(wide_scale3(a.x, bundle->front->tangent[0]), a.y, bundle->front->tangent[1]);
}

// How much a relative motion opens each point.
INLINE void along_normal3(const bundle3 *bundle, wide_motion3 relative, size_t points, wide opening[4])
{
    const wide linear = wide_dot3(relative.linear, bundle->front->normal);
    if (points == 1) {
        opening[0] = linear;
        return;
    }
    const wide_vec2 tilt = along_tangents3(bundle, relative.angular);
    UNROLL
    for (size_t i = 0; i < points; i++)
        opening[i] = wide_add(linear, wide_dot2(tilt, bundle->patch->lever[i]));
}

// What impulses at the points add up to.
INLINE wide_wrench wrench_of(const bundle3 *bundle, const wide impulse[4], size_t points)
{
    if (points == 1)
        return (wide_wrench){impulse[0], wide_zero(), wide_zero()};
    wide_vec2 tilt = wide_scale2(impulse[0], bundle->patch->lever[0]);
    UNROLL
    for (size_t i = 1; i < points; i++)
        tilt = wide_add_scaled2(tilt, impulse[i], bundle->patch->lever[i]);
    return (wide_wrench){sum_of(impulse, points), tilt.x, tilt.y};
}

// An impulse on B at the friction centre, and a couple if `turns`; A takes the opposite.
INLINE void apply3(rows3 *rows, wide_vec3 impulse, wide_vec3 couple, bool turns, bool rare)
{
    const bundle3 *bundle = &rows->bundle;
    wide_motion3 change[2];
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide_vec3 moment = wide_cross3(bundle->front->anchor[side], impulse);
        change[side].linear = rare ? wide_mul3(rows->rare->inverse_mass[side], impulse)
                                   : wide_scale3(bundle->front->inverse_mass[side], impulse);
        change[side].angular = wide_apply_symmetric3(bundle->front->inverse_inertia[side],
                                                     turns ? wide_add3(moment, couple) : moment);
    }
    rows->a = (wide_motion3){wide_sub3(rows->a.linear, change[0].linear),
                             wide_sub3(rows->a.angular, change[0].angular)};
    rows->b = (wide_motion3){wide_add3(rows->b.linear, change[1].linear),
                             wide_add3(rows->b.angular, change[1].angular)};
}

INLINE void apply_wrench3(rows3 *rows, wide_wrench wrench, wide_vec2 friction, wide twist, size_t points,
                          bool rare)
{
    const bundle3 *bundle = &rows->bundle;
    const wide_vec3 couple = points > 1
                                 ? wide_add_scaled3(from_tangents3(bundle, (wide_vec2){wrench.y, wrench.z}),
                                                    twist, bundle->front->normal)
                                 : wide_zero3();
    apply3(rows, wide_add_scaled3(from_tangents3(bundle, friction), wrench.x, bundle->front->normal), couple,
           points > 1, rare);
}

INLINE void apply_rolling3(rows3 *rows, wide_vec3 couple)
{
    rows->a.angular =
        wide_sub3(rows->a.angular, wide_apply_symmetric3(rows->bundle.front->inverse_inertia[0], couple));
    rows->b.angular =
        wide_add3(rows->b.angular, wide_apply_symmetric3(rows->bundle.front->inverse_inertia[1], couple));
}

INLINE void warm_start3(rows3 *rows, size_t points, bool rare)
{
    const bundle3 *bundle = &rows->bundle;
    gather_velocities3(rows);
    apply_wrench3(rows, wrench_of(bundle, bundle->impulse, points), bundle->back->friction,
                  points > 1 ? bundle->torsion->twist : wide_zero(), points, rare);
    if (rare)
        apply_rolling3(rows, rows->rare->rolling);
    scatter_velocities3(rows);
}

// The normal rows as a complementarity problem: each wants to change its impulse by
// target - gain * sum of coupling * the others' changes, but not to below 0.
typedef struct wide_normals {
    wide target[4], gain[4];
} wide_normals;

// One Gauss-Seidel iteration. `change` is from `impulse`, and its first values count only if `again`.
INLINE void iterate_normals3(const bundle3 *bundle, const wide_normals *normals, const wide impulse[4],
                             size_t points, bool again, wide change[4])
{
    UNROLL
    for (size_t i = 0; i < points; i++) {
        wide target = normals->target[i];
        UNROLL
        for (size_t k = 1; k < points; k++) {
            // The latest change comes last, so that the others need not wait for it.
            const size_t other = (i + k) % points;
            if (other < i || again)
                target = wide_sub_mul(
                    target, wide_mul(normals->gain[i], bundle->patch->coupling[coupling_of(i, other)]),
                    change[other]);
        }
        change[i] = wide_max(target, wide_neg(impulse[i]));
    }
}

// block_solver.c: improves one iteration's `change` to the exact answer, in the lanes where `exact` is 1.
void KERNEL(abut3_block_solve)(const bundle3 *bundle, const wide_normals *normals, const wide *exact,
                               const wide impulse[4], wide change[4]);

#endif
