# These tests call functions that a shared library hides, so they link its objects.
composite_models = static_library('composite_models', 'distance.c', 'inside.c', 'model.c',
  objects: abut_lib.extract_all_objects(recursive: true),
  c_args: ['-D_POSIX_C_SOURCE=200809L', '-DABUT_EXPORTS'],
  include_directories: [private_include, include_directories('../api')],
  dependencies: cmocka_dep,
)

foreach name : ['search']
  program = executable('test_' + name, 'test_' + name + '.c',
    c_args: ['-D_POSIX_C_SOURCE=200809L', '-DABUT_EXPORTS'],
    include_directories: [public_include, include_directories('../api')],
    link_with: composite_models,
    dependencies: [cmocka_dep, math_dep],
  )
  test(name, program, suite: 'composites', timeout: 600)
endforeach
