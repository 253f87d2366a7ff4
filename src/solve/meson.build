sources += files(
  'joint_passes.c',
  'joint_plan.c',
  'lockstep.c',
  'passes.c',
  'solve.c',
  'staged_motion.c',
  'sweeps.c',
  'workspace.c',
)
kernel_sources += files('substep.c')
