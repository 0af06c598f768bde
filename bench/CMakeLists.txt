file(GLOB drivers CONFIGURE_DEPENDS drivers/*.cpp)
list(FILTER drivers EXCLUDE REGEX "/kernels[.]cpp$")
foreach(driver IN LISTS drivers)
  cmake_path(GET driver STEM name)
  add_executable(percert-bench-${name} ${driver})
  target_link_libraries(percert-bench-${name} PRIVATE percert::percert percert_internal)
endforeach()

# The kernels' references come from the tests, and are compiled here as optimized scalar code.
file(GLOB kernel_cases CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/simd/cases/*.cpp)
add_executable(percert-bench-kernels drivers/kernels.cpp ${kernel_cases})
target_link_libraries(percert-bench-kernels PRIVATE percert::percert)
percert_enable_unity_build(percert-bench-kernels)
target_include_directories(percert-bench-kernels PRIVATE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(percert-bench-kernels PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)
