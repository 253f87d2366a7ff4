golden = executable('golden', 'doors.c', 'main.c', 'modes.c', 'scenes.c', 'trial.c', 'worlds.c', dependencies: world_dep)
golden_cooking = executable('cooking', 'cooking.c', 'modes.c', '../api/samples.c', dependencies: world_dep)
if meson.can_run_host_binaries()
  test('golden', golden, suite: 'golden', timeout: 600)
  test('golden_cooking', golden_cooking, suite: 'golden')
endif
