include(${PROJECT_SOURCE_DIR}/cmake/modules.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/generated_sources.cmake)

add_library(percert_dependencies INTERFACE)
target_link_libraries(percert_dependencies INTERFACE Boost::headers nlohmann_json::nlohmann_json
  dragonbox::dragonbox ${percert_private_libraries} percert::gmp)
percert_embed_lean_library(percert_dependencies)

# Every header of every module, for the front ends, the tests and the large translation units.
add_library(percert_internal INTERFACE)
target_include_directories(percert_internal INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(percert_internal INTERFACE percert_dependencies)

if(PERCERT_UNITY STREQUAL module OR NOT PERCERT_UNITY)
  percert_add_precompiled_headers()
else()
  set(percert_is_amalgamated TRUE)
endif()

file(GLOB module_lists CONFIGURE_DEPENDS */CMakeLists.txt features/*/CMakeLists.txt)
list(FILTER module_lists EXCLUDE REGEX "/cli/CMakeLists.txt$")
foreach(module_list IN LISTS module_lists)
  cmake_path(GET module_list PARENT_PATH module_directory)
  add_subdirectory(${module_directory})
endforeach()
if(percert_is_amalgamated)
  include(${PROJECT_SOURCE_DIR}/cmake/optimization_levels.cmake)
endif()
percert_generate_umbrella_header(${PROJECT_BINARY_DIR}/include/percert/percert.hpp)

get_property(objects GLOBAL PROPERTY percert_objects)
add_library(percert STATIC ${objects})
add_library(percert::percert ALIAS percert)
target_compile_features(percert PUBLIC cxx_std_23)
target_include_directories(percert PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(percert
  PUBLIC Boost::headers percert::gmp
  PRIVATE percert_checker ${percert_private_libraries})

add_subdirectory(cli)
