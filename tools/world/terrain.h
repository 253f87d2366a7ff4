// The wavy ground of the built-in scenes.
#ifndef ABUT_TOOLS_TERRAIN_H
#define ABUT_TOOLS_TERRAIN_H

#include "scene.h"

// In metres. It is centred on the origin, and its height is the product of a wave along x and one along z.
typedef struct terrain {
    float width, length; // along x and z
    float cell;
    float wave_height, wavelength_x, wavelength_z;
} terrain;

// As a static mesh.
void terrain_add(scene *stage, const terrain *ground);

// Of the smooth surface that the mesh's vertices lie on.
double terrain_height(const terrain *ground, double x, double z);

#endif
