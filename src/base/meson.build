sources += files(
  'arena.c',
  'digest.c',
  'error.c',
  'id_map.c',
  'memory.c',
  'params.c',
  'sort.c',
  'tasks.c',
  'vector.c',
)
assertion_sources += files('assert.c')
