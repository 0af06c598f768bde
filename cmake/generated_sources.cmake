# Source files that the configure step writes.

# Writes the Lean library's modules to lean_modules.inc, as {name, text} pairs.
function(percert_embed_lean_library interface_target)
  file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proofs_check/lean/Percert/*.lean)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
  set(entries "")
  foreach(module IN LISTS modules)
    cmake_path(GET module STEM name)
    file(READ ${module} text)
    string(APPEND entries "{\"${name}\", R\"lean(${text})lean\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT generated/lean_modules.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${interface_target} SYSTEM INTERFACE
    ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# Writes a header that includes the public headers of all modules.
function(percert_generate_umbrella_header path)
  get_property(headers GLOBAL PROPERTY percert_public_headers)
  list(SORT headers)
  list(TRANSFORM headers REPLACE ".+" "#include \"percert/\\0\"\n")
  list(JOIN headers "" includes)
  file(CONFIGURE OUTPUT ${path} @ONLY
    CONTENT "/// @file\n/// The whole library.\n#pragma once\n\n@includes@")
endfunction()
