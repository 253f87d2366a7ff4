project('abut', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=2', 'default_library=both'],
)

cc = meson.get_compiler('c')
math_dep = cc.find_library('m', required: false)
public_include = include_directories('include')

# Fused multiply-adds round differently, and only some CPUs have them.
exact_args = cc.get_supported_arguments('-ffp-contract=off', '-fno-math-errno')
kernel_args = []
if cc.get_id() == 'gcc'
  # When gcc 12 vectorises straight-line code, it drops the rounding from (double)(float)x. The kernels
  # never narrow a double, so they keep that optimisation.
  exact_args += '-fno-tree-slp-vectorize'
  kernel_args += '-ftree-slp-vectorize'
  # On x86 it would copy and clear structs with string instructions, which are slow to start.
  add_project_arguments(cc.get_supported_arguments('-mstringop-strategy=libcall'), language: 'c')
endif
add_project_arguments(exact_args, cc.get_supported_arguments('-Wconversion'), language: 'c')
if get_option('assertions')
  add_project_arguments('-DABUT_ASSERTIONS=1', language: 'c')
endif

subdir('simd')
subdir('src')
if not meson.is_subproject()
  subdir('packaging')
endif

# A subproject builds only the library, unless its parent asks for more.
wanted = {}
library_only = true
foreach part : ['tools', 'tests', 'examples', 'benchmarks']
  wanted += {part: get_option(part).disable_auto_if(meson.is_subproject())}
  library_only = library_only and wanted[part].disabled()
endforeach
if library_only
  subdir_done()
endif

subdir('tools')
subdir('examples')
subdir('tests')
subdir('bench')
