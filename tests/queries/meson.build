query_judge = static_library('query_judge', 'ask.c', 'judge.c',
  c_args: ['-D_POSIX_C_SOURCE=200809L', '-DABUT_EXPORTS'],
  include_directories: [public_include, include_directories('../api')],
  dependencies: cmocka_dep,
)

foreach name : ['random', 'edges']
  program = executable('test_queries_' + name, 'test_' + name + '.c',
    c_args: ['-D_POSIX_C_SOURCE=200809L', '-DABUT_EXPORTS'],
    include_directories: [public_include, include_directories('../api')],
    link_with: [query_judge, composite_models],
    dependencies: [cmocka_dep, math_dep],
  )
  test('queries_' + name, program, suite: 'queries', timeout: 600)
endforeach

if pool_dep.found()
  program = executable('test_queries_world', 'test_world.c',
    c_args: ['-D_POSIX_C_SOURCE=200809L', '-DABUT_EXPORTS'],
    include_directories: [public_include, include_directories('../api')],
    link_with: [query_judge, composite_models],
    dependencies: [cmocka_dep, math_dep, dependency('threads')],
  )
  test('queries_world', program, suite: ['queries', 'threads'], timeout: 900)
endif
