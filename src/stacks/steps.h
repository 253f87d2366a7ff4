// The kernels of rigid stacks that serve both dimensions.
#ifndef ABUT_STACKS_STEPS_H
#define ABUT_STACKS_STEPS_H

#include "base/lanes.h"
#include "kernels.h"

mark_kernel KERNEL(abut_mark_stances);
pack_kernel KERNEL(abut_load_pack), KERNEL(abut_sweep_pack), KERNEL(abut_forget_jolt),
    KERNEL(abut_project_pack);
// Before a sweep: finds what the bodies of moving stacks will miss their goals by.
pack_kernel KERNEL(abut_predict_pack);
// The end of a sweep: gives its result to the solver, for the stacks that accept it.
pack_kernel KERNEL(abut_keep_sweep);

#define PACK_STEPS                                                                                \
    {                                                                                             \
        [PACK_LOAD] = KERNEL(abut_load_pack), [PACK_SWEEP] = KERNEL(abut_sweep_pack),             \
        [PACK_FORGET_JOLT] = KERNEL(abut_forget_jolt), [PACK_PROJECT] = KERNEL(abut_project_pack) \
    }

// Calls step(run, axes) with a constant.
#define IN_DIMENSION(step, run) ((run)->stacks->env->dimension->axes == 2 ? step(run, 2) : step(run, 3))

#endif
