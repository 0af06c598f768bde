find_package(Catch2 REQUIRED)

file(GLOB checker_test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(percert-check-tests ${checker_test_sources})
target_link_libraries(percert-check-tests PRIVATE
  percert_checker Catch2::Catch2WithMain nlohmann_json::nlohmann_json)
target_compile_definitions(percert-check-tests PRIVATE
  PERCERT_CHECK_PROGRAM="$<TARGET_FILE:percert-check>"
  PERCERT_CHECK_EXAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/certificates")
target_compile_options(percert-check-tests PRIVATE -O0)
set_target_properties(percert-check-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(percert-check-tests percert-check)
add_test(NAME percert-check COMMAND percert-check-tests)
