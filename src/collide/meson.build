sources += files(
  'collide.c',
  'deflections.c',
  'hard_hits.c',
  'hit_estimate.c',
  'offsets.c',
  'seams.c',
  'standalone.c',
  'tile_contact.c',
  'valleys.c',
)
kernel_sources += files(
  'cull.c',
  'hit_lanes.c',
  'paddles.c',
  'queues.c',
  'sweep.c',
)
