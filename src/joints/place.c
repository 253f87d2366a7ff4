#include "place.h"
#include "base/vector.h"
#include "columns/descriptor.h"
#include "columns/rotation.h"
#include "tuning/limits.h"

typedef struct placed {
    float anchor[2][3], frame[2][4];
} placed;

// b, then the inverse of a.
static void turn_back(uint32_t axes, const float a[4], const float b[4], float product[4])
{
    if (axes == 2) {
        product[0] = a[0] * b[0] + a[1] * b[1];
        product[1] = a[0] * b[1] - a[1] * b[0];
        return;
    }
    cross(b, a, product);
    for (size_t i = 0; i < 3; i++)
        product[i] += a[3] * b[i] - b[3] * a[i];
    product[3] = dot(a, b) + a[3] * b[3];
}

// The rotation that takes x and z to these. It is found from the largest of the quaternion's components, as
// Shepperd (1978) does.
static void make_frame(const float x[3], const float z[3], float frame[4])
{
    float y[3];
    cross(z, x, y);
    const float products[4][4] = {{1 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2], y[2] - z[1]},
                                  {y[0] + x[1], 1 - x[0] + y[1] - z[2], z[1] + y[2], z[0] - x[2]},
                                  {z[0] + x[2], z[1] + y[2], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                                  {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
    size_t largest = 3;
    for (size_t i = 0; i < 3; i++)
        largest = products[i][i] > products[largest][largest] ? i : largest;
    const float length = sqrtf(squared_length(products[largest], 4));
    for (size_t i = 0; i < 4; i++)
        frame[i] = products[largest][i] / length;
}

// False if the axis or the axle is bad.
static bool read_world_frame(uint32_t axes, const abut_joint_placements *from, uint32_t index, float frame[4])
{
    float axis[3] = {1}, axle[3] = {0};
    if (from->axis.data)
        abut_read_floats(&from->axis, packed(index, 1, axes), 0, axis);
    if (!abut_normalise(axis, 3))
        return false;
    if (axes == 2) {
        memcpy(frame, axis, sizeof axis);
        return true;
    }
    if (from->axle.data)
        abut_read_floats(&from->axle, packed(index, 1, 3), 0, axle);
    else
        axle[fabsf(axis[2]) < 0.7f ? 2 : 1] = 1;
    const float along = dot(axis, axle);
    for (size_t i = 0; i < 3; i++)
        axle[i] -= along * axis[i];
    for (size_t i = 0; !from->axle.data && i < 3; i++)
        axle[i] /= sqrtf(1 - along * along);
    if (!abut_normalise(axle, 3))
        return false;
    make_frame(axis, axle, frame);
    return true;
}

static abut_status place_joint(const environment *env, const abut_poses *poses,
                               const abut_joint_placements *from, uint32_t index, placed *made)
{
    const dimension *dimension = env->dimension;
    const uint32_t axes = dimension->axes;
    float frame[4] = {0};
    if (!read_world_frame(axes, from, index, frame))
        return abut_fail(
            env, ABUT_BAD_ARGUMENT,
            "abut_place_joints, joint %u: its axis and axle must have length 1, and be at right angles",
            index);
    for (size_t side = 0; side < 2; side++) {
        double position[3] = {0}, anchor[3] = {0};
        float rotation[4] = {0}, inverse[4] = {0}, none[4] = {0}, arm[3];
        none[axes == 2 ? 0 : 3] = 1;
        abut_read_doubles(side ? &poses->position_b : &poses->position_a, packed(index, 1, axes), position);
        abut_read_rotations(dimension, side ? &poses->rotation_b : &poses->rotation_a, packed(index, 1, 4),
                            rotation);
        abut_read_doubles(side && from->other_anchor.data ? &from->other_anchor : &from->anchor,
                          packed(index, 1, axes), anchor);
        for (size_t i = 0; i < 3; i++)
            anchor[i] -= position[i];
        if (!abut_normalise(rotation, 4) || !position_within(anchor, 3, MAX_LENGTH * env->length_unit))
            return abut_fail(
                env, ABUT_BAD_ARGUMENT,
                "abut_place_joints, joint %u: the rotation of body %c is not of length 1, or the anchor is "
                "not within 1e6 m of it",
                index, "AB"[side]);
        for (size_t i = 0; i < 3; i++)
            arm[i] = (float)anchor[i];
        turn_back(axes, rotation, none, inverse);
        abut_rotate(dimension, inverse, arm, made->anchor[side]);
        turn_back(axes, rotation, frame, made->frame[side]);
    }
    return ABUT_OK;
}

abut_status abut_find_joint_frames(const environment *env, const abut_poses *given_poses,
                                   const abut_joint_placements *given, uint32_t count)
{
    static const column_rule rules[] = {
        RULE(abut_joint_placements, anchor, COLUMN_VECTOR, REQUIRED_INPUT),
        RULE(abut_joint_placements, other_anchor, COLUMN_VECTOR, OPTIONAL_INPUT),
        RULE(abut_joint_placements, axis, COLUMN_VECTOR, OPTIONAL_INPUT),
        RULE(abut_joint_placements, axle, COLUMN_VECTOR, OPTIONAL_INPUT),
        RULE(abut_joint_placements, anchor_a, COLUMN_VECTOR, OUTPUT),
        RULE(abut_joint_placements, anchor_b, COLUMN_VECTOR, OUTPUT),
        RULE(abut_joint_placements, frame_a, COLUMN_ROTATION, OUTPUT),
        RULE(abut_joint_placements, frame_b, COLUMN_ROTATION, OUTPUT),
        {0}};
    static const descriptor_type type = {"abut_joint_placements", sizeof(abut_joint_placements), rules, 0};
    abut_poses poses;
    abut_joint_placements placements;
    TRY(abut_take_poses(env, given_poses, count, &poses));
    TRY(abut_take_descriptor(env, &type, given, &placements, count));
    if (count > ABUT_MAX_JOINTS)
        return abut_fail(env, ABUT_OVER_LIMIT, "abut_place_joints takes at most %d joints, not %u",
                         ABUT_MAX_JOINTS, count);
    placed made = {0};
    for (uint32_t i = 0; i < count; i++)
        TRY(place_joint(env, &poses, &placements, i, &made));
    for (uint32_t i = 0; i < count; i++) {
        TRY(place_joint(env, &poses, &placements, i, &made));
        for (size_t side = 0; side < 2; side++) {
            if (env->dimension->axes == 2)
                made.frame[side][2] = NAN;
            abut_write_floats(side ? &placements.anchor_b : &placements.anchor_a,
                              packed(i, 1, env->dimension->axes), made.anchor[side]);
            abut_write_rotations(env->dimension, side ? &placements.frame_b : &placements.frame_a,
                                 packed(i, 1, 4), made.frame[side]);
        }
    }
    return ABUT_OK;
}
