// Once the bodies have moved: takes the push back out of the velocities of those that overlap deeply (see
// solve/overlap.h), and moves a turning surface on (see solve/turning.h).
#include "bundle.h"
#include "kernels.h"

INLINE void undo_push(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                      bundle_kind kind)
{
    (void)params;
    rows2 rows = find_rows2(run, index, points, kind);
    wide change[2];
    if (kind == KIND_RARE)
        rows.rare->surface_speed = wide_add(rows.rare->surface_speed, rows.rare->surface_step);
    if (kind == KIND_PLAIN || !take_push_back(rows.bounce, rows.bundle.impulse, points, change))
        return;
    gather_velocities2(&rows);
    apply_normals2(&rows, change, points, kind == KIND_RARE);
    scatter_velocities2(&rows);
}

void KERNEL(abut2_undo_push)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 2, undo_push); }
