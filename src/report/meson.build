sources += files(
  'body_contacts.c',
  'body_pairs.c',
  'contacts.c',
  'details.c',
  'events.c',
  'faults.c',
  'moved.c',
  'selection.c',
  'sensors.c',
  'view.c',
)
