sources += files(
  'bodies.c',
  'check.c',
  'ids.c',
  'inertia.c',
  'input.c',
  'lasting.c',
  'packed.c',
  'remap.c',
  'results.c',
  'sleep.c',
)
kernel_sources += files('unusual.c')
