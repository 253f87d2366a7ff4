cmocka_dep = dependency('cmocka', required: wanted['tests'])
if not cmocka_dep.found()
  subdir_done()
endif

subdir('clip2')
subdir('clip3')
subdir('api')
subdir('physics')
subdir('tools')
