sources += files(
  'column.c',
  'descriptor.c',
  'digest.c',
  'error.c',
  'faults.c',
  'lanes.c',
  'manifolds_in.c',
  'measure.c',
  'memory.c',
  'order.c',
  'point_column.c',
  'reduce.c',
  'rotation.c',
  'settings.c',
  'shape.c',
  'solver.c',
  'standalone.c',
  'view.c',
)
kernel_sources += files(
)
