sources += files(
  'batches.c',
  'bins.c',
  'colour.c',
  'groups.c',
  'lanes.c',
  'layout.c',
  'make.c',
  'overflow.c',
  'relays.c',
  'rows.c',
  'schedule.c',
  'sleep.c',
  'slices.c',
  'update.c',
)
kernel_sources += files('classify.c')
assertion_sources += files('validate.c')
