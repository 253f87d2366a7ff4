sources += files(
  'check.c',
  'corners.c',
  'faces.c',
  'hull.c',
  'measure.c',
  'mesh.c',
  'moments.c',
  'neighbours.c',
  'outline.c',
  'primitives.c',
  'wrap.c',
)
