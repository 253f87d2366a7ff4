if not wanted['examples'].allowed()
  subdir_done()
endif

foreach name : ['stack', 'sweep_and_prune', 'hard_hits', 'platformer', 'joints', 'rollback', 'open_world', 'composites', 'takeover', 'queries']
  test(name, executable(name, name + '.c', dependencies: abut_dep), suite: 'examples', timeout: 300)
endforeach
foreach name : ['ragdoll', 'car']
  test(name, executable(name, name + '.c', dependencies: abut_dep), suite: 'examples', timeout: 300)
endforeach

subdir('game')

if not add_languages('cpp', native: false, required: false)
  message('Skipping the Box2D, Bullet and EnTT examples: they need a C++ compiler')
  subdir_done()
endif

example_entt = dependency('entt', 'EnTT', include_type: 'system', required: false)
if not example_entt.found() and meson.get_compiler('cpp').has_header('entt/entity/registry.hpp')
  example_entt = declare_dependency()
endif

# Each example's library, how to name that to a person, and the arguments of each run.
peer_examples = {
  'box2d_manifolds': [
    dependency('box2d', version: ['>=2.4.1', '<3'], include_type: 'system', required: false),
    'Box2D 2.4 (libbox2d-dev)',
    [['local'], ['world']],
  ],
  'bullet_manifolds': [
    dependency('bullet', include_type: 'system', required: false),
    'Bullet (libbullet-dev)',
    [['wall'], ['pile'], ['parts']],
  ],
  'entt_registry': [example_entt, 'EnTT (entt on conda-forge)', [[]]],
}
foreach name, needs : peer_examples
  if not needs[0].found()
    message('Skipping the example @0@: it needs @1@'.format(name, needs[1]))
    continue
  endif
  example = executable(name, name + '.cpp', dependencies: [abut_dep, needs[0]])
  foreach arguments : needs[2]
    test('_'.join([name] + arguments), example, args: arguments, suite: 'examples', timeout: 300)
  endforeach
endforeach
