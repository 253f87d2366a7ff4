// 3D, as the core sees it.
#ifndef ABUT_3D_DIMENSION_H
#define ABUT_3D_DIMENSION_H

#include "backend/tables.h"

extern const dimension_tables abut3_tables;

#endif
