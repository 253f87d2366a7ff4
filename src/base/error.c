#include "error.h"
#include "abut/reports.h"

#include <stdarg.h>
#include <stdio.h>

abut_status abut_fail(const environment *env, abut_status status, const char *format, ...)
{
    // If another thread is writing its own message, that one stands.
    if (!env || atomic_exchange(&env->message->busy, true))
        return status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(env->message->text, sizeof env->message->text, format, arguments);
    va_end(arguments);
    atomic_store(&env->message->busy, false);
    return status;
}

const char *abut_fault_text(uint32_t cause)
{
    static const char *const texts[] = {
        [ABUT_FAULT_NONE] = "nothing is wrong",
        [ABUT_FAULT_DUPLICATE_ID] = "another body has the same id",
        [ABUT_FAULT_TYPE] = "its type or locks are unknown",
        [ABUT_FAULT_POSITION] = "its position is not finite, or beyond 1e12 m",
        [ABUT_FAULT_ROTATION] = "its rotation is not finite, or not of length 1",
        [ABUT_FAULT_VELOCITY] = "its velocity is not finite, or beyond 1e6 m/s",
        [ABUT_FAULT_SPIN] = "its spin is not finite, or beyond 1e5 rad/s",
        [ABUT_FAULT_MASS] = "its mass is not between 1e-12 and 1e18",
        [ABUT_FAULT_INERTIA] =
            "its inertia is not finite, not positive definite, or out of proportion to its mass",
        [ABUT_FAULT_CENTRE] = "its centre of mass is not finite, or beyond 1e6 m",
        [ABUT_FAULT_FORCE] = "its force is not finite, or gives over 1e9 m/s^2",
        [ABUT_FAULT_TORQUE] = "its torque is not finite, or gives over 1e9 rad/s^2",
        [ABUT_FAULT_GRAVITY_SCALE] = "its gravity scale is not between -1000 and 1000",
        [ABUT_FAULT_DAMPING] = "its damping is not between 0 and 1e6",
        [ABUT_FAULT_MATERIAL] =
            "its friction, restitution, rolling resistance or belt is not finite, or out of range",
        [ABUT_FAULT_NORMAL] = "its normal is not finite, or not of length 1",
        [ABUT_FAULT_POINT] = "a point, separation or radius is not finite, or out of range",
        [ABUT_FAULT_JOINT_ID] = "another joint has the same id",
        [ABUT_FAULT_JOINT_BODY] = "one of its bodies is set aside",
        [ABUT_FAULT_JOINT_KIND] = "its kind or flags are unknown",
        [ABUT_FAULT_JOINT_FRAME] =
            "an anchor is not finite or is beyond 1e6 m, or a frame or its aim is not of length 1",
        [ABUT_FAULT_JOINT_LIMIT] = "its limits are out of range or of order, or an angle has only one",
        [ABUT_FAULT_JOINT_SPRING] = "a spring's frequency, damping ratio or target is out of range",
        [ABUT_FAULT_JOINT_MOTOR] = "a motor's speed or force is out of range"};
    return texts[cause];
}

abut_status abut_check_range(const environment *env, const char *things, uint32_t first, uint32_t count,
                             uint32_t have)
{
    if ((uint64_t)first + count > have)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "%u %s from %u on are out of range: the tick has %u", count,
                         things, first, have);
    return ABUT_OK;
}
