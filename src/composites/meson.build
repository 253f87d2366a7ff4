sources += files('expand.c', 'expansions.c', 'late_leaves.c', 'loads.c', 'merge.c', 'patch.c', 'plan.c',
  'route.c', 'share.c', 'spots.c')
kernel_sources += files('reach.c', 'route_lanes.c')
