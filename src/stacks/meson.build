sources += files(
  'borrow.c',
  'levels.c',
  'packs.c',
  'stacks.c',
)
kernel_sources += files(
  'bundle_lanes.c',
  'load.c',
  'mark.c',
  'predict.c',
  'project.c',
  'support_solver.c',
  'sweep.c',
  'write_back.c',
)
