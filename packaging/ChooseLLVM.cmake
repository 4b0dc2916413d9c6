# Finds the LLVM to build Linktune for. Sets LINKTUNE_LLVM_VERSIONS to the
# supported major versions, newest first.

set(list ${PROJECT_SOURCE_DIR}/llvm-versions.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
file(STRINGS ${list} LINKTUNE_LLVM_VERSIONS REGEX "^[0-9]")
list(TRANSFORM LINKTUNE_LLVM_VERSIONS REPLACE " .*" "")
list(GET LINKTUNE_LLVM_VERSIONS 0 newest)
list(GET LINKTUNE_LLVM_VERSIONS -1 oldest)

# By default, use the LLVM of the Clang that compiles this build.
set(llvm_hints "")
foreach(language C CXX)
  separate_arguments(arguments UNIX_COMMAND
    "${CMAKE_${language}_COMPILER_ARG1}")
  execute_process(
    COMMAND ${CMAKE_${language}_COMPILER} ${arguments} -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(resources MATCHES "^(.*)/lib[^/]*/clang/([0-9]+)$"
      AND CMAKE_MATCH_2 GREATER_EQUAL oldest)
    list(APPEND llvm_hints ${CMAKE_MATCH_1})
  endif()
endforeach()
list(TRANSFORM LINKTUNE_LLVM_VERSIONS PREPEND /usr/lib/llvm-
  OUTPUT_VARIABLE debian_prefixes)
find_package(LLVM REQUIRED CONFIG HINTS ${llvm_hints} ${debian_prefixes})

if(LLVM_VERSION_MAJOR LESS oldest)
  message(FATAL_ERROR "Linktune needs LLVM ${oldest} to ${newest}, but found "
    "${LLVM_PACKAGE_VERSION}. Set LLVM_DIR, or run scripts/build.")
elseif(LLVM_VERSION_MAJOR GREATER newest)
  message(WARNING "Linktune is tested with LLVM ${oldest} to ${newest}, and "
    "not with ${LLVM_PACKAGE_VERSION}. If it builds, run its tests before you "
    "rely on it.")
endif()
