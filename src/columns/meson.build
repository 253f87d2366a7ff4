sources += files(
  'column.c',
  'descriptor.c',
  'point_column.c',
  'rotation.c',
)
