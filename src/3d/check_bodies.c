// Checks the bodies that came in, and fills their records.
#include "bodies/check_lanes.h"
#include "inertia.h"
#include "kernels.h"
#include "record.h"

typedef struct wide_body3 {
    wide_quad rotation;
    wide_vec3 shift, centre, velocity, spin, force, torque;
} wide_body3;

INLINE wide_vec3 load_vector(const body_set *set, body_field field, size_t row)
{
    return wide_first3(load_quad(set, field, row, 3, 0));
}

INLINE void check_body(const wide_body3 *body, float unit, wide_checks *checks)
{
    require(checks, wide_within3(body->shift, FLT_MAX), ABUT_FAULT_POSITION);
    require(checks, is_unit_square(quat_dot(body->rotation, body->rotation)), ABUT_FAULT_ROTATION);
    require(checks, wide_within3(body->velocity, MAX_SPEED * unit), ABUT_FAULT_VELOCITY);
    require(checks, wide_within3(body->spin, MAX_SPIN), ABUT_FAULT_SPIN);
    require(checks, wide_within3(body->centre, MAX_LENGTH * unit), ABUT_FAULT_CENTRE);
    require_if_dynamic(checks,
                       wide_within3(wide_scale3(checks->inverse_mass, body->force), MAX_ACCELERATION * unit),
                       ABUT_FAULT_FORCE);
}

// The inverse inertia about the world's axes; 0 for a body that has none.
INLINE wide_symmetric3 find_inertia(const body_set *set, size_t row, wide_quad rotation, float unit,
                                    wide_checks *checks, wide_mask *anisotropic)
{
    const wide_symmetric3 given =
        join_symmetric(load_quad(set, FIELD_INERTIA, row, 6, 0), load_quad(set, FIELD_INERTIA, row, 6, 4));
    const wide_inverted inverted = invert_symmetric(given);
    const wide_symmetric3 m = inverted.unit;
    const wide_symmetric3 local =
        select_symmetric(word_lacks(checks->input_flags, BODY_INVERSE_INERTIA),
                         scale_symmetric(inverted.inverse_trace, inverted.inverse), given);
    const wide_mask none = mask_and(wide_within3((wide_vec3){given.xx, given.yy, given.zz}, 0),
                                    wide_within3((wide_vec3){given.xy, given.xz, given.yz}, 0));
    const wide_mask sound = mask_and(inverted.positive_definite,
                                     is_in_proportion(checks, wide_times(1.0f / 3, trace_of(local)), unit));
    require_if_dynamic(checks, mask_or(none, sound), ABUT_FAULT_INERTIA);

    const wide_mask even = mask_and(
        wide_within3((wide_vec3){m.xy, m.xz, m.yz}, EVEN_MOMENTS),
        wide_within3((wide_vec3){wide_sub(m.xx, m.yy), wide_sub(m.yy, m.zz), wide_zero()}, EVEN_MOMENTS));
    *anisotropic = mask_but(mask_and(sound, checks->dynamic), even);
    const wide_symmetric3 world =
        mask_any(*anisotropic)
            ? select_symmetric(*anisotropic, about_axes(local, wide_transpose3(quat_matrix(rotation))), local)
            : local;
    return select_symmetric(sound, world, (wide_symmetric3){0});
}

// The inverse inertia that is left when a body cannot turn about one axis: a Schur complement.
// `column` is that axis's column of it, and `own` that column's entry on the diagonal.
INLINE wide_symmetric3 hold_axis(wide_symmetric3 m, wide_mask locked, wide_vec3 column, wide own)
{
    const wide_vec3 k = wide_scale3(wide_div_or_zero(wide_splat(1), own), column);
    const wide_symmetric3 held = {wide_sub_mul(m.xx, k.x, column.x), wide_sub_mul(m.yy, k.y, column.y),
                                  wide_sub_mul(m.zz, k.z, column.z), wide_sub_mul(m.xy, k.x, column.y),
                                  wide_sub_mul(m.xz, k.x, column.z), wide_sub_mul(m.yz, k.y, column.z)};
    return select_symmetric(locked, held, m);
}

INLINE wide_symmetric3 lock_inertia(wide_symmetric3 m, const wide_mask free[3])
{
    if (mask_all(mask_and(free[0], mask_and(free[1], free[2]))))
        return m;
    m = hold_axis(m, mask_not(free[0]), (wide_vec3){m.xx, m.xy, m.xz}, m.xx);
    m = hold_axis(m, mask_not(free[1]), (wide_vec3){m.xy, m.yy, m.yz}, m.yy);
    m = hold_axis(m, mask_not(free[2]), (wide_vec3){m.xz, m.yz, m.zz}, m.zz);
    return (wide_symmetric3){wide_keep(free[0], m.xx),
                             wide_keep(free[1], m.yy),
                             wide_keep(free[2], m.zz),
                             wide_keep(mask_and(free[0], free[1]), m.xy),
                             wide_keep(mask_and(free[0], free[2]), m.xz),
                             wide_keep(mask_and(free[1], free[2]), m.yz)};
}

INLINE wide_vec3 keep_free(const wide_mask free[3], wide_vec3 a)
{
    return (wide_vec3){wide_keep(free[0], a.x), wide_keep(free[1], a.y), wide_keep(free[2], a.z)};
}

