// Once the bodies have moved: takes the push back out of the velocities of those that overlap deeply (see
// solve/overlap.h), and moves a turning surface on (see solve/turning.h).
#include "bundle.h"
#include "kernels.h"

void KERNEL(abut3_undo_push)(const bundle_run *run)
{
    for (size_t index = 0; index < run->count; index++) {
        rows3 rows = find_rows3(run, index, 4, true);
        wide change[4];
        rows.rare->surface_speed = wide_add2(rows.rare->surface_speed, rows.rare->surface_step);
        if (!take_push_back(&rows.rare->bounce, rows.bundle.impulse, 4, change))
            continue;
        gather_velocities3(&rows);
        apply_wrench3(&rows, wrench_of(&rows.bundle, change, 4), wide_zero2(), wide_zero(), 4, true);
        scatter_velocities3(&rows);
    }
}
