execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
  OUTPUT_VARIABLE pybind11_directory OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 3.1 CONFIG REQUIRED HINTS ${pybind11_directory})

file(GLOB native_sources CONFIGURE_DEPENDS native/*.cpp)
pybind11_add_module(percert-python NO_EXTRAS ${native_sources})
set(package_directory ${CMAKE_CURRENT_BINARY_DIR}/percert)
set_target_properties(percert-python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package_directory})
target_include_directories(percert-python PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(percert-python PRIVATE percert percert_internal)
target_compile_definitions(percert-python PRIVATE PERCERT_VERSION="${PROJECT_VERSION}")
target_compile_options(percert-python PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_options(percert-python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
percert_enable_unity_build(percert-python)

# With links to the sources beside the module, PYTHONPATH=build/python imports the whole package.
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/percert percert/*)
list(REMOVE_ITEM package_files __pycache__)
file(MAKE_DIRECTORY ${package_directory})
foreach(name IN LISTS package_files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/percert/${name} ${package_directory}/${name} SYMBOLIC)
endforeach()
