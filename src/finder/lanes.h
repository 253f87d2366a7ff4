// What the finder's kernels share. They take the number of axes as a constant, and touch no z in 2D.
#ifndef ABUT_FINDER_LANES_H
#define ABUT_FINDER_LANES_H

#include "base/lanes.h"
#include "kernels.h"

#define FLOATS_OF(type) (sizeof(type) / sizeof(float))
#define FLOATS_IN(array) ((const float *)(array).items)
#define FOR_EACH_AXIS(axis, axes) \
    UNROLL                        \
    for (size_t(axis) = 0; (axis) < (axes); (axis)++)

// A vector, and the number that shares its quad.
typedef struct wide_row {
    wide at[3], w;
} wide_row;

INLINE wide_row row_of(wide_quad quad) { return (wide_row){{quad.x, quad.y, quad.z}, quad.w}; }
INLINE wide_quad quad_of(const wide_row *row)
{
    return (wide_quad){row->at[0], row->at[1], row->at[2], row->w};
}
INLINE wide_row zero_row(void) { return (wide_row){{wide_zero(), wide_zero(), wide_zero()}, wide_zero()}; }

INLINE wide dot_rows(const wide_row *a, const wide_row *b, size_t axes)
{
    const wide in_plane = wide_add_mul(wide_mul(a->at[0], b->at[0]), a->at[1], b->at[1]);
    return axes == 2 ? in_plane : wide_add_mul(in_plane, a->at[2], b->at[2]);
}

INLINE wide row_length(const wide_row *a, size_t axes) { return wide_sqrt(dot_rows(a, a, axes)); }

bound_kernel KERNEL(abut_bound_proxies);
stray_kernel KERNEL(abut_find_strays);

#endif
