sources += files(
  'lockstep.c',
  'passes.c',
  'solve.c',
  'staged_motion.c',
  'workspace.c',
)
kernel_sources += files('substep.c')
