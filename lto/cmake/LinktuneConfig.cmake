# What find_package(Linktune) reads. It defines linktune_optimize(), and the
# target Linktune::linktune, which is the command for the project's Clang.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(Linktune_FOUND FALSE)
  set(Linktune_NOT_FOUND_MESSAGE "Linktune needs CMake 3.25 or later.")
  return()
endif()

cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/LinktuneOptimize.cmake")

if(NOT TARGET Linktune::linktune)
  block(PROPAGATE Linktune_FOUND Linktune_NOT_FOUND_MESSAGE)
    # Where /lib is a link to /usr/lib, CMake may have found this file under
    # either.
    file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" here)
    cmake_path(SET prefix NORMALIZE "${here}/../../../")
    # The plugins that are there, newest first. The folder's own name must not
    # be taken for a pattern.
    set(folder "${prefix}lib/linktune")
    string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${folder}")
    file(GLOB versions RELATIVE "${folder}" "${pattern}/Linktune-[0-9][0-9].so")
    list(TRANSFORM versions REPLACE "[^0-9]" "")
    list(REVERSE versions)
    set_property(GLOBAL PROPERTY LINKTUNE_VERSIONS ${versions})

    _linktune_check_toolchain("${CMAKE_CURRENT_BINARY_DIR}" major problem)
    if(problem)
      set(Linktune_FOUND FALSE)
      set(Linktune_NOT_FOUND_MESSAGE "${problem}")
    else()
      set_property(GLOBAL PROPERTY LINKTUNE_VERSIONS ${major})
      add_executable(Linktune::linktune IMPORTED GLOBAL)
      set_target_properties(Linktune::linktune PROPERTIES
        IMPORTED_LOCATION "${prefix}bin/linktune-${major}")
    endif()
  endblock()
endif()
