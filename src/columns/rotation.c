// The trigonometry is written out, since libm's differs by platform.
#include "rotation.h"
#include "base/vector.h"
#include "tuning/limits.h"

#define HALF_PI 1.5707963267948966

enum {
    BLOCK = 64
};

static void cosine_and_sine(float angle, float *rotation)
{
    if (!(fabsf(angle) <= MAX_ANGLE)) {
        rotation[0] = rotation[1] = NAN;
        return;
    }
    const int32_t quarters = (int32_t)(angle / HALF_PI + (angle < 0 ? -0.5 : 0.5));
    const double x = angle - quarters * HALF_PI, s = x * x;
    const double sine =
        x * (1 + s * (-1.0 / 6 +
                      s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880 + s * (-1.0 / 39916800))))));
    const double cosine =
        1 + s * (-0.5 + s * (1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320 + s * (-1.0 / 3628800)))));
    const double around[5] = {sine, cosine, -sine, -cosine, sine};
    rotation[0] = (float)around[((uint32_t)quarters & 3) + 1];
    rotation[1] = (float)around[(uint32_t)quarters & 3];
}

static float angle_of(const float *rotation)
{
    const double x = fabsf(rotation[0]), y = fabsf(rotation[1]);
    if (!(x + y > 0))
        return (float)(x + y);
    // Halving the angle twice brings its tangent below 0.2, where the series is short.
    double tangent = x > y ? y / x : x / y;
    for (uint32_t i = 0; i < 2; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    const double s = tangent * tangent;
    double angle =
        4 * tangent * (1 + s * (-1.0 / 3 + s * (1.0 / 5 + s * (-1.0 / 7 + s * (1.0 / 9 + s * (-1.0 / 11))))));
    if (x <= y)
        angle = HALF_PI - angle;
    if (rotation[0] < 0)
        angle = 2 * HALF_PI - angle;
    return (float)(rotation[1] < 0 ? -angle : angle);
}

void abut_read_rotations(const dimension *dimension, const abut_column *column, span span, float *to)
{
    const bool from_angle = column->data && column->format & ABUT_ANGLE;
    span.components = from_angle ? 1 : dimension->rotation_floats;
    abut_read_floats(column, span, 0, to);
    if (column->data && !(column->format & (ABUT_ANGLE | ABUT_WXYZ)))
        return;
    for (size_t i = 0; i < span.count; i++) {
        float *rotation = to + i * span.stride;
        if (!column->data) {
            rotation[dimension->axes == 2 ? 0 : 3] = 1;
        } else if (from_angle) {
            cosine_and_sine(rotation[0], rotation);
        } else {
            const float w = rotation[0];
            memmove(rotation, rotation + 1, sizeof(float[3]));
            rotation[3] = w;
        }
    }
}

void abut_write_rotations(const dimension *dimension, const abut_output *output, span span, const float *from)
{
    span.components = dimension->rotation_floats;
    if (!output->data || !(output->format & (ABUT_ANGLE | ABUT_WXYZ))) {
        abut_write_floats(output, span, from);
        return;
    }
    const bool to_angle = output->format & ABUT_ANGLE;
    for (uint32_t done = 0; done < span.count; done += BLOCK) {
        const uint32_t count = at_most(span.count - done, BLOCK);
        float block[BLOCK][4];
        for (uint32_t i = 0; i < count; i++) {
            const float *rotation = from + (size_t)(done + i) * span.stride;
            if (to_angle) {
                block[i][0] = isnan(rotation[2]) ? angle_of(rotation) : rotation[2];
            } else {
                block[i][0] = rotation[3];
                memcpy(&block[i][1], rotation, sizeof(float[3]));
            }
        }
        abut_write_floats(output, (struct span){span.first + done, count, to_angle ? 1 : 4, 4}, block[0]);
    }
}
