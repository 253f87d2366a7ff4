bench_wanted = wanted['benchmarks'].require(
  pool_dep.found() and host_machine.system() != 'windows',
  error_message: 'the benchmarks need POSIX threads and clocks',
)
if bench_wanted.disabled() or not add_languages('cpp', required: bench_wanted, native: false)
  subdir_done()
endif
benchmark_dep = dependency('benchmark', required: bench_wanted)
bench_json_dep = dependency('jansson', required: bench_wanted)
if not benchmark_dep.found() or not bench_json_dep.found()
  subdir_done()
endif

bench_include = include_directories('.')
subdir('engines')

probe_backend = 'scalar'
foreach name : ['simd4', 'avx2']
  if name in backends
    probe_backend = name
  endif
endforeach
probe_loops = static_library('probe_loops', 'probe_loops.c',
  c_args: backends[probe_backend] + [
    '-DABUT_WIDE_' + probe_backend.to_upper(),
    '-DPROBE_BACKEND=ABUT_BACKEND_' + probe_backend.to_upper(),
  ],
  include_directories: simd_include,
  dependencies: [world_dep, simde_dep],
)

abut_bench = executable('abut-bench',
  'arguments.c', 'contender.c', 'cooking.c', 'course.c', 'equal_quality.c', 'fed_field.c', 'feeding.c',
  'harness.cpp', 'kept.c', 'main.c', 'probes.c', 'race.c', 'rays.c', 'yard.c',
  'results.c', 'engines/abut.c', 'engines/outline.c', 'engines/peers.c',
  'report/chart.c', 'report/json.c', 'report/page.c', 'report/setup.c', 'report/tables.c', 'report/targets.c',
  c_args: [
    '-D_POSIX_C_SOURCE=200809L',
    '-DFOUND_PEERS=' + found_peers,
    '-DOUTPUT_FOLDER="@0@"'.format(meson.current_build_dir()),
    '-DBUILD_DESCRIPTION="@0@ @1@ -O@2@"'.format(cc.get_id(), cc.version(), get_option('optimization')),
  ],
  link_with: [probe_loops, peer_libs],
  dependencies: [world_dep, pool_dep, benchmark_dep, bench_json_dep],
)

bench_python = find_program('python3', required: false)
if bench_python.found() and not wanted['tests'].disabled()
  test('benchmark', bench_python,
    args: [files('test_bench.py'), abut_bench, files('../docs/performance.md')],
    suite: 'bench',
    timeout: 300,
  )
endif
