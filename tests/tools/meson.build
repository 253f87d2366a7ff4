here = meson.current_source_dir()

foreach name, needs : {'world': world_dep, 'pool': pool_dep, 'reader': scene_reader_dep}
  if needs.found()
    program = executable('test_' + name, 'test_' + name + '.c', dependencies: [cmocka_dep, needs])
    test(name, program, workdir: here, suite: 'tools', timeout: 120)
  endif
endforeach

long_runs = executable('test_long_runs', 'test_long_runs.c', dependencies: [cmocka_dep, world_dep])
foreach name : ['pyramid2d', 'pyramid3d', 'tumbler2d', 'tumbler3d', 'rain2d', 'rain3d']
  test(name, long_runs, args: name, suite: 'slow', timeout: 900)
endforeach

if not is_variable('abut_command') or meson.is_cross_build()
  subdir_done()
endif

python = find_program('python3')
foreach name, suite : {'command': 'tools', 'replay': 'tools', 'shapes': 'tools', 'page': 'page'}
  test(name, python,
    args: ['-B', files('test_' + name + '.py')],
    env: {'ABUT': abut_command.full_path()},
    depends: abut_command,
    suite: suite,
    timeout: 300,
  )
endforeach

tsc = find_program('tsc', required: false)
if tsc.found()
  test('page_types', tsc, args: ['--project', files('../../tools/page/tsconfig.json')], suite: 'page', timeout: 120)
endif
