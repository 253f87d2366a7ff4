// Checking a convex shape of a recording.
#ifndef ABUT_2D_CHECK_STORED_H
#define ABUT_2D_CHECK_STORED_H

#include "shapes/check_stored.h"

stored_shape_check abut2_is_sound_shape;

#endif
