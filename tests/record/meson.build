reel_lib = static_library('reel', 'reel.c', include_directories: '..', dependencies: finding_dep)
reel_dep = declare_dependency(include_directories: '..', link_with: reel_lib, dependencies: finding_dep)

test('record_stored', executable('test_stored', 'test_stored.c', dependencies: reel_dep),
  workdir: meson.current_source_dir(), suite: 'record', timeout: 600)
test('record_hooks', find_program('python3'), args: ['-B', files('test_hooks.py')], suite: 'record')
if pool_dep.found()
  test('record_replay', executable('test_replay', 'test_replay.c', 'game.c', dependencies: [reel_dep, pool_dep]),
    suite: 'record', timeout: 600)
endif

# Not a test: see fixtures/README.md.
executable('write_fixtures', 'write_fixtures.c', dependencies: reel_dep)
