# A user's project, with Abut as a subproject.
project('consumer', 'c')

executable('consumer', '../consumer.c', dependencies: dependency('abut', allow_fallback: true))
