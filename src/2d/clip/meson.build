kernel_sources += files('boxes.c', 'chains.c', 'circles.c', 'clip.c', 'polygons.c')
