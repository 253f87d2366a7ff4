# A user's project that fetches Abut from REPOSITORY, or adds the folder CHECKOUT. Its settings would each break
# Abut's build or change its bits, if they reached it.
cmake_minimum_required(VERSION 3.18)
project(consumer C)

set(CMAKE_C_STANDARD 99)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_compile_options(-ffp-contract=off -std=c99 -ffast-math -fno-finite-math-only -ffp-contract=fast
  -Wall -Wextra -Wpadded -Werror)
include_directories(shadow)

if(CHECKOUT)
  add_subdirectory("${CHECKOUT}" abut)
else()
  include(FetchContent)
  FetchContent_Declare(abut GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(abut)
endif()

add_executable(consumer ../consumer.c)
target_compile_options(consumer PRIVATE -Wno-padded)
target_link_libraries(consumer abut::abut)
