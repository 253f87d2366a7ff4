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
INLINE void find_spin(const wide *inverse_inertia, const wide *impulse, wide *spin)
{
    static const uint8_t at[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}};
    UNROLL
    for (size_t i = 0; i < TURNS; i++) {
        spin[i] = wide_mul(inverse_inertia[at[i][0]], impulse[0]);
        UNROLL
        for (size_t k = 1; k < TURNS; k++)
            spin[i] = wide_add_mul(spin[i], inverse_inertia[at[i][k]], impulse[k]);
    }
}

// J v, given B's linear velocity less A's.
INLINE wide row_speed(joint_form form, size_t row, const wide_joint_wrench *jacobian, const wide *linear,
                      const wide *spin_a, const wide *spin_b)
{
    if (is_angular(form, row))
        return wide_sub(dot_of(jacobian->angular[1], spin_b, TURNS),
                        dot_of(jacobian->angular[1], spin_a, TURNS));
    return wide_add(
        row < form.world_rows ? linear[row] : dot_of(jacobian->linear, linear, AXES),
        wide_add(dot_of(jacobian->angular[0], spin_a, TURNS), dot_of(jacobian->angular[1], spin_b, TURNS)));
}

// Jᵀ λ. The first row of every class is linear.
INLINE wide_joint_wrench wrench_of(joint_form form, const joint_row *rows, const wide *impulse)
{
    wide_joint_wrench sum = {0};
    UNROLL
    for (size_t row = 0; row < form.rows; row++) {
        const wide_joint_wrench *own = &rows[row].jacobian;
        UNROLL
        for (size_t i = 0; i < AXES; i++)
            if (row == 0)
                sum.linear[i] = form.world_rows ? impulse[i] : wide_mul(impulse[0], own->linear[i]);
            else if (!form.world_rows && !is_angular(form, row))
                sum.linear[i] = wide_add_mul(sum.linear[i], impulse[row], own->linear[i]);
        UNROLL
        for (size_t i = 0; i < TURNS; i++) {
            const wide on_b = wide_mul(impulse[row], own->angular[1][i]),
                       on_a = is_angular(form, row) ? wide_neg(on_b)
                                                    : wide_mul(impulse[row], own->angular[0][i]);
            sum.angular[0][i] = row == 0 ? on_a : wide_add(sum.angular[0][i], on_a);
            sum.angular[1][i] = row == 0 ? on_b : wide_add(sum.angular[1][i], on_b);
        }
    }
    return sum;
}

// a + b, or a - b.
INLINE wide_joint_wrench join_wrenches(const wide_joint_wrench *a, const wide_joint_wrench *b, bool subtract)
{
    wide_joint_wrench sum;
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        sum.linear[i] = (subtract ? wide_sub : wide_add)(a->linear[i], b->linear[i]);
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        UNROLL
        for (size_t i = 0; i < TURNS; i++)
            sum.angular[side][i] = (subtract ? wide_sub : wide_add)(a->angular[side][i], b->angular[side][i]);
    }
    return sum;
}

INLINE void apply_wrench(const wide_response response[2], const wide_joint_wrench *wrench,
                         wide_motion motion[2])
{
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        wide spin[TURNS];
        find_spin(response[side].inverse_inertia, wrench->angular[side], spin);
        UNROLL
        for (size_t i = 0; i < AXES; i++)
            motion[side].linear[i] = (side ? wide_add_mul : wide_sub_mul)(
                motion[side].linear[i], response[side].inverse_mass[i], wrench->linear[i]);
        UNROLL
        for (size_t i = 0; i < TURNS; i++)
            motion[side].angular[i] = wide_add(motion[side].angular[i], spin[i]);
    }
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
INLINE void couple_rows(joint_form form, const joint_front *front, wide *coupling)
{
    wide_response response[2] = {front->response[0], front->response[1]};
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        unlock(front->response[side].inverse_mass, AXES, response[side].inverse_mass);
        unlock(front->response[side].inverse_inertia, TURNS, response[side].inverse_inertia);
    }
    UNROLL
    for (size_t column = 0; column < form.rows; column++) {
        const wide_joint_wrench *own = &front->rows[column].jacobian;
        const bool couple = is_angular(form, column), world = column < form.world_rows;
        wide linear[AXES], spin[2][TURNS];
        find_spin(response[0].inverse_inertia, own->angular[couple], spin[0]);
        find_spin(response[1].inverse_inertia, own->angular[1], spin[1]);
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
            coupling[triangle_at(row, column)] =
                row_speed(form, row, &front->rows[row].jacobian, linear, spin[0], spin[1]);
    }
}

