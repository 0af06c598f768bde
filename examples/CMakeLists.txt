# A project of its own, built against an installed percert:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 4.4)
project(percert-examples LANGUAGES CXX)

find_package(percert REQUIRED)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  add_executable(${name} ${program})
  target_link_libraries(${name} PRIVATE percert::percert)
endforeach()
