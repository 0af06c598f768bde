# Builds alone or as a part of percert, and uses nothing from outside this directory.
cmake_minimum_required(VERSION 4.4)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(percert-check VERSION 0.1.0 LANGUAGES CXX)
  option(PERCERT_TESTS "Build the tests" OFF)
  include(cmake/toolchain.cmake)
  include(GNUInstallDirs)
  enable_testing()
endif()

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB checker_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER checker_sources EXCLUDE REGEX "/main.cpp$")
add_library(percert_checker STATIC ${checker_sources})
target_include_directories(percert_checker PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(percert_checker PRIVATE Boost::headers
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_options(percert_checker PRIVATE ${percert_skip_slow_passes})
set_target_properties(percert_checker PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  UNITY_BUILD_RELOCATABLE ON)

add_executable(percert-check src/main.cpp)
target_link_libraries(percert-check PRIVATE percert_checker)
target_compile_definitions(percert-check PRIVATE PERCERT_CHECK_VERSION="${PROJECT_VERSION}")
install(TARGETS percert-check RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})

if(PERCERT_TESTS)
  add_subdirectory(tests)
endif()
