// 3D, as the core sees it.
#include "core/dimension.h"
#include "abut/abut3.h"
#include "record.h"
#include "shapes/measure.h"

#include <string.h>

extern const kernels abut3_kernels_scalar, abut3_kernels_simd4, abut3_kernels_avx2, abut3_kernels_avx512;

_Static_assert((int)RECORD3_FLOATS == (int)MAX_RECORD_FLOATS,
               "the core holds and clears records of this size");
_Static_assert((int)OUTCOME3_FLOATS <= (int)MAX_OUTCOME_FLOATS, "its buffers hold an outcome");
_Static_assert(sizeof(impulses) == offsetof(record3, zero) - offsetof(record3, impulse),
               "impulses are stored as they are viewed");

static void unpack_outcome(const float *floats, manifold_view *view)
{
    outcome3 outcome;
    memcpy(&outcome, floats, sizeof outcome);
    view->total.normal[0] = outcome.first_impulse;
    memcpy(view->total.normal + 1, outcome.other_impulses, sizeof outcome.other_impulses);
    memcpy(view->total.friction, outcome.friction, sizeof outcome.friction);
    memcpy(view->total.rolling, outcome.rolling, sizeof outcome.rolling);
    memcpy(view->friction_offset, outcome.friction_offset, sizeof outcome.friction_offset);
    view->total.twist = outcome.twist;
    view->friction_gap = outcome.friction_gap;
}

static void unpack(const float *floats, const float *outcome, manifold_view *view)
{
    record3 record;
    memcpy(&record, floats, sizeof record);
    for (; view->count < 4 && record.separation[view->count] < NO_POINT; view->count++) {
        const uint32_t point = view->count;
        view->separation[point] = record.separation[point];
        view->feature[point] = point ? record.others[point - 1].feature : record.first_feature;
        if (point)
            memcpy(view->offset[point], record.others[point - 1].offset, sizeof view->offset[point]);
    }
    if (view->count == 0)
        return;
    memcpy(view->normal, record.normal, sizeof record.normal);
    memcpy(view->base[0], record.base_a, sizeof record.base_a);
    memcpy(view->base[1], record.base_b, sizeof record.base_b);
    memcpy(&view->last, floats + AT3(impulse), sizeof view->last);
    if (outcome)
        unpack_outcome(outcome, view);
}

static void unpack_inertia(const float *mass_record, float *inverse_inertia)
{
    static const uint8_t from[9] = {4, 7, 8, 7, 5, 9, 8, 9, 6};
    for (uint32_t i = 0; i < 9; i++)
        inverse_inertia[i] = mass_record[from[i]];
}

abut_status abut3_create(const abut_options *options, abut_solver **solver)
{
    static const dimension space = {
        .axes = 3,
        .turn_axes = 3,
        .max_points = ABUT3_MAX_POINTS,
        .rotation_floats = 4,
        .inertia_floats = 6,
        .motion_floats = MOTION3_FLOATS,
        .mass_floats = MASS3_FLOATS,
        .record_floats = RECORD3_FLOATS,
        .outcome_floats = {OUTCOME_AT3(other_impulses), OUTCOME_AT3(rolling), OUTCOME3_FLOATS},
        .base_at = {AT3(base_a), AT3(base_b)},
        .separation_at = AT3(separation),
        .closing_at = AT3(closing),
        .slack_at = AT3(slack),
        .impulses_at = AT3(impulse),
        .impulse_floats = 12,
        .solves_impacts_apart = true,
        .kernels = BUILT_KERNELS(abut3_kernels),
        .unpack = unpack,
        .unpack_inertia = unpack_inertia,
        .shape_mass = abut3_shape_mass,
        .shape_bounds = abut3_shape_bounds,
    };
    return abut_create(&space, options, solver);
}
