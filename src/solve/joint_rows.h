// Solving the rows of a joint, in either dimension. With J their Jacobian and M the bodies' masses, an
// impulse λ changes their speeds u by K λ, where K = J M⁻¹ Jᵀ. Eliminating the locked rows factors it as
//     K = L [D 0; 0 S] Lᵀ,    with L unit lower triangular and D diagonal.
// So the locked rows are solved as one block, and S gives the effective masses of the free rows while those
// hold: a door's motor and limit act on its inertia about the hinge, not about its centre. The push asks a
// locked row with the error C for the speed -JOINT_CORRECTION C / h, and the relax pass for none.
#ifndef ABUT_SOLVE_JOINT_ROWS_H
#define ABUT_SOLVE_JOINT_ROWS_H

#include "joint_bundle.h"
#include "tuning/joints.h"

INLINE wide dot_of(const wide *a, const wide *b, size_t count)
{
    wide sum = wide_mul(a[0], b[0]);
    UNROLL
    for (size_t i = 1; i < count; i++)
        sum = wide_add_mul(sum, a[i], b[i]);
    return sum;
}

// The inertia is xx, yy, zz, xy, xz, yz.
INLINE wide inertia_at(const wide *inverse_inertia, size_t row, size_t column)
{
    static const uint8_t at[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}};
    return inverse_inertia[at[row][column]];
}

INLINE void find_spin(const wide *inverse_inertia, const wide *impulse, wide *spin)
{
    UNROLL
    for (size_t i = 0; i < TURNS; i++) {
        spin[i] = wide_mul(inertia_at(inverse_inertia, i, 0), impulse[0]);
        UNROLL
        for (size_t k = 1; k < TURNS; k++)
            spin[i] = wide_add_mul(spin[i], inertia_at(inverse_inertia, i, k), impulse[k]);
    }
}

// One component of a × b. In 2D the only one is the third.
INLINE wide cross_part(const wide *a, const wide *b, size_t axis)
{
    const size_t next = (axis + 1) % 3, last = (axis + 2) % 3;
    return wide_sub_mul(wide_mul(a[next], b[last]), a[last], b[next]);
}

// The spin from a unit impulse along a world axis, at the end of an arm.
INLINE void find_arm_spin(const wide *inverse_inertia, const wide *arm, size_t axis, wide *spin)
{
    if (AXES == 2) {
        spin[0] = wide_mul(inverse_inertia[0], axis ? arm[0] : wide_neg(arm[1]));
        return;
    }
    const size_t next = (axis + 1) % AXES, last = (axis + 2) % AXES;
    UNROLL
    for (size_t i = 0; i < TURNS; i++)
        spin[i] = wide_sub_mul(wide_mul(inertia_at(inverse_inertia, i, next), arm[last]),
                               inertia_at(inverse_inertia, i, last), arm[next]);
}

// J v, given B's linear velocity less A's.
INLINE wide row_speed(const joint_bundle *bundle, size_t row, const wide *linear, const wide *spin_a,
                      const wide *spin_b)
{
    const wide *arm_a = bundle->arms, *arm_b = arm_a + AXES;
    const wide_jacobian *own = jacobian_of(bundle, row);
    if (row < bundle->form.world_rows && AXES == 2) {
        const wide swing = wide_add_mul(wide_mul(spin_a[0], arm_a[!row]), spin_b[0], arm_b[!row]);
        return row ? wide_add(linear[row], swing) : wide_sub(linear[row], swing);
    }
    if (row < bundle->form.world_rows)
        return wide_add(linear[row],
                        wide_add(cross_part(spin_a, arm_a, row), cross_part(spin_b, arm_b, row)));
    if (is_angular(bundle->form, row))
        return wide_sub(dot_of(own->on_b, spin_b, TURNS), dot_of(own->on_b, spin_a, TURNS));
    return wide_add(dot_of(own->linear, linear, AXES),
                    wide_add(dot_of(own->on_a, spin_a, TURNS), dot_of(own->on_b, spin_b, TURNS)));
}

// The wrench of the first rows, which are linear in every class: those along the world's axes, or else one.
INLINE wide_joint_wrench first_wrench(const joint_bundle *bundle, const wide *impulse)
{
    const bool world = bundle->form.world_rows;
    const wide_jacobian *own = jacobian_of(bundle, 0);
    wide_joint_wrench sum;
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        sum.linear[i] = world ? impulse[i] : wide_mul(impulse[0], own->linear[i]);
    UNROLL
    for (size_t i = 0; i < TURNS; i++) {
        const size_t axis = 3 - TURNS + i;
        sum.angular[0][i] =
            world ? cross_part(bundle->arms, impulse, axis) : wide_mul(impulse[0], own->on_a[i]);
        sum.angular[1][i] =
            world ? cross_part(bundle->arms + AXES, impulse, axis) : wide_mul(impulse[0], own->on_b[i]);
    }
    return sum;
}

