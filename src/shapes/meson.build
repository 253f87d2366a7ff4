sources += files(
  'build_tree.c',
  'check_tree.c',
  'composite.c',
  'compound.c',
  'cooked_format.c',
  'leaf_pool.c',
  'leaves.c',
  'measure.c',
  'open_cooked.c',
  'placement.c',
  'table.c',
)
