sources += files(
  'format1.c',
  'load.c',
  'open.c',
  'save.c',
  'sections.c',
)
