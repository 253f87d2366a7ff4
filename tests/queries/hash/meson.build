query_hash = executable('query_hash', 'hash.c', '../../golden/modes.c', '../../api/samples.c', dependencies: world_dep)
if meson.can_run_host_binaries()
  test('golden_queries', query_hash, suite: 'golden', timeout: 300)
endif
