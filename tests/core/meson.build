# These reach inside the library, whose symbols only the static one has.
if get_option('default_library') == 'shared'
  subdir_done()
endif

core_tests = {
  'arena': {'needs': [cmocka_dep, abut_dep]},
  'format2': {'needs': [check_dep, forge_dep]},
  'seam_work': {'needs': [cmocka_dep, abut_dep]},
  # It has its own copy of the validators, so it runs in a build without assertions too.
  'validators': {
    'needs': [cmocka_dep, rig_dep],
    'sources': assertion_sources,
    'c_args': ['-DABUT_ASSERTIONS=1', '-DTICK_VALIDATES=@0@'.format(get_option('assertions').to_int())],
  },
}
foreach name, target : core_tests
  program = executable('test_' + name, 'test_' + name + '.c', target.get('sources', []),
    c_args: target.get('c_args', []),
    include_directories: private_include,
    dependencies: target['needs'],
  )
  test(name, program, suite: 'core', timeout: 600)
endforeach
