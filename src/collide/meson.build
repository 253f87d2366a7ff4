sources += files(
  'collide.c',
  'hard_hits.c',
  'offsets.c',
  'seams.c',
  'standalone.c',
)
kernel_sources += files(
  'queues.c',
  'sweep.c',
)
