// Clip and transform outside a tick, on the kernels that a tick uses.
#ifndef ABUT_COLLIDE_STANDALONE_H
#define ABUT_COLLIDE_STANDALONE_H

#include "kernels.h"

typedef struct standalone_view {
    const environment *env;
    const collide_kernels *kernels;
    const shape_table *shapes;
    unpack_fn *unpack;
} standalone_view;

// The public calls of the same names.
abut_status abut_clip_batch(const standalone_view *view, const abut_poses *poses, const abut_column *shape_a,
                            const abut_column *shape_b, float margin, const abut_manifold_outputs *out,
                            uint32_t count);
abut_status abut_transform_batch(const standalone_view *view, const abut_poses *poses,
                                 const abut_local_manifolds *manifolds, const abut_manifold_outputs *out,
                                 uint32_t count);

#endif
