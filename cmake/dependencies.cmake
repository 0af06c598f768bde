# Finds what the library links, and lists the Debian packages of what is missing in
# percert_missing. The installed package includes this file too.
set(percert_missing "")

# The arguments after the first two go to find_package.
macro(percert_find_package debian_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND percert_missing ${debian_package})
  endif()
endmacro()

# Defines percert::<library> for a library that ships no CMake package. Further arguments are the
# file names to look for, in order of preference.
macro(percert_find_library debian_package library header)
  find_path(PERCERT_${library}_INCLUDE ${header})
  find_library(PERCERT_${library}_LIBRARY NAMES ${ARGN} ${library})
  if(NOT PERCERT_${library}_INCLUDE OR NOT PERCERT_${library}_LIBRARY)
    list(APPEND percert_missing ${debian_package})
  elseif(NOT TARGET percert::${library})
    add_library(percert::${library} UNKNOWN IMPORTED)
    set_target_properties(percert::${library} PROPERTIES
      IMPORTED_LOCATION ${PERCERT_${library}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${PERCERT_${library}_INCLUDE})
  endif()
endmacro()

function(percert_describe_missing variable)
  list(JOIN percert_missing " " packages)
  string(CONCAT text "percert needs libraries that are missing or too old. "
    "Install these Debian packages, or your system's equivalents:\n"
    "  sudo apt-get install ${packages}\n")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

percert_find_package(libboost-dev Boost 1.74 CONFIG)
percert_find_package(libfmt-dev fmt 9)
percert_find_package(libc6-dev Iconv)
percert_find_package(libc6-dev Threads)
percert_find_package(zlib1g-dev ZLIB)
# The shared libarchive loads libxml2 and ICU, which costs every run 3 ms. The static one needs only
# the decompression libraries.
percert_find_library(libarchive-dev archive archive.h libarchive.a)
percert_find_library(libbz2-dev bz2 bzlib.h)
percert_find_library(liblzma-dev lzma lzma.h)
percert_find_library(libarchive-dev zstd archive.h zstd libzstd.so.1)
percert_find_library(libcsv-dev csv csv.h)
percert_find_library(libgmp-dev gmp gmp.h)
percert_find_library(libmpfi-dev mpfi mpfi.h)
percert_find_library(libmpfr-dev mpfr mpfr.h)
percert_find_library(libutf8proc-dev utf8proc utf8proc.h)
percert_find_library(libz3-dev z3 z3++.h)

# What the library links without showing it in its headers.
set(percert_private_libraries fmt::fmt percert::csv percert::mpfi percert::mpfr percert::utf8proc
  percert::z3 percert::archive percert::bz2 percert::lzma percert::zstd
  Iconv::Iconv Threads::Threads ZLIB::ZLIB)
