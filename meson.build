project('abut', 'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=2', 'default_library=both'],
)

cc = meson.get_compiler('c')
math_dep = cc.find_library('m', required: false)
public_include = include_directories('include')

# The flags that keep results the same everywhere. packaging/flags.cmake has the same for CMake.
kernel_args = []
if cc.get_id() == 'msvc'
  exact_args = ['/fp:precise', '/GL-']
else
  # Fused multiply-adds round differently, and only some CPUs have them. Link-time optimisation would inline
  # the library into code that has other flags.
  exact_args = ['-fno-fast-math', '-ffp-contract=off', '-fno-math-errno', '-fno-lto']
  if host_machine.cpu_family() in ['x86', 'x86_64']
    exact_args += ['-msse2', '-mfpmath=sse']
  endif
endif
if cc.get_id() == 'gcc'
  # When gcc 12 vectorises straight-line code, it drops the rounding from (double)(float)x. The kernels
  # never narrow a double, so they keep that optimisation.
  exact_args += ['-fno-tree-slp-vectorize', '-fno-single-precision-constant', '-DABUT_EXACT_FLAGS']
  kernel_args += '-ftree-slp-vectorize'
  # Before 12.3 its vectoriser uses any fused instruction that -march allows, even when told not to.
  if host_machine.cpu_family() in ['x86', 'x86_64']
    exact_args += ['-mno-fma', '-mno-fma4', '-mno-avx512f']
  endif
  # -Ofast lets it write to what other threads own.
  exact_args += cc.get_supported_arguments('-fno-allow-store-data-races')
  # On x86 it would copy and clear structs with string instructions, which are slow to start.
  add_project_arguments(cc.get_supported_arguments('-mstringop-strategy=libcall'), language: 'c')
elif cc.get_id() == 'clang-cl'
  # It drops clang's flags unless they are passed through.
  passed_args = []
  foreach flag : exact_args
    passed_args += '/clang:' + flag
  endforeach
  exact_args = passed_args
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
