# ../sources.txt lists the files.
listed = {'once': [], 'kernel': [], 'assert': []}
foreach line : import('fs').read('../sources.txt').split('\n')
  words = line.split()
  if words.length() > 0 and not line.startswith('#')
    listed += {words[0]: listed[words[0]] + files('..' / words[1])}
  endif
endforeach
assertion_sources = listed['assert']
sources = listed['once'] + (get_option('assertions') ? assertion_sources : [])

private_include = [public_include, simd_include, include_directories('.')]
# A target's own flags come after those of the user and of a parent project, and so overrule them.
last_args = exact_args
if meson.is_subproject()
  # The parent's C standard and its warnings are for its own code.
  last_args += [{'msvc': '/std:c11', 'clang-cl': '/clang:-std=c11'}.get(cc.get_id(), '-std=c11'), '-w']
endif
library_args = []
kernel_objects = []
foreach name, flags : backends
  library_args += '-DABUT_HAS_' + name.to_upper()
  kernels = static_library('kernels_' + name, listed['kernel'],
    c_args: last_args + kernel_args + flags + ['-DABUT_WIDE_' + name.to_upper()],
    c_pch: name.startswith('avx') and not meson.is_subproject() ? '../simd/pch/lanes.h' : [],
    include_directories: private_include,
    dependencies: simde_dep,
    override_options: ['unity=off'],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
  kernel_objects += kernels.extract_all_objects(recursive: false)
endforeach

abut_lib = library('abut', sources,
  objects: kernel_objects,
  c_args: last_args + library_args + ['-DABUT_EXPORTS'],
  include_directories: private_include,
  dependencies: math_dep,
  override_options: ['unity=off'],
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
