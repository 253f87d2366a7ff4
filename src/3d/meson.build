subdir('shapes')
subdir('clip')

sources += files('dimension.c')
kernel_sources += files(
  'collide.c',
  'impact.c',
  'ease.c',
  'integrate.c',
  'kernels.c',
  'match.c',
  'prepare.c',
  'refresh.c',
  'solve.c',
  'store.c',
  'survey.c',
  'transform.c',
)
