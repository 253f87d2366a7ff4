sources += files('expand.c', 'expansions.c')
kernel_sources += files('reach.c')
