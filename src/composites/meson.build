sources += files('expand.c', 'expansions.c', 'merge.c', 'patch.c', 'share.c')
kernel_sources += files('reach.c')
