file(GLOB target_sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(percert-fuzz-targets STATIC ${target_sources})
target_include_directories(percert-fuzz-targets PUBLIC .)
target_link_libraries(percert-fuzz-targets PUBLIC percert::percert percert_checker percert_internal)
percert_enable_unity_build(percert-fuzz-targets)

if(PERCERT_FUZZ)
  add_executable(percert-fuzz libfuzzer_main.cpp)
  target_link_libraries(percert-fuzz PRIVATE percert-fuzz-targets)
  target_link_options(percert-fuzz PRIVATE -fsanitize=fuzzer)
  # Only the library's coverage guides the fuzzer, not that of the reference implementations.
  target_compile_options(percert-fuzz-targets PUBLIC -fno-sanitize=all)
  return()
endif()

# The run time is spent in the library, so -O0 only shortens the build.
target_compile_options(percert-fuzz-targets PUBLIC -O0)
add_executable(percert-replay replay_main.cpp)
target_link_libraries(percert-replay PRIVATE percert-fuzz-targets)

add_executable(percert-differential differential/main.cpp differential/edge_case_sample.cpp
  ${PROJECT_SOURCE_DIR}/tests/test_support/random.cpp)
target_include_directories(percert-differential PRIVATE . ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(percert-differential PRIVATE percert::percert percert_checker percert_internal)
target_compile_options(percert-differential PRIVATE -O1)
percert_enable_unity_build(percert-differential)

# Never built: it only provides a compile command for the linter.
add_library(percert-fuzz-main OBJECT EXCLUDE_FROM_ALL libfuzzer_main.cpp)
target_link_libraries(percert-fuzz-main PRIVATE percert-fuzz-targets)

add_test(NAME "the fuzz targets pass their seeds"
  COMMAND sh -ec "rm -rf seeds; \"$0\" \"$1\" seeds; \"$2\" seeds"
          ${CMAKE_CURRENT_SOURCE_DIR}/make-seeds $<TARGET_FILE:percert-command>
          $<TARGET_FILE:percert-replay>)
add_test(NAME "the native solver, Z3, training and the checker agree"
  COMMAND percert-differential 1000)
