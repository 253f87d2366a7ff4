#include "dimension.h"
#include "abut/abut2.h"
#include "contacts/manifold_view.h"
#include "record.h"
#include "save.h"
#include "shapes/measure.h"
#include "shapes/place.h"

extern const kernel_tables abut2_kernels_scalar, abut2_kernels_simd4, abut2_kernels_avx2,
    abut2_kernels_avx512;

static contact_impulses unpack_impulses(const float normal[2], const float values[4])
{
    return (contact_impulses){.normal = {values[0], values[1]},
                              .friction = {0 - normal[1] * values[2], normal[0] * values[2] + 0},
                              .rolling = {0, 0, values[3]}};
}

static void unpack(const float *floats, const float *totals, manifold_view *view)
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
    if (totals)
        view->total = unpack_impulses(record.normal, (const float[]){totals[TOTAL_AT2(first_impulse)],
                                                                     totals[TOTAL_AT2(second_impulse)],
                                                                     totals[TOTAL_AT2(friction)],
                                                                     totals[TOTAL_AT2(rolling)]});

    const bool second = record.separation[1] < record.separation[0];
    memcpy(view->friction_offset, view->offset[second], sizeof view->friction_offset);
    view->friction_gap = greater(record.separation[second], 0) / 2;
}

_Static_assert((int)RECORD2_FLOATS == (int)LEAST_RECORD_FLOATS, "the core clears records of this size");

const dimension_tables abut2_tables = {
    .sizes =
        {
            .axes = 2,
            .turn_axes = 1,
            .max_points = ABUT2_MAX_POINTS,
            .rotation_floats = 2,
            .inertia_floats = 1,
            .motion_floats = MOTION2_FLOATS,
            .mass_floats = MASS2_FLOATS,
            .inverse_inertia_at = {2},
            .record_floats = RECORD2_FLOATS,
            .total_floats = {TOTAL_AT2(second_impulse), TOTAL_AT2(rolling), [CLASS_RARE] = TOTALS2_FLOATS},
            .base_at = {AT2(base_a), AT2(base_b)},
            .separation_at = AT2(separation),
            .closing_at = AT2(closing),
            .slack_at = AT2(slack),
            .extent_at = {AT2(extent_a), AT2(extent_b)},
            .offset_at = {0, AT2(span)},
            .impulses_at = AT2(impulse),
            .impulse_floats = 4,
            .has_block_solver = false,
        },
    .shapes = {abut2_shape_mass, abut2_shape_bounds, abut2_find_face, abut2_box_shape, abut2_place_shape,
               abut2_place_cooked_leaf, CHAIN2_BYTES, NULL},
    .unpack = unpack,
    .codec = {.save = abut2_save_manifold, .load = abut2_load_manifold},
    .kernels = BUILT_KERNELS(abut2_kernels),
};
