sources += files(
  'batch.c',
  'overlaps.c',
)
kernel_sources += files(
  'descend.c',
  'mesh_rays.c',
  'pairs.c',
  'pending.c',
  'world.c',
)
