file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(percert-tests ${test_sources})
target_include_directories(percert-tests PRIVATE .)
target_link_libraries(percert-tests PRIVATE percert::percert percert_internal Catch2::Catch2WithMain)
target_compile_definitions(percert-tests PRIVATE
  PERCERT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PERCERT_BINARY_DIR="${PROJECT_BINARY_DIR}")
# The run time is spent in the library, so the tests are not optimized.
target_compile_options(percert-tests PRIVATE -O0)
# Tests are edited more often than the library, so their translation units stay small.
percert_enable_unity_build_by_directory(percert-tests)
target_precompile_headers(percert-tests PRIVATE ${percert_common_headers} <random>
  ${CMAKE_CURRENT_SOURCE_DIR}/test_support/catch.hpp)

list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR})
include(Catch)
catch_discover_tests(percert-tests PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
add_dependencies(percert-tests percert-command percert-check)

if(NOT PERCERT_SANITIZE)
  add_test(NAME "the installed package builds and runs the examples"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
            -Wall ${CMAKE_GENERATOR})
endif()

# Never built here: it tells the linter how the examples compile.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp)
add_library(percert-examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(percert-examples PRIVATE percert::percert)
