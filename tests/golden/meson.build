golden = executable('golden', 'doors.c', 'main.c', 'modes.c', 'scenes.c', 'trial.c', 'worlds.c', dependencies: world_dep)
if meson.can_run_host_binaries()
  test('golden', golden, suite: 'golden', timeout: 600)
endif
