game_sources = files('car.c', 'hero.c', 'history.c', 'level.c', 'main.c', 'physics.c', 'rules.c')
game = executable('game', game_sources, 'world_tables.c', dependencies: abut_dep)
test('game', game, suite: 'examples', timeout: 300)

# flecs installs a CMake package, with one of these two targets.
game_flecs = dependency('flecs', modules: 'flecs::flecs_static', include_type: 'system', required: false)
if not game_flecs.found()
  game_flecs = dependency('flecs', modules: 'flecs::flecs', include_type: 'system', required: false)
endif
if not game_flecs.found() or not cc.has_header_symbol('flecs.h', 'EcsOnInstantiate', dependencies: game_flecs)
  message('The game example uses its own tables only: flecs 4 is not installed')
  subdir_done()
endif
game_on_flecs = executable('game_flecs', game_sources, 'world_flecs.c', dependencies: [abut_dep, game_flecs])
test('game_flecs', game_on_flecs, suite: 'examples', timeout: 300)
game_shell = find_program('sh', required: false)
if game_shell.found()
  test('game_flecs_same_hash', game_shell,
    args: ['-c', 'own=$("$0") && other=$("$1") && test "$own" = "$other"', game, game_on_flecs],
    suite: 'examples',
    timeout: 300,
  )
endif
