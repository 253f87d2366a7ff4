sources += files('candidates.c', 'deflect.c', 'filters.c', 'find.c', 'given.c', 'intake.c', 'memory.c',
  'movers.c', 'order.c', 'place.c', 'proxies.c', 'proxy_tree.c', 'results.c')
kernel_sources += files('box_lanes.c', 'pair_lanes.c')