// Jᵀ λ.
INLINE wide_joint_wrench wrench_of(const joint_bundle *bundle, const wide *impulse)
{
    const joint_form form = bundle->form;
    wide_joint_wrench sum = first_wrench(bundle, impulse);
    UNROLL
    for (size_t row = form.world_rows ? form.world_rows : 1; row < form.rows; row++) {
        const wide_jacobian *own = jacobian_of(bundle, row);
        UNROLL
        for (size_t i = 0; i < AXES; i++)
            if (!is_angular(form, row))
                sum.linear[i] = wide_add_mul(sum.linear[i], impulse[row], own->linear[i]);
        UNROLL
        for (size_t i = 0; i < TURNS; i++) {
            const wide on_b = wide_mul(impulse[row], own->on_b[i]);
            sum.angular[0][i] = is_angular(form, row)
                                    ? wide_sub(sum.angular[0][i], on_b)
                                    : wide_add_mul(sum.angular[0][i], impulse[row], own->on_a[i]);
            sum.angular[1][i] = wide_add(sum.angular[1][i], on_b);
        }
    }
    return sum;
}

INLINE void apply_linear(const wide_response response[2], const wide *impulse, wide_motion motion[2])
{
    UNROLL
    for (size_t i = 0; i < AXES; i++) {
        motion[0].linear[i] = wide_sub_mul(motion[0].linear[i], response[0].inverse_mass[i], impulse[i]);
        motion[1].linear[i] = wide_add_mul(motion[1].linear[i], response[1].inverse_mass[i], impulse[i]);
    }
}

INLINE void apply_angular(const wide_response *response, const wide *impulse, wide_motion *motion)
{
    wide spin[TURNS];
    find_spin(response->inverse_inertia, impulse, spin);
    UNROLL
    for (size_t i = 0; i < TURNS; i++)
        motion->angular[i] = wide_add(motion->angular[i], spin[i]);
}

// Gives the axes that are locked a little of the others' response.
INLINE void unlock(const wide *diagonal, size_t count, wide *eased)
{
    wide most = diagonal[0];
    UNROLL
    for (size_t i = 1; i < count; i++)
        most = wide_max(most, diagonal[i]);
    UNROLL
    for (size_t i = 0; i < count; i++)
        eased[i] = count == 1 ? most
                              : wide_select(wide_is_positive(diagonal[i]), diagonal[i],
                                            wide_times(LOCKED_RESPONSE, most));
}

// The lower triangle of K.
INLINE void couple_rows(const joint_bundle *bundle, wide *coupling)
{
    const joint_form form = bundle->form;
    const joint_front *front = bundle->front;
    wide_response response[2] = {front->response[0], front->response[1]};
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        unlock(front->response[side].inverse_mass, AXES, response[side].inverse_mass);
        unlock(front->response[side].inverse_inertia, TURNS, response[side].inverse_inertia);
    }
    UNROLL
    for (size_t column = 0; column < form.rows; column++) {
        const wide_jacobian *own = jacobian_of(bundle, column);
        const bool couple = is_angular(form, column), world = column < form.world_rows;
        wide linear[AXES], spin[2][TURNS];
        UNROLL
        for (size_t side = 0; side < 2; side++)
            if (world)
                find_arm_spin(response[side].inverse_inertia, bundle->arms + side * AXES, column, spin[side]);
            else
                find_spin(response[side].inverse_inertia, side || couple ? own->on_b : own->on_a, spin[side]);
        UNROLL
        for (size_t i = 0; i < TURNS; i++)
            spin[0][i] = couple ? wide_neg(spin[0][i]) : spin[0][i];
        UNROLL
        for (size_t i = 0; i < AXES; i++) {
            const wide both = wide_add(response[0].inverse_mass[i], response[1].inverse_mass[i]);
            linear[i] = couple || (world && i != column) ? wide_zero()
                        : world                          ? both
                                                         : wide_mul(both, own->linear[i]);
        }
        UNROLL
        for (size_t row = column; row < form.rows; row++)
            coupling[triangle_at(row, column)] = row_speed(bundle, row, linear, spin[0], spin[1]);
    }
}

