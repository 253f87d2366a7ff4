sources += files(
  'collide.c',
  'deflections.c',
  'hard_hits.c',
  'hit_estimate.c',
  'offsets.c',
  'seams.c',
  'standalone.c',
)
kernel_sources += files(
  'cull.c',
  'hit_lanes.c',
  'queues.c',
  'sweep.c',
)
