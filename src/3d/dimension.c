#include "dimension.h"
#include "abut/abut3.h"
#include "contacts/manifold_view.h"
#include "record.h"
#include "save.h"
#include "shapes/measure.h"
#include "shapes/place.h"

extern const kernel_tables abut3_kernels_scalar, abut3_kernels_simd4, abut3_kernels_avx2,
    abut3_kernels_avx512;

_Static_assert((int)RECORD3_FLOATS == (int)MAX_RECORD_FLOATS,
               "the core holds and clears records of this size");
_Static_assert((int)TOTALS3_FLOATS <= (int)MAX_TOTAL_FLOATS, "its buffers hold a contact's totals");
_Static_assert(sizeof(contact_impulses) == offsetof(record3, zero) - offsetof(record3, impulse),
               "impulses are stored as they are viewed");

static void unpack_totals(const float *floats, manifold_view *view)
{
    totals3 totals;
    memcpy(&totals, floats, sizeof totals);
    view->total.normal[0] = totals.first_impulse;
    memcpy(view->total.normal + 1, totals.other_impulses, sizeof totals.other_impulses);
    memcpy(view->total.friction, totals.friction, sizeof totals.friction);
    memcpy(view->total.rolling, totals.rolling, sizeof totals.rolling);
    memcpy(view->friction_offset, totals.friction_offset, sizeof totals.friction_offset);
    view->total.twist = totals.twist;
    view->friction_gap = totals.friction_gap;
}

static void unpack(const float *floats, const float *totals, manifold_view *view)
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
    if (totals)
        unpack_totals(totals, view);
}

const dimension_tables abut3_tables = {
    .sizes =
        {
            .axes = 3,
            .turn_axes = 3,
            .max_points = ABUT3_MAX_POINTS,
            .rotation_floats = 4,
            .inertia_floats = 6,
            .motion_floats = MOTION3_FLOATS,
            .mass_floats = MASS3_FLOATS,
            .inverse_inertia_at = {4, 7, 8, 7, 5, 9, 8, 9, 6},
            .record_floats = RECORD3_FLOATS,
            .total_floats = {TOTAL_AT3(other_impulses), TOTAL_AT3(rolling), [CLASS_RARE] = TOTALS3_FLOATS},
            .base_at = {AT3(base_a), AT3(base_b)},
            .separation_at = AT3(separation),
            .closing_at = AT3(closing),
            .slack_at = AT3(slack),
            .extent_at = {AT3(extent_a), AT3(extent_b)},
            .offset_at = {0, AT3(others[0].offset), AT3(others[1].offset), AT3(others[2].offset)},
            .impulses_at = AT3(impulse),
            .impulse_floats = 12,
            .has_block_solver = true,
        },
    .shapes = {abut3_shape_mass, abut3_shape_bounds, abut3_find_face, abut3_box_shape, abut3_place_shape,
               abut3_place_cooked_leaf, sizeof(triangle3), abut3_roll_point},
    .unpack = unpack,
    .codec = {abut3_save_manifold, abut3_load_manifold, abut3_save_gap, abut3_load_gap},
    .kernels = BUILT_KERNELS(abut3_kernels),
};
