// What the public calls that cook 3D shapes do. composites.h describes their arguments.
#ifndef ABUT_3D_COOK_H
#define ABUT_3D_COOK_H

#include "shapes/cooked_format.h"

abut_status abut3_write_mesh(const abut_mesh *given, scope scratch, cooked_bytes *out);
abut_status abut3_write_heights(const abut_heights *given, scope scratch, cooked_bytes *out);

#endif
