sources += files(
  'bodies.c',
  'check.c',
  'ids.c',
  'input.c',
  'lasting.c',
  'remap.c',
  'results.c',
  'sleep.c',
)
kernel_sources += files('unusual.c')
