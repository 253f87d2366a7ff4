// Takes the push back out of the velocities of bodies that overlap deeply; see solve/overlap.h.
#include "bundle.h"
#include "kernels.h"

void KERNEL(abut2_undo_push)(const bundle_run *run)
{
    for (size_t index = 0; index < run->count; index++) {
        rows2 rows = find_rows2(run, index, 2, true);
        wide change[2];
        if (!take_push_back(&rows.rare->bounce.overlap, rows.bundle.impulse, 2, change))
            continue;
        gather_velocities2(&rows);
        apply_normals2(&rows, change, 2, true);
        scatter_velocities2(&rows);
    }
}
