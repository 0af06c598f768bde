# The compiler requirement, the language standard and the warnings, for percert and for a standalone
# build of the checker. Clang serves the linter and the fuzzer.
if(NOT ((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
     OR (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)))
  message(FATAL_ERROR "percert requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to GCC 16 (for example "
    "CXX=g++-16), delete ${CMAKE_BINARY_DIR}/CMakeCache.txt, and configure again.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Designated initializers name only the options that differ from their defaults.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

# A release is built at -O2. Large targets also skip the passes that cost the most compile time and
# gain the least in their code.
add_compile_options($<$<CONFIG:Release>:-O2>)
set(percert_skip_slow_passes -fno-gcse -fno-ipa-icf -fno-partial-inlining -fno-schedule-insns2
  -fno-thread-jumps -fno-tree-vrp -fstack-reuse=none)
list(TRANSFORM percert_skip_slow_passes REPLACE ".+" "$<$<CXX_COMPILER_ID:GNU>:\\0>")
