// Mass properties and swept bounds, for the public calls of the same names.
#ifndef ABUT_SHAPES_MEASURE_H
#define ABUT_SHAPES_MEASURE_H

#include "base/params.h"
#include "composite.h"
#include "table.h"

shape_mass abut_compound_mass(const shape_table *table, const compound_child *children, uint32_t count);
abut_status abut_measure_mass(const shape_table *table, const abut_shape *shapes, uint32_t count,
                              float density, abut_mass *mass);
// `sweeps` has been taken.
abut_status abut_measure_bounds(const shape_table *table, const tick_params *params,
                                const abut_sweeps *sweeps, uint32_t count);

#endif
