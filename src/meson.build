# `sources` are compiled once, and `kernel_sources` once for each back end. The modules are in the order
# of their dependencies.
sources = simd_sources
kernel_sources = []
assertion_sources = []
subdir('base')
subdir('columns')
subdir('shapes')
subdir('bodies')
subdir('contacts')
subdir('joints')
subdir('kept')
subdir('collide')
subdir('composites')
subdir('schedule')
subdir('stacks')
subdir('solve')
subdir('report')
subdir('snapshot')
subdir('finder')
subdir('queries')
subdir('2d')
subdir('3d')
subdir('api')

if get_option('assertions')
  sources += assertion_sources
endif

private_include = [public_include, simd_include, include_directories('.')]
library_args = []
kernel_objects = []
foreach name, flags : backends
  library_args += '-DABUT_HAS_' + name.to_upper()
  kernels = static_library('kernels_' + name, kernel_sources,
    c_args: kernel_args + flags + ['-DABUT_WIDE_' + name.to_upper()],
    include_directories: private_include,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
  kernel_objects += kernels.extract_all_objects(recursive: false)
endforeach

abut_lib = library('abut', sources,
  objects: kernel_objects,
  c_args: library_args + ['-DABUT_EXPORTS'],
  include_directories: private_include,
  dependencies: math_dep,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  # A parent that installs its programs needs the library only if they load it.
  install: not meson.is_subproject() or get_option('default_library') == 'shared',
)

# Programs in this tree link the static library where there is one, so they run from anywhere.
abut_dep = declare_dependency(
  include_directories: public_include,
  link_with: get_option('default_library') == 'both' ? abut_lib.get_static_lib() : abut_lib,
  dependencies: math_dep,
)
meson.override_dependency('abut', abut_dep)
