sources += files(
  'build_tree.c',
  'check_tree.c',
  'cooked_format.c',
  'measure.c',
  'open_cooked.c',
  'table.c',
)
