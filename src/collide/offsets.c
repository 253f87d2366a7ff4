// The offsets between the two bodies of each pair in a bundle, to more than a float's precision.
#include "kernels.h"

// With constant axes the first loop's inner one unrolls, and the second becomes vector code.
INLINE void find_offsets(pair_lanes *lanes, size_t width, const double *position, size_t axes)
{
    double between[3 * MAX_LANES];
    for (size_t lane = 0; lane < width; lane++) {
        const double *from = position + lanes->row[0][lane] * axes,
                     *to = position + lanes->row[1][lane] * axes;
        UNROLL
        for (size_t axis = 0; axis < axes; axis++)
            between[axis * width + lane] = to[axis] - from[axis];
    }
    for (size_t i = 0; i < axes * width; i++) {
        // cppcheck-suppress uninitvar ; the first loop has filled these
        lanes->high[i] = (float)between[i];
        lanes->low[i] = (float)(between[i] - lanes->high[i]);
    }
}

void abut_narrow(const double *from, float *to, size_t count)
{
    // One that is out of range becomes infinite, and its body has a fault.
    for (size_t i = 0; i < count; i++)
        to[i] = (float)from[i];
}

void abut_find_offsets(pair_lanes *lanes, uint32_t width, const double *position, uint32_t axes)
{
    if (axes == 2)
        find_offsets(lanes, width, position, 2);
    else
        find_offsets(lanes, width, position, 3);
}
