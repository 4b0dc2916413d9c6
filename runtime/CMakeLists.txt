# Code that a link brings into the program. It is compiled to bitcode by the
# Clang that Linktune serves, and the plugin holds the bytes.

set(flags -std=c++17 -O2 -fPIC -fsized-deallocation -Wall -Wextra
  $<$<BOOL:${LINKTUNE_WERROR}>:-Werror>
  # The program's view of the same memory has other types.
  -fno-strict-aliasing
  # The link decides these, for the processor that the program is built for.
  -fno-unroll-loops -fno-vectorize -fno-slp-vectorize)

function(embed name)
  list(TRANSFORM ARGN APPEND .bc OUTPUT_VARIABLE parts)
  foreach(source IN LISTS ARGN)
    add_custom_command(OUTPUT ${source}.bc VERBATIM COMMAND_EXPAND_LISTS
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang ${flags} -I ${PROJECT_SOURCE_DIR}
        -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${source}.bc
      DEPENDS ${source} FastPath.h FreeLists.h Suffixes.h)
  endforeach()
  add_custom_command(OUTPUT ${name}.inc VERBATIM
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${name}.bc
    COMMAND ${CMAKE_COMMAND} -Dname=${name}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/ListBytes.cmake
    DEPENDS ${parts} ListBytes.cmake)
  target_sources(LinktuneRuntime PRIVATE ${name}.inc)
  target_sources(LinktuneRuntimeLint PRIVATE ${ARGN})
endfunction()

add_library(LinktuneRuntime STATIC Bitcode.cpp)
target_link_libraries(LinktuneRuntime PUBLIC LinktuneCommon)
target_include_directories(LinktuneRuntime PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# This is never built. It tells clang-tidy how to compile the sources.
add_library(LinktuneRuntimeLint OBJECT EXCLUDE_FROM_ALL)
target_include_directories(LinktuneRuntimeLint PRIVATE ${PROJECT_SOURCE_DIR})

embed(FastPaths Casts.cpp Containers.cpp Strings.cpp)
embed(Operators Operators.cpp)
# A C program has no personality routine.
list(APPEND flags -fno-exceptions)
embed(Malloc Malloc.cpp)
