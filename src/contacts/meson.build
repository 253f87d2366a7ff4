sources += files(
  'asleep.c',
  'culled.c',
  'given.c',
  'input.c',
  'leaf_pairs.c',
  'lookup.c',
  'manifold_view.c',
  'match_pairs.c',
  'reduce.c',
  'reorder.c',
  'state.c',
  'surfaces.c',
  'table.c',
  'unload.c',
)
kernel_sources += files('list_slots.c')
assertion_sources += files('validate.c')
