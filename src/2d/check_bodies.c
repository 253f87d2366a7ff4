// Checks the bodies that came in, and fills their records.
#include "bodies/check_lanes.h"
#include "kernels.h"
#include "record.h"
#include "vec2.h"

typedef struct wide_body2 {
    wide_vec2 shift, rotation, centre, velocity, force;
    wide spin, torque, inverse_inertia;
} wide_body2;

INLINE wide_body2 load_body(const body_set *set, size_t row, const float *shift, const wide_checks *checks)
{
    const wide inertia = load_number(set, FIELD_INERTIA, row);
    const wide_mask as_given =
        mask_or(word_has(checks->input_flags, BODY_INVERSE_INERTIA), wide_equal(inertia, wide_zero()));
    return (wide_body2){wide_first2(wide_gather_run(shift, 2)),
                        wide_first2(load_quad(set, FIELD_ROTATION, row, 2, 0)),
                        wide_first2(load_quad(set, FIELD_CENTRE, row, 2, 0)),
                        wide_first2(load_quad(set, FIELD_VELOCITY, row, 2, 0)),
                        wide_first2(load_quad(set, FIELD_FORCE, row, 2, 0)),
                        load_number(set, FIELD_SPIN, row),
                        load_number(set, FIELD_TORQUE, row),
                        wide_select(as_given, inertia, wide_div(wide_splat(1), inertia))};
}

INLINE void check_body(const wide_body2 *body, wide inertia, float unit, wide_checks *checks)
{
    require(checks, wide_within2(body->shift, FLT_MAX), ABUT_FAULT_POSITION);
    require(checks, is_unit_square(wide_dot2(body->rotation, body->rotation)), ABUT_FAULT_ROTATION);
    require(checks, wide_within2(body->velocity, MAX_SPEED * unit), ABUT_FAULT_VELOCITY);
    require(checks, wide_within(body->spin, MAX_SPIN), ABUT_FAULT_SPIN);
    require(checks, wide_within2(body->centre, MAX_LENGTH * unit), ABUT_FAULT_CENTRE);
    require_if_dynamic(
        checks,
        mask_or(wide_equal(inertia, wide_zero()), is_in_proportion(checks, body->inverse_inertia, unit)),
        ABUT_FAULT_INERTIA);
    require_if_dynamic(checks,
                       wide_within2(wide_scale2(checks->inverse_mass, body->force), MAX_ACCELERATION * unit),
                       ABUT_FAULT_FORCE);
    require_if_dynamic(checks, wide_within(wide_mul(body->inverse_inertia, body->torque), MAX_ACCELERATION),
                       ABUT_FAULT_TORQUE);
}

// Gives the lanes whose pose is not the last tick's.
INLINE wide_mask store_pose(bodies *bodies, size_t at, const wide_body2 *body, wide_mask sound)
{
    const wide_quad last = wide_gather_run(bodies->frame.items + at, MOTION2_FLOATS);
    const wide_vec2 rotation =
        wide_select2(sound, wide_unit2(body->rotation), (wide_vec2){wide_splat(1), wide_zero()});
    const wide_vec2 centre = wide_keep2(sound, wide_rotate2(rotation, body->centre)),
                    shift = wide_keep2(sound, body->shift);
    const wide_vec2 travel = wide_add2(shift, wide_sub2(centre, wide_last2(last))),
                    turn = wide_unrotate2(wide_first2(last), rotation);
    wide_scatter_run(bodies->frame.items + at, MOTION2_FLOATS, wide_join2(rotation, centre));
    wide_scatter_run(bodies->moved.items + at, MOTION2_FLOATS,
                     (wide_quad){travel.x, travel.y, turn.y, turn.x});
    const wide_mask in_place = mask_and(wide_within2(shift, 0), wide_within2(travel, 0));
    return mask_not(mask_and(in_place, wide_within2(wide_sub2(rotation, wide_first2(last)), 0)));
}

void KERNEL(abut2_check_bodies)(bodies *bodies, const tick_params *params, uint32_t first, uint32_t count,
                                const float *shift, uint32_t *checked)
{
    const wide_vec2 gravity = {wide_splat(params->tick.gravity[0]), wide_splat(params->tick.gravity[1])};
    for (size_t i = 0; i < count; i += LANES) {
        const size_t row = first + i, at = row * MOTION2_FLOATS;
        wide_checks checks = begin_checks(bodies->now, row);
        const wide_body2 body = load_body(bodies->now, row, shift + 2 * i, &checks);
        check_body(&body, load_number(bodies->now, FIELD_INERTIA, row), bodies->env->length_unit, &checks);
        const wide_mask moved = store_pose(bodies, at, &body, end_checks(&checks));

        const wide_mask x = is_free(&checks, ABUT_LOCK_X), y = is_free(&checks, ABUT_LOCK_Y),
                        turn = is_free(&checks, ABUT_LOCK_TURN_Z);
        const wide_mask push_x = mask_and(x, checks.dynamic), push_y = mask_and(y, checks.dynamic),
                        twist = mask_and(turn, checks.dynamic);
        const wide_vec2 pull =
            wide_add_scaled2(wide_scale2(checks.gravity_scale, gravity), checks.inverse_mass, body.force);
        const wide_quad speed = {wide_keep(x, body.velocity.x), wide_keep(y, body.velocity.y),
                                 wide_keep(turn, body.spin), wide_zero()};
        wide_scatter_run(bodies->velocity.items + at, MOTION2_FLOATS, speed);
        wide_scatter_run(bodies->acceleration.items + at, MOTION2_FLOATS,
                         (wide_quad){wide_keep(push_x, pull.x), wide_keep(push_y, pull.y),
                                     wide_keep(twist, wide_mul(body.inverse_inertia, body.torque)),
                                     wide_zero()});
        wide_scatter_run(bodies->mass.items + row * MASS2_FLOATS, MASS2_FLOATS,
                         (wide_quad){wide_keep(x, checks.inverse_mass), wide_keep(y, checks.inverse_mass),
                                     wide_keep(twist, body.inverse_inertia),
                                     wide_keep(checks.dynamic, wide_splat(1))});
        word_store(checked + i, make_flags(&checks, moved, mask_not(wide_within2(wide_first2(speed), 0)),
                                           mask_not(wide_within(speed.z, 0))));
    }
}
