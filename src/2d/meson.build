subdir('shapes')
subdir('clip')
subdir('queries')

sources += files(
  'dimension.c',
  'save.c',
)
kernel_sources += files(
  'advance.c',
  'carry_given.c',
  'check_bodies.c',
  'collide.c',
  'joints.c',
  'match.c',
  'prepare.c',
  'recycle.c',
  'solve.c',
  'stacks.c',
  'store.c',
  'tables.c',
  'transform.c',
  'undo_push.c',
)
