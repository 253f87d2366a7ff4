# A user's project, with Abut as a subproject. Its settings would each break Abut's build or change its bits,
# if they reached it.
project('consumer', 'c', default_options: ['c_std=c99', 'unity=on', 'werror=true'])
add_global_arguments('-funsafe-math-optimizations', '-ffp-contract=fast', '-Wpadded', language: 'c')

executable('consumer', '../consumer.c',
  c_args: '-Wno-padded',
  dependencies: dependency('abut', allow_fallback: true),
)
