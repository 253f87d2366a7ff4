kernel_sources += files('gaps.c', 'rays.c', 'table.c')