// Leaves L in the columns of the locked rows, with 1 / D on their diagonal, and S in the rest.
INLINE void factor_rows(joint_form form, const joint_bundle *bundle)
{
    wide k[MOST_JOINT_ROWS * (MOST_JOINT_ROWS + 1) / 2], least[MOST_JOINT_ROWS];
    couple_rows(form, bundle->front, k);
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
            bundle->front->rows[pivot].pivot = own;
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

// Gives the bodies what the rows' impulses call for at the present Jacobian, beyond what they have had.
INLINE void top_up(joint_form form, const joint_bundle *bundle, wide_motion motion[2])
{
    joint_front *front = bundle->front;
    wide impulse[MOST_JOINT_ROWS];
    UNROLL
    for (size_t row = 0; row < form.rows; row++)
        impulse[row] = front->rows[row].impulse;
    const wide_joint_wrench wanted = wrench_of(form, front->rows, impulse),
                            lacking = join_wrenches(&wanted, &front->applied, true);
    apply_wrench(front->response, &lacking, motion);
    front->applied = wanted;
}

// Forward substitution, among the locked rows.
INLINE void find_speeds(joint_form form, const joint_bundle *bundle, const joint_step *step,
                        const wide_motion motion[2], wide *speed)
{
    wide linear[AXES];
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        linear[i] = wide_sub(motion[1].linear[i], motion[0].linear[i]);
    UNROLL
    for (size_t row = 0; row < form.rows; row++) {
        const joint_row *own = &bundle->front->rows[row];
        speed[row] = row_speed(form, row, &own->jacobian, linear, motion[0].angular, motion[1].angular);
        if (row >= form.locked)
            continue;
        if (step->pushes)
            speed[row] = wide_add(speed[row], correction_speed(step, own->error, is_angular(form, row)));
        UNROLL
        for (size_t before = 0; before < row; before++)
            speed[row] = wide_sub_mul(speed[row], bundle->factor[triangle_at(row, before)], speed[before]);
    }
}

// The free rows must see what the locked ones will really do, so those are softened before the back
// substitution:
//     speed = share speed + (1 - share) D Lᵀ λ
INLINE void soften_speeds(joint_form form, const joint_bundle *bundle, float share, wide *speed)
{
    const joint_row *rows = bundle->front->rows;
    UNROLL
    for (size_t row = 0; row < form.locked; row++) {
        wide held = rows[row].impulse;
        UNROLL
        for (size_t after = row + 1; after < form.locked; after++)
            held = wide_add_mul(held, bundle->factor[triangle_at(after, row)], rows[after].impulse);
        speed[row] =
            wide_add_mul(wide_times(share, speed[row]), wide_times(1 - share, rows[row].pivot), held);
    }
}

INLINE void solve_rows(joint_form form, const joint_bundle *bundle, const joint_step *step,
                       wide_motion motion[2])
{
    joint_front *front = bundle->front;
    const wide *factor = bundle->factor;
    wide speed[MOST_JOINT_ROWS], change[MOST_JOINT_ROWS];
    find_speeds(form, bundle, step, motion, speed);
    if (step->pushes && form.rows > form.locked)
        soften_speeds(form, bundle, step->share, speed);
    UNROLL
    for (size_t row = form.locked; row < form.rows; row++) {
        UNROLL
        for (size_t before = 0; before < row; before++)
            speed[row] = before < form.locked
                             ? wide_sub_mul(speed[row], factor[triangle_at(row, before)], speed[before])
                             : wide_add_mul(speed[row], factor[triangle_at(row, before)], change[before]);
        change[row] = solve_drive(step, &bundle->drives[row - form.locked], front->rows[row].error,
                                  speed[row], is_angular(form, row));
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
        wide *impulse = &front->rows[row].impulse;
        if (step->pushes && form.rows == form.locked)
            change[row] =
                wide_sub(wide_times(step->share, change[row]), wide_times(1 - step->share, *impulse));
        *impulse = wide_add(*impulse, change[row]);
    }
    const wide_joint_wrench added = wrench_of(form, front->rows, change);
    apply_wrench(front->response, &added, motion);
    front->applied = join_wrenches(&front->applied, &added, false);
}

#endif
