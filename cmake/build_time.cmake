# Unity builds and precompiled headers. docs/architecture.md has the measurements.

# Files in one translation unit share the parsing of headers and the instantiation of templates,
# which is half of their compile time. Names with internal linkage must be unique in the target.
function(percert_enable_unity_build target)
  if(PERCERT_UNITY)
    set_target_properties(${target} PROPERTIES
      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_RELOCATABLE ON)
  endif()
endfunction()

# The same, with one translation unit for each directory of the target.
function(percert_enable_unity_build_by_directory target)
  percert_enable_unity_build(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(RELATIVE_PATH directory)
    string(MAKE_C_IDENTIFIER ${directory} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

set(percert_common_headers
  <algorithm> <array> <atomic> <bit> <chrono> <cmath> <expected> <filesystem> <functional> <map>
  <memory> <mutex> <numeric> <optional> <ranges> <set> <span> <string> <unordered_map> <variant>
  <vector> <boost/multiprecision/gmp.hpp> <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp>)

# Defines percert_precompiled, whose precompiled headers every module reuses.
function(percert_add_precompiled_headers)
  file(CONFIGURE OUTPUT generated/empty.cpp CONTENT "")
  add_library(percert_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/generated/empty.cpp)
  target_link_libraries(percert_precompiled PRIVATE percert_dependencies)
  target_precompile_headers(percert_precompiled PRIVATE ${percert_common_headers})
endfunction()
