# Sets simde_dir for CMakeLists.txt: to the system's SIMDe if it is new enough, or else to the one that
# subprojects/simde.wrap names. It stays empty where the compiler finds the headers by itself.

set(simde_dir "${ABUT_SIMDE_DIR}")
# A cross compiler must not be shown the host's headers.
if(NOT simde_dir AND NOT CMAKE_CROSSCOMPILING)
  find_path(abut_simde_found simde/simde-common.h)
  if(abut_simde_found)
    set(simde_dir "${abut_simde_found}")
  endif()
  unset(abut_simde_found CACHE)
endif()

abut_compiles(suitable "#include \"simde_setup.h\"" ${simde_dir})
if(suitable)
  return()
elseif(ABUT_SIMDE_DIR)
  message(FATAL_ERROR "ABUT_SIMDE_DIR holds no SIMDe, or too old a one: see \"SIMDe\" in docs/install.md")
endif()

foreach(key url hash)
  file(STRINGS subprojects/simde.wrap ${key} REGEX "^source_${key} = ")
  string(REPLACE "source_${key} = " "" ${key} "${${key}}")
endforeach()
message(STATUS "SIMDe is missing or too old, so Abut fetches ${url}")

include(FetchContent)
# Its inner folder has only headers, so there is nothing to build.
FetchContent_Declare(simde URL "${url}" URL_HASH SHA256=${hash} SOURCE_SUBDIR simde)
FetchContent_MakeAvailable(simde)
FetchContent_GetProperties(simde SOURCE_DIR simde_dir)