INLINE void store_motion(float *to, wide_vec3 linear, wide_quad angular)
{
    wide_scatter_run(to, MOTION3_FLOATS, wide_join3(linear, wide_zero()));
    wide_scatter_run(to + 4, MOTION3_FLOATS, angular);
}

// Gives the lanes whose pose is not the last tick's.
INLINE wide_mask store_pose(bodies *bodies, size_t at, const wide_body3 *body, wide_mask sound)
{
    float *frame = bodies->frame.items + at;
    const wide_quad last = wide_gather_run(frame, MOTION3_FLOATS),
                    rotation = quat_select(sound, body->rotation, wide_join3(wide_zero3(), wide_splat(1)));
    const wide_vec3 centre = wide_keep3(sound, quat_rotate(rotation, body->centre)),
                    shift = wide_keep3(sound, body->shift);
    const wide_vec3 travel =
        wide_add3(shift, wide_sub3(centre, wide_first3(wide_gather_run(frame + 4, MOTION3_FLOATS))));
    const wide_quad turn = quat_mul(rotation, quat_conjugate(last));
    const wide_vec3 turned =
        wide_scale3(wide_negate_if(wide_is_negative(turn.w), wide_splat(2)), wide_first3(turn));
    wide_scatter_run(frame, MOTION3_FLOATS, rotation);
    wide_scatter_run(frame + 4, MOTION3_FLOATS, wide_join3(centre, wide_zero()));
    store_motion(bodies->moved.items + at, travel, wide_join3(turned, wide_abs(turn.w)));
    return mask_not(
        mask_and(mask_and(wide_within3(shift, 0), wide_within3(travel, 0)), wide_within3(turned, 0)));
}

INLINE wide_word check_bundle(bodies *bodies, const tick_params *params, size_t row, const float *shift)
{
    const body_set *set = bodies->now;
    const float unit = bodies->env->length_unit;
    wide_checks checks = begin_checks(set, row);
    wide_body3 body = {load_quad(set, FIELD_ROTATION, row, 4, 0), wide_first3(wide_gather_run(shift, 3)),
                       load_vector(set, FIELD_CENTRE, row),       load_vector(set, FIELD_VELOCITY, row),
                       load_vector(set, FIELD_SPIN, row),         load_vector(set, FIELD_FORCE, row),
                       load_vector(set, FIELD_TORQUE, row)};
    wide_mask anisotropic;
    check_body(&body, unit, &checks);
    body.rotation = quat_unit(body.rotation);
    wide_symmetric3 inertia = find_inertia(set, row, body.rotation, unit, &checks, &anisotropic);
    require_if_dynamic(&checks, wide_within3(wide_apply_symmetric3(inertia, body.torque), MAX_ACCELERATION),
                       ABUT_FAULT_TORQUE);
    const wide_mask moved = store_pose(bodies, row * MOTION3_FLOATS, &body, end_checks(&checks));

    const wide_mask slides[3] = {is_free(&checks, ABUT_LOCK_X), is_free(&checks, ABUT_LOCK_Y),
                                 is_free(&checks, ABUT_LOCK_Z)};
    const wide_mask turns[3] = {is_free(&checks, ABUT_LOCK_TURN_X), is_free(&checks, ABUT_LOCK_TURN_Y),
                                is_free(&checks, ABUT_LOCK_TURN_Z)};
    const wide_vec3 velocity = keep_free(slides, body.velocity), spin = keep_free(turns, body.spin);
    const wide_vec3 pull =
        wide_add_scaled3(wide_scale3(checks.gravity_scale, wide_splat3(params->tick.gravity)),
                         checks.inverse_mass, body.force);
    inertia = lock_inertia(select_symmetric(checks.dynamic, inertia, (wide_symmetric3){0}), turns);
    store_motion(bodies->velocity.items + row * MOTION3_FLOATS, velocity, wide_join3(spin, wide_zero()));
    store_motion(
        bodies->acceleration.items + row * MOTION3_FLOATS,
        wide_keep3(checks.dynamic, keep_free(slides, pull)),
        wide_join3(wide_keep3(checks.dynamic, wide_apply_symmetric3(inertia, body.torque)), wide_zero()));

    float *mass = bodies->mass.items + row * MASS3_FLOATS;
    wide_scatter_run(mass, MASS3_FLOATS,
                     wide_join3(keep_free(slides, wide_spread3(checks.inverse_mass)),
                                wide_keep(checks.dynamic, wide_splat(1))));
    wide_scatter_run(mass + 4, MASS3_FLOATS, (wide_quad){inertia.xx, inertia.yy, inertia.zz, inertia.xy});
    wide_scatter_run(mass + 8, MASS3_FLOATS, (wide_quad){inertia.xz, inertia.yz, wide_zero(), wide_zero()});
    const wide_word checked =
        make_flags(&checks, moved, mask_not(wide_within3(velocity, 0)), mask_not(wide_within3(spin, 0)));
    return word_or(checked, word_flag(mask_and(mask_and(anisotropic, turns[0]), mask_and(turns[1], turns[2])),
                                      BODY_ANISOTROPIC));
}

void KERNEL(abut3_check_bodies)(bodies *bodies, const tick_params *params, uint32_t first, uint32_t count,
                                const float *shift, uint32_t *checked)
{
    for (size_t i = 0; i < count; i += LANES)
        word_store(checked + i, check_bundle(bodies, params, first + i, shift + 3 * i));
}