// Leaves L in the columns of the locked rows, with 1 / D on their diagonal, and S in the rest.
INLINE void factor_rows(const joint_bundle *bundle)
{
    const joint_form form = bundle->form;
    wide k[MOST_JOINT_ROWS * (MOST_JOINT_ROWS + 1) / 2], least[MOST_JOINT_ROWS];
    couple_rows(bundle, k);
    UNROLL
    for (size_t row = 0; row < form.rows; row++)
        least[row] = wide_times(JOINT_REGULARISER, k[triangle_at(row, row)]);
    UNROLL
    for (size_t pivot = 0; pivot < form.rows; pivot++) {
        const wide own = wide_add(wide_positive_part(k[triangle_at(pivot, pivot)]), least[pivot]),
                   inverse = wide_div_or_zero(wide_splat(1), own);
        bundle->factor[triangle_at(pivot, pivot)] = inverse;
        if (pivot >= form.locked)
            bundle->drives[pivot - form.locked].mass = inverse;
        else if (form.rows > form.locked)
            bundle->pivot[pivot] = own;
        UNROLL
        for (size_t row = pivot + 1; row < form.rows; row++) {
            const wide entry = k[triangle_at(row, pivot)], ratio = wide_mul(entry, inverse);
            bundle->factor[triangle_at(row, pivot)] = pivot < form.locked ? ratio : entry;
            if (pivot >= form.locked)
                continue;
            UNROLL
            for (size_t column = pivot + 1; column <= row; column++)
                k[triangle_at(row, column)] =
                    wide_sub_mul(k[triangle_at(row, column)], ratio, k[triangle_at(column, pivot)]);
        }
    }
}

// What a pass needs of the tick's settings.
typedef struct joint_step {
    float inverse_h;
    float correction; // per second; 0 in the relax pass
    float share;      // of a rigid impulse that it keeps; 1 in the relax pass
    float most_gap;
    bool pushes;
} joint_step;

INLINE wide correction_speed(const joint_step *step, wide error, bool angular)
{
    const float most = angular ? MOST_JOINT_TWIST : step->most_gap;
    return wide_times(step->correction, wide_clamp(error, wide_splat(-most), wide_splat(most)));
}

// The fastest that a row may go towards a limit that is this far off. Beyond the limit that is negative.
INLINE wide speed_to_limit(const joint_step *step, wide gap, bool angular)
{
    return wide_select(wide_is_positive(gap), wide_times(step->inverse_h, gap),
                       correction_speed(step, gap, angular));
}

// Solves a free row's spring, motor and limit in turn, and gives the change of its impulse. With m its mass,
// and u its speed as it would be without the impulse that is being found:
//     spring = -m (rate stretch + gain u),    motor = clamp(m (speed - u), ±most),    limit = m (clamp(u) -
//     u)
// Each is worked out as m u, the row's momentum, so that a row with no mass needs no division.
INLINE wide solve_drive(const joint_step *step, wide_drive *drive, wide error, wide speed, bool angular)
{
    const wide mass = drive->mass, start = wide_mul(mass, speed);
    if (step->pushes)
        drive->stretch = wide_sub(error, drive->target);
    wide own = wide_sub(start, drive->impulse[0]);
    const wide spring = wide_neg(
        wide_add_mul(wide_mul(mass, wide_mul(drive->spring_rate, drive->stretch)), drive->spring_gain, own));
    own = wide_sub(wide_add(own, spring), drive->impulse[1]);
    const wide motor =
        wide_clamp(wide_sub(wide_mul(mass, drive->speed), own), wide_neg(drive->most), drive->most);
    own = wide_sub(wide_add(own, motor), drive->impulse[2]);
    const wide least = wide_neg(wide_mul(mass, speed_to_limit(step, wide_sub(error, drive->lower), angular))),
               most = wide_mul(mass, speed_to_limit(step, wide_sub(drive->upper, error), angular)),
               rigid = wide_sub(wide_clamp(own, least, most), own),
               gap = wide_select(wide_is_positive(rigid), wide_sub(error, drive->lower),
                                 wide_sub(drive->upper, error)),
               limit = wide_select(wide_is_positive(gap), rigid, wide_times(step->share, rigid));
    const wide change =
        wide_add(wide_add(wide_sub(spring, drive->impulse[0]), wide_sub(motor, drive->impulse[1])),
                 wide_sub(limit, drive->impulse[2]));
    drive->impulse[0] = spring;
    drive->impulse[1] = motor;
    drive->impulse[2] = limit;
    return change;
}

INLINE wide impulse_of(const wide_drive *drive)
{
    return wide_add(wide_add(drive->impulse[0], drive->impulse[1]), drive->impulse[2]);
}

