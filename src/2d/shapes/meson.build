sources += files('measure.c')
