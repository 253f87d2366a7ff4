// A bundle of 2D contacts as the solver holds them: a normal row a point, and one friction row.
#ifndef ABUT_2D_BUNDLE_H
#define ABUT_2D_BUNDLE_H

#include "record.h"
#include "solve/locks.h"
#include "solve/restitution.h"
#include "vec2.h"

// Arrays are by side. Both pieces go on with arrays by point, so that one point takes less room than two.
typedef struct front2 {
    wide_vec2 normal;
    wide inverse_mass[2], inverse_inertia[2];
    wide_softness softness;
    wide more[];
} front2;

typedef struct back2 {
    wide friction_arm[2], friction_mass, friction_coefficient, friction, friction_total;
    wide more[];
} back2;

#define FRONT2_FLOATS(points) (sizeof(front2) / sizeof(wide) + ((points) == 1 ? 5 : 11))
#define BACK2_FLOATS(points) (sizeof(back2) / sizeof(wide) + (size_t)2 * (points))

// Where a bundle's values are. An arm is a row's lever: its anchor crossed with its direction.
typedef struct bundle2 {
    front2 *front;
    wide *arm_a, *arm_b;
    wide *mass; // effective; 0 where there is no point
    wide *separation, *impulse;
    wide *coupling; // of two points: the speed at one from a unit impulse at the other
    back2 *back;
    wide *start; // the separations at the start of the tick
    wide *total;
} bundle2;

typedef struct rare2 {
    wide_vec2 inverse_mass[2];        // along each axis
    wide inverse_gearing[2];          // by point
    wide surface_speed, surface_step; // and what each substep adds to it
    wide rolling_resistance, rolling_mass, rolling, rolling_total;
} rare2;

// The third piece of a bundle that is not plain: the bounce's friction impulse, a wide_bounce with room for
// its points alone, and if it is rare a rare2.
#define IMPACT2_FLOATS(points) (1 + BOUNCE_FLOATS(points))
#define RARE2_FLOATS (IMPACT2_FLOATS(2) + sizeof(rare2) / sizeof(wide))

// One bundle, the parts that its kind has (or null), and its bodies' velocities.
typedef struct rows2 {
    bundle2 bundle;
    wide *bounce_friction;
    wide_bounce *bounce;
    rare2 *rare;
    const uint32_t *body[2];
    float *velocities;
    wide_quad a, b;
} rows2;

INLINE rows2 find_rows2(const bundle_run *run, size_t index, size_t points, bundle_kind kind)
{
    front2 *front = (front2 *)find_piece(run, PIECE_FRONT, index, FRONT2_FLOATS(points));
    back2 *back = (back2 *)find_piece(run, PIECE_BACK, index, BACK2_FLOATS(points));
    rows2 rows;
    rows.bundle = (bundle2){.front = front,
                            .arm_a = front->more,
                            .arm_b = front->more + points,
                            .mass = front->more + 2 * points,
                            .separation = front->more + 3 * points,
                            .impulse = front->more + 4 * points,
                            .coupling = front->more + 5 * points,
                            .back = back,
                            .start = back->more,
                            .total = back->more + points};
    wide *third = kind == KIND_PLAIN ? NULL
                                     : find_piece(run, PIECE_RARE, index,
                                                  kind == KIND_RARE ? RARE2_FLOATS : IMPACT2_FLOATS(points));
    rows.bounce_friction = third;
    rows.bounce = kind == KIND_PLAIN ? NULL : (wide_bounce *)(third + 1);
    rows.rare = kind == KIND_RARE ? (rare2 *)(third + IMPACT2_FLOATS(2)) : NULL;
    rows.body[0] = run->body_a + index * LANES;
    rows.body[1] = run->body_b + index * LANES;
    rows.velocities = run->space->velocity;
    // cppcheck-suppress uninitvar ; the caller gathers the bodies
    return rows;
}

INLINE wide margins_of2(const bundle_run *run, size_t index, const bundle2 *bundle)
{
    return margins_of_bundle(run->stacks, first_lane_of(run, index), bundle->back->friction_arm[0],
                             bundle->back->friction_arm[1]);
}

