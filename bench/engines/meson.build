# Each adapter is a library of its own, since Box2D 2.4 and Box2D 3 have headers of the same name. Their
# symbols do not clash: one is C++ and the other C.
cpp = meson.get_compiler('cpp')
peers = {
  'box2d24.cpp': dependency('box2d', version: ['>=2.4.1', '<3'], required: false, include_type: 'system'),
  'chipmunk.c': cc.find_library('chipmunk', has_headers: 'chipmunk/chipmunk.h', required: false),
  'bullet.cpp': dependency('bullet', required: false, include_type: 'system'),
}

installed_peers = {}
foreach option, peer : {
  'box2d3': {'source': 'box2d3.c', 'library': 'box2d', 'header': 'box2d/types.h'},
  'box3d': {'source': 'box3d.c', 'library': 'box3d', 'header': 'box3d/box3d.h'},
  'jolt': {'source': 'jolt.cpp', 'library': 'Jolt', 'header': 'Jolt/Jolt.h'},
}
  prefix = get_option(option)
  if prefix == ''
    continue
  endif
  fs = import('fs')
  if not fs.is_absolute(prefix) or not fs.exists(prefix / 'include' / peer['header'])
    error('-D@0@ must be the absolute path of a folder that holds include/@1@'.format(option, peer['header']))
  endif
  folder = prefix / (fs.is_dir(prefix / 'lib64') ? 'lib64' : 'lib')

  # Jolt's inline code has to be compiled as its library was.
  flags = []
  if option == 'jolt'
    flags = ['-DNDEBUG', '-fno-rtti']
    exported = fs.read(folder / 'cmake/Jolt/JoltConfig.cmake')
    foreach flag : ['JPH_SHARED_LIBRARY', 'JPH_OBJECT_STREAM', '-mavx2', '-mbmi', '-mpopcnt', '-mlzcnt', '-mf16c', '-mfma']
      if exported.contains(flag)
        flags += flag.startswith('-') ? flag : '-D' + flag
      endif
    endforeach
  endif

  installed_peers += {peer['source']: declare_dependency(
    include_directories: include_directories(prefix / 'include', is_system: true),
    compile_args: flags,
    dependencies: cpp.find_library(peer['library'], dirs: folder),
  )}
endforeach

peer_libs = []
found_peers = ''
foreach source, peer_dep : installed_peers + peers
  if peer_dep.found()
    name = source.split('.')[0]
    found_peers += name == 'jolt' ? '&jolt_peer,&jolt_lean_peer,' : '&@0@_peer,'.format(name)
    peer_libs += static_library('adapter_' + name, source,
      include_directories: bench_include,
      dependencies: [peer_dep, world_dep],
    )
  endif
endforeach
