# Checks that a project's compilers and linker can load one of the plugins.

# Sets out_major to the version of the plugin that suits the compilers of a
# directory, or out_problem to what is wrong and its remedy. The global property
# LINKTUNE_VERSIONS lists the plugins that there are.
function(_linktune_check_toolchain directory out_major out_problem)
  get_property(versions GLOBAL PROPERTY LINKTUNE_VERSIONS)
  if(NOT versions)
    set(${out_problem} "Linktune's plugin is missing; build or install \
Linktune again, and move 'bin' and 'lib' only together." PARENT_SCOPE)
    return()
  endif()
  list(JOIN versions " or " served)
  set(problem "Linktune needs the language C or CXX; call project() first.")

  foreach(language C CXX)
    foreach(fact "" _ARG1 _ID _VERSION)
      get_directory_property(compiler${fact} DIRECTORY "${directory}"
        DEFINITION CMAKE_${language}_COMPILER${fact})
    endforeach()
    if(NOT compiler_ID)
      continue()
    endif()
    string(REGEX MATCH "^[0-9]+" major "${compiler_VERSION}")
    if(NOT compiler_ID STREQUAL "Clang" OR NOT major IN_LIST versions)
      list(GET versions 0 major)
      set(problem "This Linktune is for Clang ${served}, but the ${language} \
compiler is ${compiler_ID} ${compiler_VERSION} (${compiler}). Configure a new \
build folder with -DCMAKE_C_COMPILER=clang-${major} \
-DCMAKE_CXX_COMPILER=clang++-${major}.")
      break()
    endif()
    # The next language must agree with this one.
    set(versions ${major})
    # With CC="ccache clang", Clang is the first argument. And the flags may say
    # where the linker is.
    separate_arguments(flags UNIX_COMMAND
      "${compiler_ARG1} ${CMAKE_${language}_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
    _linktune_check_linker("${compiler}" "${flags}" ${major} problem)
    if(problem)
      break()
    endif()
  endforeach()

  set(${out_major} ${major} PARENT_SCOPE)
  set(${out_problem} "${problem}" PARENT_SCOPE)
endfunction()

# Checks that the compiler finds its LLD. The global property LINKTUNE_LD_PATH
# gets the option that names it: the --ld-path in `flags` if that is the right
# LLD, and otherwise one that has Clang look in its usual places.
function(_linktune_check_linker compiler flags major out_problem)
  set(${out_problem} "" PARENT_SCOPE)
  get_property(checked GLOBAL PROPERTY LINKTUNE_CHECKED_COMPILERS)
  if(compiler IN_LIST checked)
    return()
  endif()
  set(own "${flags}")
  list(FILTER own INCLUDE REGEX "^--ld-path=")
  list(POP_BACK own last)
  foreach(option IN LISTS last ITEMS --ld-path=ld.lld)
    execute_process(COMMAND "${compiler}" ${flags} -fuse-ld=lld "${option}"
      -Wl,--version OUTPUT_VARIABLE banner ERROR_VARIABLE banner)
    if(banner MATCHES "LLD ${major}\\.")
      set_property(GLOBAL APPEND PROPERTY LINKTUNE_CHECKED_COMPILERS
        "${compiler}")
      set_property(GLOBAL PROPERTY LINKTUNE_LD_PATH "${option}")
      return()
    endif()
  endforeach()
  string(REGEX MATCH "^[^\n]+" banner "${banner}")
  set(${out_problem} "Linktune needs LLD ${major}, which ${compiler} does \
not find (${banner}). Install the package lld-${major}." PARENT_SCOPE)
endfunction()
