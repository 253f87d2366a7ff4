sources += files('expand.c', 'expansions.c', 'late_leaves.c', 'loads.c', 'merge.c', 'patch.c', 'plan.c',
  'share.c')
kernel_sources += files('reach.c')
