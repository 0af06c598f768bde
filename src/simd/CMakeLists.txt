# The dispatcher, and kernels/*.cpp compiled once for each vector level. Only Highway's headers are
# used: linking libhwy would add 6 ms to each start. kernels/highway.hpp says why no -m flag may be
# added here.
percert_add_module(LINKS support SOURCES dispatch.cpp)

file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.cpp)

function(percert_add_vector_level level highway_target)
  add_library(percert_simd_${level} OBJECT ${kernel_sources})
  percert_enable_unity_build(percert_simd_${level})
  target_include_directories(percert_simd_${level} PRIVATE ..)
  target_link_libraries(percert_simd_${level} PRIVATE $<COMPILE_ONLY:hwy::hwy>)
  target_compile_definitions(percert_simd_${level} PRIVATE
    PERCERT_VECTOR_LEVEL=${level} HWY_BASELINE_TARGETS=${highway_target})
  set_property(GLOBAL APPEND PROPERTY percert_objects $<TARGET_OBJECTS:percert_simd_${level}>)
endfunction()

# get_kernels() in dispatch.hpp selects from the same levels.
percert_add_vector_level(portable HWY_EMU128)
# Optimizing the emulated vectors further would double the build time of this directory.
target_compile_options(percert_simd_portable PRIVATE $<$<CONFIG:Release>:-O1>)
if(CMAKE_CXX_COMPILER_ARCHITECTURE_ID STREQUAL x86_64)
  percert_add_vector_level(baseline HWY_SSE4)
  percert_add_vector_level(avx2 HWY_AVX2)
  percert_add_vector_level(avx512 HWY_AVX3)
elseif(CMAKE_CXX_COMPILER_ARCHITECTURE_ID MATCHES "^(aarch64|arm64)$")
  percert_add_vector_level(baseline HWY_NEON)
endif()
