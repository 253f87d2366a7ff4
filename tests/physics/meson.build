rig = static_library('physics_rig', 'figures.c', 'trial.c', dependencies: [cmocka_dep, world_dep])

foreach name : [
  'bounces',
  'curved',
  'fast_bodies',
  'frames',
  'friction',
  'heaps',
  'impacts',
  'overlap',
  'rigid_stacks',
  'seams',
  'settling',
  'sleep',
  'spin',
  'stacks',
  'trays',
  'turning',
]
  program = executable(
    'test_physics_' + name,
    'test_' + name + '.c',
    link_with: rig,
    dependencies: [cmocka_dep, world_dep],
  )
  test('physics_' + name, program, suite: 'physics', timeout: 300)
endforeach