INLINE void gather_velocities2(rows2 *rows)
{
    rows->a = wide_gather(rows->velocities, rows->body[0], 1);
    rows->b = wide_gather(rows->velocities, rows->body[1], 1);
}

INLINE void scatter_velocities2(const rows2 *rows)
{
    wide_scatter(rows->velocities, rows->body[0], 1, rows->a);
    wide_scatter(rows->velocities, rows->body[1], 1, rows->b);
}

// How much two motion records open each point.
INLINE void along_normal2(const bundle2 *bundle, wide_quad a, wide_quad b, size_t points, wide opening[2])
{
    const wide linear = wide_dot2(wide_sub2(wide_first2(b), wide_first2(a)), bundle->front->normal);
    UNROLL
    for (size_t i = 0; i < points; i++)
        opening[i] = wide_add(linear, wide_sub_mul(wide_mul(b.z, bundle->arm_b[i]), a.z, bundle->arm_a[i]));
}

// An impulse on B, with its moments about each centre of mass; A takes the opposite.
INLINE void apply2(rows2 *rows, wide_vec2 impulse, wide moment_a, wide moment_b, bool rare)
{
    const bundle2 *bundle = &rows->bundle;
    const wide_vec2 change_a = rare ? wide_mul2(rows->rare->inverse_mass[0], impulse)
                                    : wide_scale2(bundle->front->inverse_mass[0], impulse);
    const wide_vec2 change_b = rare ? wide_mul2(rows->rare->inverse_mass[1], impulse)
                                    : wide_scale2(bundle->front->inverse_mass[1], impulse);
    rows->a = (wide_quad){wide_sub(rows->a.x, change_a.x), wide_sub(rows->a.y, change_a.y),
                          wide_sub_mul(rows->a.z, bundle->front->inverse_inertia[0], moment_a), wide_zero()};
    rows->b = (wide_quad){wide_add(rows->b.x, change_b.x), wide_add(rows->b.y, change_b.y),
                          wide_add_mul(rows->b.z, bundle->front->inverse_inertia[1], moment_b), wide_zero()};
}

INLINE void apply_normals2(rows2 *rows, const wide impulse[2], size_t points, bool rare)
{
    const bundle2 *bundle = &rows->bundle;
    wide sum = impulse[0], moment_a = wide_mul(bundle->arm_a[0], sum),
         moment_b = wide_mul(bundle->arm_b[0], sum);
    if (points == 2) {
        sum = wide_add(sum, impulse[1]);
        moment_a = wide_add_mul(moment_a, bundle->arm_a[1], impulse[1]);
        moment_b = wide_add_mul(moment_b, bundle->arm_b[1], impulse[1]);
    }
    apply2(rows, wide_scale2(sum, bundle->front->normal), moment_a, moment_b, rare);
}

INLINE void apply_friction2(rows2 *rows, wide impulse, bool rare)
{
    const bundle2 *bundle = &rows->bundle;
    apply2(rows, wide_scale2(impulse, wide_left2(bundle->front->normal)),
           wide_mul(bundle->back->friction_arm[0], impulse), wide_mul(bundle->back->friction_arm[1], impulse),
           rare);
}

// B's speed against A's along the tangent, where friction acts.
INLINE wide slip2(const bundle2 *bundle, wide_quad a, wide_quad b)
{
    const wide linear = wide_cross2(bundle->front->normal, wide_sub2(wide_first2(b), wide_first2(a)));
    return wide_add(linear, wide_sub_mul(wide_mul(b.z, bundle->back->friction_arm[1]), a.z,
                                         bundle->back->friction_arm[0]));
}

INLINE void warm_start2(rows2 *rows, size_t points, bool rare)
{
    gather_velocities2(rows);
    apply_normals2(rows, rows->bundle.impulse, points, rare);
    apply_friction2(rows, rows->bundle.back->friction, rare);
    if (rare)
        apply2(rows, wide_zero2(), rows->rare->rolling, rows->rare->rolling, true);
    scatter_velocities2(rows);
}

#endif
