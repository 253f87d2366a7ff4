sources += files(
  'body_contacts.c',
  'contacts.c',
  'details.c',
  'events.c',
  'faults.c',
  'selection.c',
  'view.c',
)
