# The library alone, as abut::abut, for add_subdirectory and FetchContent. meson builds and installs the rest.
cmake_minimum_required(VERSION 3.18...3.25)

file(STRINGS meson.build version REGEX "^  version: ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(abut VERSION ${version} LANGUAGES C)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS meson.build sources.txt subprojects/simde.wrap)

set(ABUT_BACKENDS "simd4;avx2;avx512" CACHE STRING
  "Back ends to compile, where the target has them; scalar is always built")
set(ABUT_SIMDE_DIR "" CACHE PATH "The folder that holds simde/, if it is not found by itself")
option(ABUT_ALWAYS_OPTIMIZE "Optimise Abut whatever the build type is" ON)
option(ABUT_ASSERTIONS "Check the invariants of the library itself as it runs, and abort if one fails; slow" OFF)

# Whether C source text compiles for the target, with simd/ and any folders given on the include path.
function(abut_compiles result text)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(folder "${PROJECT_BINARY_DIR}/checks")
  file(WRITE "${folder}/check.c" "${text}\ntypedef int not_empty;\n")
  try_compile(abut_compiled "${folder}" "${folder}/check.c" COMPILE_DEFINITIONS -w
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR}/simd;${ARGN}")
  set(${result} ${abut_compiled} PARENT_SCOPE)
  unset(abut_compiled CACHE)
endfunction()

include(packaging/flags.cmake)

set(backends scalar)
foreach(name IN LISTS ABUT_BACKENDS)
  if(NOT name MATCHES "^(scalar|simd4|avx2|avx512)$")
    message(FATAL_ERROR "ABUT_BACKENDS has ${name}, but may hold only scalar, simd4, avx2 and avx512")
  elseif(name IN_LIST possible_backends AND NOT name IN_LIST backends)
    list(APPEND backends ${name})
  endif()
endforeach()
message(STATUS "Abut's back ends: ${backends}")

set(simde_dir "")
if(NOT backends STREQUAL "scalar")
  include(packaging/simde.cmake)
endif()

foreach(kind once kernel assert)
  file(STRINGS sources.txt ${kind}_sources REGEX "^${kind} ")
  list(TRANSFORM ${kind}_sources REPLACE "^${kind} +" "")
endforeach()

# A target's own flags come after those of the parent project, and so overrule them. As one SHELL: group, none
# is dropped for having been given before.
function(abut_set_up target)
  string(JOIN " " flags ${library_flags} ${ARGN})
  target_compile_options(${target} PRIVATE "SHELL:${flags}")
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${ABUT_ASSERTIONS}>:ABUT_ASSERTIONS=1>)
  target_include_directories(${target} BEFORE PRIVATE include simd src)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11
    C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    INTERPROCEDURAL_OPTIMIZATION OFF
    UNITY_BUILD OFF
  )
endfunction()

add_library(abut ${once_sources})
add_library(abut::abut ALIAS abut)
abut_set_up(abut)
if(ABUT_ASSERTIONS)
  target_sources(abut PRIVATE ${assert_sources})
endif()
target_include_directories(abut INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(abut PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  DEFINE_SYMBOL ABUT_EXPORTS
)
if(UNIX)
  target_link_libraries(abut PRIVATE m)
endif()

foreach(name IN LISTS backends)
  string(TOUPPER ${name} capitals)
  add_library(abut_${name} OBJECT ${kernel_sources})
  abut_set_up(abut_${name} ${kernel_flags} ${${name}_flags})
  target_compile_definitions(abut_${name} PRIVATE ABUT_WIDE_${capitals})
  target_include_directories(abut_${name} SYSTEM BEFORE PRIVATE ${simde_dir})
  target_compile_definitions(abut PRIVATE ABUT_HAS_${capitals})
  target_sources(abut PRIVATE $<TARGET_OBJECTS:abut_${name}>)
endforeach()
