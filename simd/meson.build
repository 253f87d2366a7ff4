simd_include = include_directories('.')

# Each back end that the target can have, with the flags that its kernels need.
cpu_family = host_machine.cpu_family()
possible_backends = {}
if cpu_family in ['x86', 'x86_64'] and cc.get_id() == 'msvc'
  possible_backends = {'simd4': [], 'avx2': ['/arch:AVX2'], 'avx512': ['/arch:AVX512']}
elif cpu_family in ['x86', 'x86_64']
  avx_flags = ['-mpopcnt']
  if host_machine.system() in ['windows', 'cygwin'] and cc.get_id() == 'gcc'
    # There gcc spills wide vectors with aligned moves to a stack that it aligns to only 16 bytes.
    avx_flags += '-Wa,-muse-unaligned-vector-move'
  endif
  possible_backends = {
    'simd4': [],
    'avx2': avx_flags + ['-mavx2'],
    'avx512': avx_flags + ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mavx512bw'],
  }
elif cpu_family == 'wasm32'
  possible_backends = {'simd4': ['-msimd128']}
elif cpu_family == 'aarch64'
  # 32-bit Arm stays scalar: its NEON flushes denormals.
  possible_backends = {'simd4': []}
endif

backends = {'scalar': []}
foreach name, flags : possible_backends
  if name in get_option('backends')
    backends += {name: flags}
  endif
endforeach

# The system's SIMDe if it is new enough, or else the one that subprojects/simde.wrap names.
simde_dep = dependency('', required: false)
if backends.keys().length() > 1
  simde_dep = dependency('simde', method: 'pkg-config', required: false, allow_fallback: false,
    include_type: 'system')
  forced = get_option('wrap_mode') == 'forcefallback' or 'simde' in get_option('force_fallback_for')
  suitable = cc.compiles('#include "simde_setup.h"', name: 'SIMDe of a suitable version',
    include_directories: simd_include, dependencies: simde_dep)
  if forced or not suitable
    fetched = subproject('simde', required: false)
    if not fetched.found()
      error('SIMDe is missing or too old, and could not be fetched: see "SIMDe" in docs/install.md')
    endif
    simde_dep = fetched.get_variable('simde_dep').as_system()
  endif
endif
