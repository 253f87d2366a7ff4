// What follows from a joint's values: whether they are in range, its class, and whether its motor runs.
#include "joint.h"
#include "tuning/joints.h"
#include "tuning/limits.h"

static bool has_limit(const joint_drive *drive)
{
    return drive->lower != -INFINITY || drive->upper != INFINITY;
}
static bool has_spring_or_motor(const joint_drive *drive) { return drive->hertz != 0 || drive->force != 0; }

joint_class abut_class_of_joint(uint32_t axes, const joint_input *input)
{
    const joint_drive *turn = &input->drive[DRIVE_TURN], *swing = &input->drive[DRIVE_SWING];
    const bool turns_freely = !has_limit(turn) && !has_spring_or_motor(turn);
    switch (input->kind) {
    case ABUT_SLIDER:
        return JOINT_SLIDER;
    case ABUT_WELD:
        return input->drive[DRIVE_SLIDE].hertz != 0 || turn->hertz != 0 ? JOINT_SOFT_WELD : JOINT_WELD;
    case ABUT_DISTANCE:
        return JOINT_DISTANCE;
    case ABUT_WHEEL:
        return JOINT_WHEEL;
    default:
        if (axes == 2)
            return turns_freely ? JOINT_POINT : JOINT_HINGE;
        if (input->kind == ABUT_HINGE)
            return JOINT_HINGE;
        if (has_spring_or_motor(swing))
            return JOINT_AIMED_BALL;
        return turns_freely && swing->upper == INFINITY ? JOINT_POINT : JOINT_CONE;
    }
}

static bool are_sound_limits(const joint_drive *drive, bool angular, float most)
{
    if (angular && has_limit(drive))
        return fabsf(drive->lower) <= most && fabsf(drive->upper) <= most && drive->lower <= drive->upper &&
               drive->upper - drive->lower < most;
    return (drive->lower == -INFINITY || fabsf(drive->lower) <= most) &&
           (drive->upper == INFINITY || fabsf(drive->upper) <= most) && drive->lower <= drive->upper;
}

static abut_fault_cause check_drive(const joint_drive *drive, row_role role, float unit)
{
    const bool angular = drive_of(role) != DRIVE_SLIDE, whole = role <= ROLE_STEER;
    const float most = angular ? 2 * HALF_TURN : MAX_LENGTH * unit;
    if (role == ROLE_CONE)
        return drive->upper == INFINITY || in_range(drive->upper, 0, HALF_TURN) ? ABUT_FAULT_NONE
                                                                                : ABUT_FAULT_JOINT_LIMIT;
    if ((whole && !are_sound_limits(drive, angular, most)) || (role == ROLE_LENGTH && drive->upper < 0))
        return ABUT_FAULT_JOINT_LIMIT;
    if (!in_range(drive->hertz, 0, MAX_HERTZ) || !in_range(drive->damping_ratio, 0, MAX_SCALE) ||
        (whole && !in_range(drive->target, role == ROLE_LENGTH ? 0 : -most, most)))
        return ABUT_FAULT_JOINT_SPRING;
    if (((whole || role == ROLE_AIM) && !(drive->force >= 0)) ||
        (whole && !(fabsf(drive->speed) <= (angular ? MAX_SPIN : MAX_SPEED * unit))))
        return ABUT_FAULT_JOINT_MOTOR;
    return ABUT_FAULT_NONE;
}

static bool is_unit(const float values[4])
{
    return fabsf(squared_length(values, 4) - 1) <= UNIT_SQUARE_ERROR;
}

abut_fault_cause abut_check_joint(const environment *env, const joint_input *input)
{
    const uint32_t axes = env->dimension->axes;
    if (input->kind > ABUT_WHEEL || input->flags > ABUT_JOINT_COLLIDES)
        return ABUT_FAULT_JOINT_KIND;
    const joint_class own = abut_class_of_joint(axes, input);
    bool sound = own != JOINT_AIMED_BALL || is_unit(input->aim);
    for (size_t side = 0; side < 2; side++)
        sound &=
            all_within(input->anchor[side], 3, MAX_LENGTH * env->length_unit) && is_unit(input->frame[side]);
    // A joint with no free rows still reports its angles, which depend on the target.
    if (own == JOINT_POINT && !(fabsf(input->drive[DRIVE_TURN].target) <= 2 * HALF_TURN))
        return ABUT_FAULT_JOINT_SPRING;
    abut_fault_cause cause = sound ? ABUT_FAULT_NONE : ABUT_FAULT_JOINT_FRAME;
    const joint_form form = form_of(axes, own);
    for (uint32_t i = 0; !cause && i < form.rows - form.locked; i++) {
        const row_role role = role_of(axes, own, i);
        cause = check_drive(&input->drive[drive_of(role)], role, env->length_unit);
    }
    return cause;
}

static bool has_motor_below(uint32_t axes, const joint *own, bool stalled_too)
{
    const joint_form form = form_of(axes, own->joint_class);
    for (uint32_t i = 0; i < form.rows - form.locked; i++) {
        const row_role role = role_of(axes, own->joint_class, i);
        const joint_drive *drive = &own->input.drive[drive_of(role)];
        const float given = own->force[form.locked + DRIVE_IMPULSES * i + 1];
        if (role <= ROLE_STEER && drive->speed != 0 && drive->force > 0 &&
            (stalled_too || fabsf(given) < STALLED_MOTOR * drive->force))
            return true;
    }
    return false;
}

bool abut_has_motor(uint32_t axes, const joint *own) { return has_motor_below(axes, own, true); }
bool abut_is_running(uint32_t axes, const joint *own) { return has_motor_below(axes, own, false); }
