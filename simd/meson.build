simd_include = include_directories('.')

# Each back end that the target can have, with the flags that its kernels need.
cpu_family = host_machine.cpu_family()
possible_backends = {}
if cpu_family in ['x86', 'x86_64']
  avx_flags = ['-mpopcnt']
  if host_machine.system() in ['windows', 'cygwin'] and cc.get_id() == 'gcc'
    # There gcc spills wide vectors with aligned moves to a stack that it aligns to only 16 bytes.
    avx_flags += '-Wa,-muse-unaligned-vector-move'
  endif
  possible_backends = {
    'simd4': ['-msse2'],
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

if backends.keys().length() > 1 and not cc.has_header('simde/x86/sse2.h')
  error('SIMDe is missing: install it (libsimde-dev on Debian), or add its folder with -Dc_args=-I...')
endif
