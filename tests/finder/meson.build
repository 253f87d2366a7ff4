finding_lib = static_library('finding', 'finding.c', dependencies: check_dep)
finding_dep = declare_dependency(link_with: finding_lib, dependencies: check_dep)

foreach name : ['brute_force', 'history', 'search', 'sleepers']
  program = executable('test_finder_' + name, 'test_' + name + '.c', dependencies: finding_dep)
  test('finder_' + name, program, suite: 'finder', timeout: 600)
  if name == 'history'
    test('finder_history_composites', program, args: '--composites', suite: 'slow', timeout: 600)
  endif
endforeach

if pool_dep.found()
  program = executable('test_finder_threads', 'test_threads.c', dependencies: [finding_dep, pool_dep])
  test('finder_threads', program, suite: 'threads', timeout: 900)
endif

# This reaches inside the library, whose symbols only the static one has.
if get_option('default_library') != 'shared'
  program = executable('test_finder_trees', 'test_trees.c', 'trees.c',
    include_directories: private_include,
    dependencies: finding_dep,
  )
  test('finder_trees', program, suite: 'finder', timeout: 600)
endif
