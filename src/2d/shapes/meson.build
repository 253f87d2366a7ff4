sources += files('build.c', 'chain.c', 'hull.c', 'measure.c', 'simple.c', 'simplify.c')
