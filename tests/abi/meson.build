# The baseline holds the layouts of 64-bit targets, and symbols are read from an ELF library.
if (meson.is_cross_build() or host_machine.system() != 'linux' or cc.sizeof('void *') != 8
    or get_option('default_library') == 'static')
  subdir_done()
endif

abi_library = get_option('default_library') == 'both' ? abut_lib.get_shared_lib() : abut_lib
test('abi', find_program('python3'),
  args: ['-B', files('test_abi.py')],
  env: {'ABUT_LIBRARY': abi_library.full_path(), 'CC': ' '.join(cc.cmd_array())},
  depends: abi_library,
  suite: 'abi',
  timeout: 120,
)
