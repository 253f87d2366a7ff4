clip2_needs = [world_dep, cmocka_dep]
clip2_figures = static_library('clip2_figures', 'figures.c', 'reference.c', dependencies: clip2_needs)

foreach name : ['backends', 'chains', 'distances', 'refusals', 'shapes']
  test(name, executable('test_' + name, 'test_' + name + '.c', link_with: clip2_figures, dependencies: clip2_needs),
    suite: 'clip2',
    timeout: 300,
  )
endforeach

clip2_box2d = dependency('box2d', version: ['>=2.4.1', '<3'], include_type: 'system', required: false)
if clip2_box2d.found() and add_languages('cpp', native: false, required: false)
  test('box2d',
    executable('test_box2d', 'test_box2d.c', 'box2d_shim.cpp',
      link_with: clip2_figures,
      dependencies: [clip2_needs, clip2_box2d],
    ),
    suite: 'clip2',
    timeout: 300,
  )
else
  message('Skipping the comparison with Box2D: it needs Box2D 2.4 (libbox2d-dev) and a C++ compiler')
endif
