sources += files(
  'build.c',
  'chain.c',
  'cook_chain.c',
  'cooked_leaf.c',
  'hull.c',
  'measure.c',
  'simple.c',
  'simplify.c',
)
