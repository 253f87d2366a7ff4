// 2D, as the core sees it.
#ifndef ABUT_2D_DIMENSION_H
#define ABUT_2D_DIMENSION_H

#include "backend/tables.h"

extern const dimension_tables abut2_tables;

#endif
