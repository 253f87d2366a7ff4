# A user's project, with Abut installed.
cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)
find_package(abut 1.0 REQUIRED)

add_executable(shared ../consumer.c)
target_link_libraries(shared abut::abut)

add_executable(static ../consumer.c)
target_link_libraries(static abut::static)

configure_file(../consumer.c consumer.cpp COPYONLY)
add_executable(cplusplus "${CMAKE_CURRENT_BINARY_DIR}/consumer.cpp")
target_link_libraries(cplusplus abut::abut)
