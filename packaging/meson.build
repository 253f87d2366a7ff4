# What an installed Abut needs beside the library: headers, and files for pkg-config and CMake.
install_subdir('../include/abut', install_dir: get_option('includedir'))

import('pkgconfig').generate(abut_lib,
  name: 'Abut',
  filebase: 'abut',
  description: 'The contact stage of a physics engine, in 2D and 3D',
)

# Named from the library's folder where possible, so that the prefix can be moved.
prefix_from_libdir = get_option('prefix')
if not import('fs').is_absolute(get_option('libdir'))
  prefix_from_libdir = '${_abut_libdir}'
  foreach folder : get_option('libdir').split('/')
    prefix_from_libdir += '/..'
  endforeach
endif

foreach name : ['abutConfig.cmake', 'abutConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
      'POINTER_BYTES': cc.sizeof('void *'),
      'INCLUDEDIR': prefix_from_libdir / get_option('includedir'),
      'MATH_LIBRARY': math_dep.found() ? 'm' : '',
    },
    install_dir: get_option('libdir') / 'cmake/abut',
  )
endforeach
