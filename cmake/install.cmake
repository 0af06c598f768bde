# What is installed, by component. pyproject.toml and scripts/build-wheel choose among them.
install(TARGETS percert-command COMPONENT commands)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/percert)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(percert-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS percert percert_checker EXPORT percert-targets COMPONENT library)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE COMPONENT library)
install(EXPORT percert-targets NAMESPACE percert:: DESTINATION ${package_directory} COMPONENT library)
install(FILES cmake/percert-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/percert-config-version.cmake
        DESTINATION ${package_directory} COMPONENT library)

if(SKBUILD)
  install(TARGETS percert-python DESTINATION percert COMPONENT python)
endif()
