tools_include = include_directories('.')

# Needs only the library and libc, so tests on every target can use it.
world_lib = static_library('world',
  'world/actions.c', 'world/array.c', 'world/builtin.c', 'world/builtin_joints.c',
  'world/builtin_rain.c',
  'world/builtin_level.c', 'world/terrain.c',
  'world/builtin_logs.c', 'world/builtin_mixer.c', 'world/builtin_rocks.c', 'world/builtin_shards.c',
  'world/builtin_stacks.c', 'world/builtin_tumbler.c', 'world/intern.c', 'world/joints.c',
  'world/rows.c', 'world/scene.c', 'world/shapes.c', 'world/stage.c', 'world/world.c',
  dependencies: abut_dep,
)
world_dep = declare_dependency(include_directories: tools_include, link_with: world_lib, dependencies: abut_dep)

# Not found, where the target has no threads.
pool_dep = dependency('', required: false)
if cc.has_header('pthread.h') and host_machine.cpu_family() != 'wasm32'
  pool_needs = [abut_dep, dependency('threads')]
  pool_lib = static_library('pool', 'pool/pool.c', dependencies: pool_needs)
  pool_dep = declare_dependency(include_directories: tools_include, link_with: pool_lib, dependencies: pool_needs)
endif

# Not found, without jansson and iconv.
scene_reader_dep = dependency('', required: false)
jansson_dep = dependency('jansson', version: '>=2.11', required: wanted['tools'])
iconv_dep = dependency('iconv', required: wanted['tools'])
if not jansson_dep.found() or not iconv_dep.found()
  subdir_done()
endif

scene_reader_lib = static_library('scene_reader',
  'reader/freedom.c', 'reader/hint.c', 'reader/joints.c',
  'reader/reader.c', 'reader/shapes.c', 'reader/text.c', 'reader/values.c',
  dependencies: [world_dep, jansson_dep, iconv_dep],
)
scene_reader_dep = declare_dependency(link_with: scene_reader_lib, dependencies: [world_dep, jansson_dep, iconv_dep])

if not pool_dep.found()
  subdir_done()
endif

page_text = custom_target('page_text',
  input: 'page/page.html',
  output: 'page_text.h',
  command: [find_program('page/embed.py'), '@INPUT@', '@OUTPUT@'],
  depend_files: [
    'page/awake.js', 'page/basics.js', 'page/blocks.js', 'page/camera.js', 'page/controls.js',
    'page/inspector.js', 'page/links.js', 'page/meshes.js',
    'page/overlays.js', 'page/page.css', 'page/player.js', 'page/plots.js', 'page/recording.js',
    'page/renderer.js', 'page/shaders.js', 'page/solids.js',
  ],
)

# The library does not say whether it is the CPU or the build that lacks a back end, so the command is told.
omitted_backends = []
foreach name : possible_backends.keys()
  if name not in backends
    omitted_backends += name
  endif
endforeach

abut_command = executable('abut',
  'command/arguments.c', 'command/blocks.c', 'command/compare.c', 'command/complain.c', 'command/frames.c',
  'command/json.c', 'command/main.c', 'command/measures.c', 'command/outline.c', 'command/progress.c',
  'command/common.c', 'command/drawings.c', 'command/replay.c', 'command/shown_recording.c', 'command/shown_scene.c',
  'command/recorder.c', 'command/run.c', 'command/summary.c', page_text,
  c_args: '-DOMITTED_BACKENDS="@0@"'.format(', '.join(omitted_backends)),
  dependencies: [scene_reader_dep, pool_dep],
  install: true,
)
