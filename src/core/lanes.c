// Gathering pairs into a bundle for the collide kernels.
#include "collide.h"
#include "compiler.h"

// With constant axes the first loop's inner one unrolls, and the others become vector code.
INLINE void find_offsets(pair_lanes *lanes, size_t width, const double *position, size_t axes)
{
    double between[3][MAX_LANES];
    for (size_t lane = 0; lane < width; lane++) {
        const double *from = position + lanes->row[0][lane] * axes,
                     *to = position + lanes->row[1][lane] * axes;
        for (size_t axis = 0; axis < axes; axis++)
            between[axis][lane] = to[axis] - from[axis];
    }
    for (size_t axis = 0; axis < axes; axis++)
        for (size_t lane = 0; lane < width; lane++)
            lanes->high[axis][lane] = (float)between[axis][lane];
    for (size_t axis = 0; axis < axes; axis++)
        for (size_t lane = 0; lane < width; lane++)
            lanes->low[axis][lane] = (float)(between[axis][lane] - lanes->high[axis][lane]);
}

void abut_close_lanes(pair_lanes *lanes, uint32_t width, const double *position, uint32_t axes)
{
    for (uint32_t lane = lanes->count; lane < width; lane++) {
        lanes->swapped |= (lanes->swapped & 1) << lane;
        lanes->slot[lane] = lanes->slot[0];
        lanes->given[lane] = lanes->given[0];
        for (uint32_t side = 0; side < 2; side++) {
            lanes->row[side][lane] = lanes->row[side][0];
            lanes->shape[side][lane] = lanes->given[0] ? NULL : lanes->shape[side][0];
        }
    }
    if (axes == 2)
        find_offsets(lanes, width, position, 2);
    else
        find_offsets(lanes, width, position, 3);
}
