# find_package(percert) gives the target percert::percert.
cmake_policy(VERSION 4.4)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
if(percert_missing)
  percert_describe_missing(percert_NOT_FOUND_MESSAGE)
  set(percert_FOUND FALSE)
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/percert-targets.cmake)
