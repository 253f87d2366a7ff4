#include "terrain.h"

#include "angle.h"
#include "array.h"

#include <stdlib.h>

static double wave(double distance, double wavelength)
{
    double cosine, sine;
    angle_cos_sin(FULL_TURN * distance / wavelength, &cosine, &sine);
    return sine;
}

double terrain_height(const terrain *ground, double x, double z)
{
    return ground->wave_height * wave(z, ground->wavelength_z) * wave(x, ground->wavelength_x);
}

void terrain_add(scene *stage, const terrain *ground)
{
    const float length = ground->length, cell = ground->cell;
    uint32_t columns = (uint32_t)(ground->width / cell), rows = (uint32_t)(length / cell), side = columns + 1;
    float *points = array_make((size_t)side * (rows + 1), sizeof(float[3])), *point = points;
    uint32_t *triangles = array_make((size_t)columns * rows, sizeof(uint32_t[6])), *corner = triangles;
    for (uint32_t row = 0; row <= rows; row++) {
        float z = cell * (float)row - length / 2;
        double crest = ground->wave_height * wave(z, ground->wavelength_z);
        for (uint32_t column = 0; column <= columns; column++, point += 3) {
            point[0] = cell * (float)column - ground->width / 2;
            point[1] = (float)(crest * wave(point[0], ground->wavelength_x));
            point[2] = z;
            uint32_t first = row * side + column;
            const uint32_t corners[6] = {first,     first + side, first + 1,
                                         first + 1, first + side, first + side + 1};
            for (uint32_t i = 0; i < 6 && row < rows && column < columns; i++)
                *corner++ = corners[i];
        }
    }
    scene_add_body(stage, ABUT_STATIC, 0, 0, 0,
                   scene_mesh(points, side * (rows + 1), triangles, 2 * columns * rows));
    free(points);
    free(triangles);
}
