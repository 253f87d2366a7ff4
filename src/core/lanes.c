// Gathering pairs into a bundle for the collide kernels.
#include "collide.h"

void abut_close_lanes(pair_lanes *lanes, uint32_t width, const double *position, uint32_t axes)
{
    for (uint32_t lane = lanes->count; lane < width; lane++) {
        lanes->swapped |= (lanes->swapped & 1) << lane;
        lanes->slot[lane] = lanes->slot[0];
        lanes->given[lane] = lanes->given[0];
        for (uint32_t side = 0; side < 2; side++) {
            lanes->row[side][lane] = lanes->row[side][0];
            lanes->shape[side][lane] = lanes->shape[side][0];
        }
    }
    for (uint32_t axis = 0; axis < axes; axis++)
        for (uint32_t lane = 0; lane < width; lane++) {
            const double between = position[(size_t)lanes->row[1][lane] * axes + axis] -
                                   position[(size_t)lanes->row[0][lane] * axes + axis];
            const float high = (float)between;
            lanes->high[axis][lane] = high;
            lanes->low[axis][lane] = (float)(between - high);
        }
}
