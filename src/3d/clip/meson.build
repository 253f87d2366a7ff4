kernel_sources += files(
  'box.c',
  'clip.c',
  'face.c',
  'hull.c',
  'hull_box.c',
  'hull_face.c',
  'hull_pair.c',
  'hull_triangle.c',
  'patch.c',
  'reduce.c',
  'round.c',
  'triangle.c',
)
