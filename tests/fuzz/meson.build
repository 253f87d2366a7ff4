# Each target runs as a short seeded test under driver.c. With clang, `ninja tests/fuzz/fuzz_NAME` builds it
# for libFuzzer: see "Fuzzing" in docs/limits.md.
fuzz_targets = {
  'calls': {
    'sources': ['calls.c', 'call_arguments.c', 'call_finder.c', 'call_queries.c'],
    'needs': declare_dependency(compile_args: '-DCHECKS_REACH', dependencies: rig_dep),
    'args': ['1500'],
  },
  'hull': {'sources': ['hull.c'], 'needs': rig_dep, 'args': ['3000']},
  'scene': {
    'sources': ['scene.c'],
    'needs': scene_reader_dep,
    'args': ['300', files(
      '../tools/fixtures/version1_2d.json', '../tools/fixtures/version1_3d.json',
      '../tools/fixtures/shapes_2d.json', '../tools/fixtures/shapes_3d.json',
    )],
  },
}
if get_option('default_library') != 'shared'
  forge_dep = declare_dependency(
    sources: files('forge.c'),
    include_directories: [private_include, include_directories('.')],
    dependencies: rig_dep,
  )
  fuzz_targets += {'snapshot': {
    'sources': ['snapshot.c'],
    'needs': declare_dependency(
      compile_args: ['-DCHECKS_REACH', '-DFIXTURE_FOLDER="@0@"'.format(meson.current_source_dir() / '../api/fixtures')],
      dependencies: forge_dep,
    ),
    'args': ['20000'],
  }}
  fuzz_targets += {'cooked': {
    'sources': ['cooked.c'],
    'needs': declare_dependency(
      compile_args: '-DCHECKS_REACH',
      include_directories: private_include,
      dependencies: rig_dep,
    ),
    'args': ['10000'],
  }}
  fuzz_targets += {'recording': {
    'sources': ['recording.c'],
    'needs': declare_dependency(
      compile_args: ['-DCHECKS_REACH', '-DFIXTURE_FOLDER="@0@"'.format(meson.current_source_dir() / '../record/fixtures')],
      include_directories: private_include,
      dependencies: rig_dep,
    ),
    'args': ['3000'],
  }}
endif

foreach name, target : fuzz_targets
  if not target['needs'].found()
    continue
  endif
  seeded = executable('seeded_' + name, target['sources'], 'driver.c', dependencies: target['needs'])
  test('fuzz_' + name, seeded, args: target['args'], suite: 'fuzz', timeout: 600)
  if cc.get_id() == 'clang'
    executable('fuzz_' + name, target['sources'],
      dependencies: target['needs'],
      link_args: '-fsanitize=fuzzer',
      build_by_default: false,
    )
  endif
endforeach
