sources += files(
  'expansions.c',
  'format1.c',
  'load.c',
  'open.c',
  'save.c',
  'sections.c',
)
