// Gathering pairs into a bundle for the collide kernels.
#include "collide.h"

static uint32_t put_rows(pair_lanes *lanes, uint32_t slot, const uint32_t row[2], uint32_t swapped)
{
    const uint32_t lane = lanes->count++;
    lanes->swapped = (lane ? lanes->swapped : 0) | swapped << lane;
    lanes->slot[lane] = slot;
    lanes->row[0][lane] = row[swapped];
    lanes->row[1][lane] = row[1 - swapped];
    return lane;
}

void abut_put_shapes(pair_lanes *lanes, uint32_t slot, const uint32_t row[2], const shape *a, const shape *b)
{
    const bool swapped = a->kind < b->kind;
    const uint32_t lane = put_rows(lanes, slot, row, swapped);
    lanes->shape[0][lane] = swapped ? b : a;
    lanes->shape[1][lane] = swapped ? a : b;
    lanes->given[lane] = NULL;
}

void abut_put_given(pair_lanes *lanes, uint32_t slot, const uint32_t row[2], const given_manifold *given)
{
    const uint32_t lane = put_rows(lanes, slot, row, given->swapped);
    lanes->shape[0][lane] = lanes->shape[1][lane] = NULL;
    lanes->given[lane] = given;
}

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
