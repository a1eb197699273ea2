# The command needs every dependency of the loaders. The library and the Python package build with a compiler
# alone: they leave out what is missing, and say so when a file needs it.
if(BRUSHFIRE_CLI)
  return()
endif()

if(NOT DEFINED BRUSHFIRE_ARCHIVES)
  find_package(LibArchive QUIET)
  find_package(ZLIB QUIET)
  if(NOT LibArchive_FOUND OR NOT ZLIB_FOUND)
    message(STATUS "Brushfire will read no compressed files: libarchive or zlib is missing")
    set(BRUSHFIRE_ARCHIVES OFF)
  endif()
endif()

if(SKBUILD) # a wheel takes Expat in, so that it imports on a machine without
  find_library(EXPAT_LIBRARY NAMES libexpat.a expat)
endif()
if(NOT DEFINED BRUSHFIRE_GRAPHML)
  find_package(EXPAT QUIET)
  if(NOT EXPAT_FOUND)
    message(STATUS "Brushfire will read no GraphML: Expat is missing")
    set(BRUSHFIRE_GRAPHML OFF)
  endif()
endif()

find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  message(STATUS "Brushfire will read and write no .bfg files and no index files: xxhash.h is missing")
  set(XXHASH_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/no_xxhash")
endif()
