if wanted['tests'].disabled()
  subdir_done()
endif

# These need no cmocka, which cross targets lack.
subdir('golden')
subdir('queries/hash')
subdir('abi')
subdir('install')

cmocka_dep = dependency('cmocka', required: wanted['tests'])
if not cmocka_dep.found()
  subdir_done()
endif

subdir('clip2')
subdir('clip3')
subdir('api')
subdir('composites')
subdir('queries')
subdir('fuzz')
subdir('core')
subdir('finder')
subdir('record')
subdir('physics')
subdir('tools')