// Gives the bodies what the rows' impulses call for at the present Jacobian, beyond what they have had, which
// with `afresh` is nothing. Along the world's axes they have otherwise had all the linear impulse.
INLINE void top_up(const joint_bundle *bundle, bool afresh, wide_motion motion[2])
{
    joint_front *front = bundle->front;
    const wide_joint_wrench wanted = wrench_of(bundle, bundle->impulse);
    const bool world = bundle->form.world_rows;
    wide lacking[AXES];
    UNROLL
    for (size_t i = 0; i < AXES; i++) {
        lacking[i] = afresh || world ? wanted.linear[i] : wide_sub(wanted.linear[i], bundle->pushed[i]);
        if (!world)
            bundle->pushed[i] = wanted.linear[i];
    }
    if (afresh || !world)
        apply_linear(front->response, lacking, motion);
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        UNROLL
        for (size_t i = 0; i < TURNS; i++) {
            lacking[i] =
                afresh ? wanted.angular[side][i] : wide_sub(wanted.angular[side][i], front->turned[side][i]);
            front->turned[side][i] = wanted.angular[side][i];
        }
        apply_angular(&front->response[side], lacking, &motion[side]);
    }
}

INLINE void apply_change(const joint_bundle *bundle, const wide *change, wide_motion motion[2])
{
    joint_front *front = bundle->front;
    const wide_joint_wrench added = wrench_of(bundle, change);
    apply_linear(front->response, added.linear, motion);
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        if (!bundle->form.world_rows)
            bundle->pushed[i] = wide_add(bundle->pushed[i], added.linear[i]);
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        apply_angular(&front->response[side], added.angular[side], &motion[side]);
        UNROLL
        for (size_t i = 0; i < TURNS; i++)
            front->turned[side][i] = wide_add(front->turned[side][i], added.angular[side][i]);
    }
}

// Forward substitution, among the locked rows.
INLINE void find_speeds(const joint_bundle *bundle, const joint_step *step, const wide_motion motion[2],
                        wide *speed)
{
    const joint_form form = bundle->form;
    wide linear[AXES];
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        linear[i] = wide_sub(motion[1].linear[i], motion[0].linear[i]);
    UNROLL
    for (size_t row = 0; row < form.rows; row++) {
        speed[row] = row_speed(bundle, row, linear, motion[0].angular, motion[1].angular);
        if (row >= form.locked)
            continue;
        if (step->pushes)
            speed[row] =
                wide_add(speed[row], correction_speed(step, bundle->error[row], is_angular(form, row)));
        UNROLL
        for (size_t before = 0; before < row; before++)
            speed[row] = wide_sub_mul(speed[row], bundle->factor[triangle_at(row, before)], speed[before]);
    }
}

// The free rows must see what the locked ones will really do, so those are softened before the back
// substitution:
//     speed = share speed + (1 - share) D Lᵀ λ
INLINE void soften_speeds(const joint_bundle *bundle, float share, wide *speed)
{
    const joint_form form = bundle->form;
    UNROLL
    for (size_t row = 0; row < form.locked; row++) {
        wide held = bundle->impulse[row];
        UNROLL
        for (size_t after = row + 1; after < form.locked; after++)
            held = wide_add_mul(held, bundle->factor[triangle_at(after, row)], bundle->impulse[after]);
        speed[row] =
            wide_add_mul(wide_times(share, speed[row]), wide_times(1 - share, bundle->pivot[row]), held);
    }
}

INLINE void solve_rows(const joint_bundle *bundle, const joint_step *step, wide_motion motion[2])
{
    const joint_form form = bundle->form;
    const wide *factor = bundle->factor;
    wide speed[MOST_JOINT_ROWS], change[MOST_JOINT_ROWS];
    find_speeds(bundle, step, motion, speed);
    if (step->pushes && form.rows > form.locked)
        soften_speeds(bundle, step->share, speed);
    UNROLL
    for (size_t row = form.locked; row < form.rows; row++) {
        UNROLL
        for (size_t before = 0; before < row; before++)
            speed[row] = before < form.locked
                             ? wide_sub_mul(speed[row], factor[triangle_at(row, before)], speed[before])
                             : wide_add_mul(speed[row], factor[triangle_at(row, before)], change[before]);
        change[row] = solve_drive(step, &bundle->drives[row - form.locked], bundle->error[row], speed[row],
                                  is_angular(form, row));
    }
    UNROLL
    for (size_t left = 0; left < form.locked; left++) {
        const size_t row = form.locked - 1 - left;
        change[row] = wide_neg(wide_mul(factor[triangle_at(row, row)], speed[row]));
        UNROLL
        for (size_t after = row + 1; after < form.rows; after++)
            change[row] = wide_sub_mul(change[row], factor[triangle_at(after, row)], change[after]);
    }
    UNROLL
    for (size_t row = 0; row < form.rows; row++) {
        wide *impulse = &bundle->impulse[row];
        if (step->pushes && form.rows == form.locked)
            change[row] =
                wide_sub(wide_times(step->share, change[row]), wide_times(1 - step->share, *impulse));
        *impulse = wide_add(*impulse, change[row]);
    }
    apply_change(bundle, change, motion);
}

#endif
