# The fuzz targets use the rig too, so it does without cmocka.
rig_lib = static_library('rig', 'readings.c', 'rig.c', 'rig_composites.c', 'rig_joints.c', 'rig_pairs.c',
  'rig_scenes.c', 'samples.c',
  include_directories: tools_include,
  dependencies: abut_dep,
)
rig_dep = declare_dependency(
  compile_args: '-D_POSIX_C_SOURCE=200809L',
  include_directories: [tools_include, include_directories('.')],
  link_with: rig_lib,
  dependencies: abut_dep,
)

check_lib = static_library('check', 'check.c', dependencies: [cmocka_dep, rig_dep])
check_dep = declare_dependency(link_with: check_lib, dependencies: [cmocka_dep, rig_dep])

# The other forms of the churning scene that a test also runs on.
both = ['composites', 'joints']
scenes_of = {'kept_churn': both, 'memory': both, 'momentum': ['composites'], 'same_bits': both, 'snapshots': both}
slow = ['kept_churn', 'memory_composites', 'memory_joints', 'properties', 'same_bits', 'same_bits_composites',
  'same_bits_joints', 'simplify']

foreach name : [
  'bodies', 'columns', 'composites', 'culling', 'deflections', 'doors', 'edits', 'events', 'faults', 'kept',
  'joints', 'kept_churn', 'memory', 'merging',
  'momentum', 'motion', 'properties', 'refusals', 'sensors', 'squeezes', 'stack_bits',
  'manifold_lists', 'pair_lists', 'reports', 'same_bits', 'simplify', 'sleep', 'snapshots', 'warm_start',
]
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: check_dep)
  foreach scene : [''] + scenes_of.get(name, [])
    full_name = scene == '' ? name : name + '_' + scene
    test(full_name, program, args: scene == '' ? [] : '--' + scene, workdir: meson.current_source_dir(),
      suite: full_name in slow ? 'slow' : 'api', timeout: 600)
  endforeach
endforeach

foreach name : ['compounds', 'cooked_leaves', 'cooker', 'real_meshes']
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: check_dep)
  test(name, program, workdir: meson.current_source_dir(), suite: 'api', timeout: 600)
endforeach

program = executable('test_format1', 'test_format1.c', 'format1_scenes.c', dependencies: check_dep)
test('format1', program, workdir: meson.current_source_dir(), suite: 'api', timeout: 600)
# Not a test: see fixtures/README.md.
executable('write_format1', 'write_format1.c', 'format1_scenes.c', dependencies: check_dep)

if pool_dep.found()
  foreach name : ['schedule_update', 'threads']
    program = executable('test_' + name, 'test_' + name + '.c', dependencies: [check_dep, pool_dep])
    test(name, program, suite: 'slow', timeout: 900)
    foreach scene : both
      test(name + '_' + scene, program, args: '--' + scene, suite: name == 'threads' ? 'threads' : 'slow',
        timeout: 900)
    endforeach
  endforeach
endif
