// Takes the push back out of the velocities of bodies that overlap deeply; see wide_ease.
#include "bundle.h"
#include "kernels.h"

void KERNEL(abut2_ease)(const bundle_run *run)
{
    for (size_t index = 0; index < run->count; index++) {
        rows2 rows = find_rows2(run, index, 2, true);
        wide change[2];
        if (!take_push_back(&rows.rare->bounce.ease, rows.bundle.impulse, 2, change))
            continue;
        gather_velocities2(&rows);
        apply_normals2(&rows, change, 2, true);
        scatter_velocities2(&rows);
    }
}
