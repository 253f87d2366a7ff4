sources += files(
  'bring_back.c',
  'gather.c',
  'keeper.c',
  'mirror.c',
  'put_away.c',
  'store.c',
)
