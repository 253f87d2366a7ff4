clip3_needs = [world_dep, cmocka_dep]
clip3_figures = static_library('clip3_figures', 'curved.c', 'figures.c', 'polytope.c', 'reference.c', dependencies: clip3_needs)

foreach name : ['backends', 'curved_distances', 'curved_shapes', 'distances', 'hulls', 'manifolds', 'measures', 'meshes', 'refusals', 'transform']
  test(name, executable('test_' + name, 'test_' + name + '.c', link_with: clip3_figures, dependencies: clip3_needs),
    suite: 'clip3',
    timeout: 600,
  )
endforeach
