sources += files(
  'check.c',
  'input.c',
  'place.c',
  'table.c',
  'tension.c',
)
