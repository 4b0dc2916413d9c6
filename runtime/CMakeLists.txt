# Code that a link brings into the program. It is compiled to bitcode by the
# Clang that Linktune serves, and the plugin holds the bytes.

set(flags -std=c++17 -O2 -fPIC -fsized-deallocation -Wall -Wextra
  $<$<BOOL:${LINKTUNE_WERROR}>:-Werror>
  # The program accesses the same memory through other types.
  -fno-strict-aliasing
  # The link decides these, for the processor that the program is built for.
  -fno-unroll-loops -fno-vectorize -fno-slp-vectorize)

# embed(NAME SOURCE... [FLAGS FLAG...])
function(embed name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" FLAGS)
  set(parts "")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    set(part ${name}-${source}.bc)
    list(APPEND parts ${part})
    add_custom_command(OUTPUT ${part} VERBATIM COMMAND_EXPAND_LISTS
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang ${flags} ${arg_FLAGS}
        -I ${PROJECT_SOURCE_DIR} -emit-llvm
        -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${part}
      DEPENDS ${source} FastPath.h FreeLists.h Suffixes.h)
  endforeach()
  add_custom_command(OUTPUT ${name}.inc VERBATIM
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${name}.bc
    COMMAND ${CMAKE_COMMAND} -Dname=${name}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/ListBytes.cmake
    DEPENDS ${parts} ListBytes.cmake)
  target_sources(LinktuneRuntime PRIVATE ${name}.inc)
  target_sources(LinktuneRuntimeLint PRIVATE ${arg_UNPARSED_ARGUMENTS})
endfunction()

add_library(LinktuneRuntime STATIC Bitcode.cpp)
target_link_libraries(LinktuneRuntime PUBLIC LinktuneCommon)
target_include_directories(LinktuneRuntime PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# This is never built. It tells clang-tidy how to compile the sources.
add_library(LinktuneRuntimeLint OBJECT EXCLUDE_FROM_ALL)
target_include_directories(LinktuneRuntimeLint PRIVATE ${PROJECT_SOURCE_DIR})

# These use only Clang's own headers, so any machine builds them for any other.
foreach(processor x86_64 aarch64)
  embed(FastPaths-${processor} Casts.cpp Containers.cpp Strings.cpp
    FLAGS --target=${processor}-linux-gnu -nostdlibinc)
endforeach()
embed(Operators Operators.cpp)
# A C program has no personality routine.
embed(Malloc Malloc.cpp FLAGS -fno-exceptions)
