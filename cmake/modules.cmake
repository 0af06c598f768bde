# Each directory of src/ with a CMakeLists.txt is a module. docs/architecture.md lists them.

# Declares the current directory as the module percert_<directory name>.
#   LINKS    the modules whose headers it may include, directly or through their own LINKS
#   HEADERS  its public headers, relative to include/percert
#   SOURCES  by default, every .cpp file under the directory
#
# The target's include directory holds only symbolic links to the module's own headers, so including
# a header of a module that is not linked fails to compile. With PERCERT_UNITY=ON the sources are
# compiled in a few large translation units instead; see optimization_levels.cmake.
function(percert_add_module)
  cmake_parse_arguments(PARSE_ARGV 0 module "" "" "LINKS;HEADERS;SOURCES")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  if(NOT module_SOURCES)
    file(GLOB_RECURSE module_SOURCES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  endif()
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src
    OUTPUT_VARIABLE relative_directory)
  set_property(GLOBAL APPEND PROPERTY percert_public_headers ${module_HEADERS})
  if(percert_is_amalgamated)
    list(TRANSFORM module_SOURCES PREPEND ${relative_directory}/)
    set_property(GLOBAL APPEND PROPERTY percert_sources ${module_SOURCES})
    return()
  endif()

  set(include_directory ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(REMOVE_RECURSE ${include_directory})
  percert_create_link(${CMAKE_CURRENT_SOURCE_DIR} ${include_directory}/${relative_directory})
  foreach(header IN LISTS module_HEADERS)
    percert_create_link(${PROJECT_SOURCE_DIR}/include/percert/${header}
      ${include_directory}/percert/${header})
  endforeach()

  set(target percert_${name})
  add_library(${target} OBJECT ${module_SOURCES})
  target_include_directories(${target} PUBLIC ${include_directory})
  list(TRANSFORM module_LINKS PREPEND percert_)
  target_link_libraries(${target} PUBLIC ${module_LINKS} PRIVATE percert_dependencies)
  target_precompile_headers(${target} REUSE_FROM percert_precompiled)
  percert_enable_unity_build(${target})
  set_property(GLOBAL APPEND PROPERTY percert_objects $<TARGET_OBJECTS:${target}>)
endfunction()

function(percert_create_link original link)
  cmake_path(GET link PARENT_PATH directory)
  file(MAKE_DIRECTORY ${directory})
  file(CREATE_LINK ${original} ${link} SYMBOLIC)
endfunction()
