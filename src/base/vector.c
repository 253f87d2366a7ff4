#include "vector.h"
#include "tuning/limits.h"

bool abut_normalise(float *values, uint32_t count)
{
    const float square = squared_length(values, count);
    if (!(fabsf(square - 1) <= UNIT_SQUARE_ERROR))
        return false;
    const float scale = 1 / sqrtf(square);
    for (uint32_t i = 0; i < count; i++)
        values[i] *= scale;
    return true;
}

void abut_rotate(const dimension *dimension, const float *rotation, const float vector[3], float turned[3])
{
    if (dimension->axes == 2) {
        turned[0] = rotation[0] * vector[0] - rotation[1] * vector[1];
        turned[1] = rotation[1] * vector[0] + rotation[0] * vector[1];
        turned[2] = 0;
        return;
    }
    float once[3], twice[3];
    cross(rotation, vector, once);
    cross(rotation, once, twice);
    for (uint32_t i = 0; i < 3; i++)
        turned[i] = vector[i] + 2 * (rotation[3] * once[i] + twice[i]);
}

void abut_point_velocity(const dimension *dimension, const float *motion, const float anchor[3],
                         float velocity[3])
{
    float spin[3] = {0};
    memcpy(spin + 3 - dimension->turn_axes, motion + dimension->motion_floats / 2,
           dimension->turn_axes * sizeof *spin);
    cross(spin, anchor, velocity);
    for (uint32_t axis = 0; axis < at_most(dimension->axes, 3); axis++)
        velocity[axis] += motion[axis];
}
