#include "check.h"

#include "core/column.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/ranges.h"

#include <inttypes.h>

#define LEAST_WIDTH_METRES 1e-4
// Lets a limit pass after it has been rounded to a float.
#define ROUNDING_ALLOWANCE 1e-6

static double greatest_length(const abut_solver *solver)
{
    return MAX_LENGTH * (1 + ROUNDING_ALLOWANCE) * abut_length_unit(solver);
}

static bool is_in_range(const abut_solver *solver, vector3 point)
{
    const double limit = greatest_length(solver);
    return fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit;
}

abut_status abut3_check_maker(const abut_solver *solver, const char *kind, const abut_shape *handle)
{
    TRY(abut_check_dimension(solver, 3));
    if (!handle)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "%s: the pointer for the shape is null", kind);
    return ABUT_OK;
}

abut_status abut3_check_point(const abut_solver *solver, const char *name, const float point[3])
{
    if (!point)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "%s is null", name);
    const vector3 at = load3(point);
    if (!is_in_range(solver, at))
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "%s is (%g, %g, %g): it must be finite and within %g",
                         name, at.x, at.y, at.z, greatest_length(solver));
    return ABUT_OK;
}

abut_status abut3_check_half_width(const abut_solver *solver, const char *name, float half_width)
{
    const double least = LEAST_WIDTH_METRES / 2 * abut_length_unit(solver);
    if (!(half_width >= least * (1 - ROUNDING_ALLOWANCE) && half_width <= greatest_length(solver)))
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "%s is %g: it must be from %g to %g", name, half_width,
                         least, greatest_length(solver));
    return ABUT_OK;
}

abut_status abut3_read_points(const abut_solver *solver, const char *name, const abut_column *column,
                              uint32_t count, vector3 *points)
{
    for (uint32_t i = 0; i < count; i++) {
        float point[3];
        abut_read_floats(column, packed(i, 1, 3), 0, point);
        // Adding 0 makes the two zeros one.
        const vector3 at = points[i] = add3(load3(point), (vector3){0, 0, 0});
        if (!is_in_range(solver, at))
            return abut_fail(solver, ABUT_BAD_ARGUMENT,
                             "%s %" PRIu32 " is (%g, %g, %g): it must be finite and within %g", name, i, at.x,
                             at.y, at.z, greatest_length(solver));
    }
    return ABUT_OK;
}

void *abut3_allocate_items(abut_solver *solver, uint64_t count, size_t item_bytes)
{
    if (count > SIZE_MAX / 2 / item_bytes) {
        abut_fail(solver, ABUT_OUT_OF_MEMORY, "out of memory: the shape does not fit the address space");
        return NULL;
    }
    return abut_allocate(solver, (size_t)count * item_bytes);
}
