# Takes the place of SIMDe's own build. Abut needs only the headers.
project('simde')
simde_dep = declare_dependency(include_directories: '.')
