// 2D, as the core sees it.
#include "core/dimension.h"
#include "abut/abut2.h"
#include "core/vector.h"
#include "record.h"
#include "shapes/measure.h"

#include <string.h>

extern const kernels abut2_kernels_scalar, abut2_kernels_simd4, abut2_kernels_avx2, abut2_kernels_avx512;

static impulses unpack_impulses(const float normal[2], const float values[4])
{
    return (impulses){.normal = {values[0], values[1]},
                      .friction = {0 - normal[1] * values[2], normal[0] * values[2] + 0},
                      .rolling = {0, 0, values[3]}};
}

static void unpack(const float *floats, const float *outcome, manifold_view *view)
{
    record2 record;
    memcpy(&record, floats, sizeof record);
    for (; view->count < 2 && record.separation[view->count] < NO_POINT; view->count++) {
        view->separation[view->count] = record.separation[view->count];
        view->feature[view->count] = record.feature[view->count];
    }
    if (view->count == 0)
        return;
    memcpy(view->normal, record.normal, sizeof record.normal);
    memcpy(view->base[0], record.base_a, sizeof record.base_a);
    memcpy(view->base[1], record.base_b, sizeof record.base_b);
    memcpy(view->offset[1], record.span, sizeof record.span);
    view->last = unpack_impulses(record.normal, floats + AT2(impulse));
    if (outcome)
        view->total = unpack_impulses(record.normal, (const float[]){outcome[OUTCOME_AT2(first_impulse)],
                                                                     outcome[OUTCOME_AT2(second_impulse)],
                                                                     outcome[OUTCOME_AT2(friction)],
                                                                     outcome[OUTCOME_AT2(rolling)]});

    const bool second = record.separation[1] < record.separation[0];
    memcpy(view->friction_offset, view->offset[second], sizeof view->friction_offset);
    view->friction_gap = greater(record.separation[second], 0) / 2;
}

static void unpack_inertia(const float *mass_record, float *inverse_inertia)
{
    *inverse_inertia = mass_record[2];
}

_Static_assert((int)RECORD2_FLOATS == (int)LEAST_RECORD_FLOATS, "the core clears records of this size");

abut_status abut2_create(const abut_options *options, abut_solver **solver)
{
    static const dimension plane = {
        .axes = 2,
        .turn_axes = 1,
        .max_points = ABUT2_MAX_POINTS,
        .rotation_floats = 2,
        .inertia_floats = 1,
        .motion_floats = MOTION2_FLOATS,
        .mass_floats = MASS2_FLOATS,
        .record_floats = RECORD2_FLOATS,
        .outcome_floats = {OUTCOME_AT2(second_impulse), OUTCOME_AT2(rolling), OUTCOME2_FLOATS},
        .base_at = {AT2(base_a), AT2(base_b)},
        .separation_at = AT2(separation),
        .closing_at = AT2(closing),
        .slack_at = AT2(slack),
        .impulses_at = AT2(impulse),
        .impulse_floats = 4,
        .solves_impacts_apart = false,
        .kernels = BUILT_KERNELS(abut2_kernels),
        .unpack = unpack,
        .unpack_inertia = unpack_inertia,
        .shape_mass = abut2_shape_mass,
        .shape_bounds = abut2_shape_bounds,
    };
    return abut_create(&plane, options, solver);
}
