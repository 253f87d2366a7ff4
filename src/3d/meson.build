subdir('shapes')
subdir('clip')
sources += files('dimension.c')
kernel_sources += files('kernels.c', 'transform.c')
