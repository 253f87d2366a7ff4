sources += files(
  'checkpoints.c',
  'expansions.c',
  'format1.c',
  'joints.c',
  'load.c',
  'open.c',
  'save.c',
  'save_bodies.c',
  'sections.c',
)
