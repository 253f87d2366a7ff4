tools_include = include_directories('.')

# Needs only the library and libc, so tests on every target can use it.
world_lib = static_library('world',
  'world/actions.c', 'world/array.c', 'world/broadphase.c', 'world/builtin.c', 'world/builtin_rain.c',
  'world/builtin_stacks.c', 'world/builtin_tumbler.c', 'world/intern.c', 'world/pairs.c', 'world/parts.c',
  'world/rows.c', 'world/scene.c', 'world/stage.c', 'world/strikes.c', 'world/tree.c', 'world/world.c',
  dependencies: abut_dep,
  build_by_default: false,
)
world_dep = declare_dependency(include_directories: tools_include, link_with: world_lib, dependencies: abut_dep)

# Not found, where the target has no threads.
pool_dep = dependency('', required: false)
if cc.has_header('pthread.h') and host_machine.cpu_family() != 'wasm32'
  pool_needs = [abut_dep, dependency('threads')]
  pool_lib = static_library('pool', 'pool/pool.c', dependencies: pool_needs, build_by_default: false)
  pool_dep = declare_dependency(include_directories: tools_include, link_with: pool_lib, dependencies: pool_needs)
endif

# Not found, without jansson.
scene_reader_dep = dependency('', required: false)
