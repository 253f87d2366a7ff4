sources += files(
  'build.c',
  'chain.c',
  'cook_chain.c',
  'cooked_leaf.c',
  'hull.c',
  'measure.c',
  'place.c',
  'simple.c',
  'simplify.c',
)
kernel_sources += files('leaf_search.c')
