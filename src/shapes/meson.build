sources += files(
  'measure.c',
  'table.c',
)
