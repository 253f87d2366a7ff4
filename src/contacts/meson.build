sources += files(
  'asleep.c',
  'culled.c',
  'duplicates.c',
  'follow_pairs.c',
  'given.c',
  'input.c',
  'leaf_pairs.c',
  'lookup.c',
  'manifold_view.c',
  'match_pairs.c',
  'reduce.c',
  'read_given.c',
  'reorder.c',
  'seed.c',
  'state.c',
  'surfaces.c',
  'table.c',
  'unload.c',
)
kernel_sources += files('finish_given.c', 'list_slots.c')
assertion_sources += files('validate.c')
