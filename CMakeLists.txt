cmake_minimum_required(VERSION 3.25)

# An enclosing project in C has not chosen a C++ compiler. Take its Clang's.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND NOT DEFINED ENV{CXX})
  string(REGEX MATCH "^[0-9]+" major ${CMAKE_C_COMPILER_VERSION})
  cmake_path(GET CMAKE_C_COMPILER PARENT_PATH folder)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-${major} clang++
    HINTS ${folder})
endif()

project(Linktune VERSION 0.2.0 LANGUAGES C CXX)

option(LINKTUNE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LINKTUNE_INSTALL "Add the rules that install" ${PROJECT_IS_TOP_LEVEL})
option(LINKTUNE_WERROR "Treat compiler warnings as errors" OFF)

include(packaging/ChooseLLVM.cmake)

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT multi_config)
    set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
  endif()
else()
  include(packaging/Subproject.cmake)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree is laid out as an installation is, so the command finds the
# plugin by the same relative path in both.
set(LINKTUNE_LIBDIR lib/linktune)
set(LINKTUNE_CMAKEDIR lib/cmake/Linktune-${LLVM_VERSION_MAJOR})
set(LINKTUNE_BUILD_PREFIX ${PROJECT_BINARY_DIR})
if(multi_config)
  string(APPEND LINKTUNE_BUILD_PREFIX /$<CONFIG>)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${LINKTUNE_BUILD_PREFIX}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${LINKTUNE_BUILD_PREFIX}/${LINKTUNE_LIBDIR})

# What every target compiles with. It brings LLVM's headers but not libLLVM:
# the plugin must use the copy in the process that loads it.
add_library(LinktuneCommon INTERFACE)
target_include_directories(LinktuneCommon INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(LinktuneCommon SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# Fused multiply-adds would let the estimates, and so the program that comes
# out, depend on the processor that the plugin was built for.
target_compile_options(LinktuneCommon INTERFACE
  -Wall -Wextra -fno-exceptions -ffp-contract=off
  $<$<BOOL:${LINKTUNE_WERROR}>:-Werror>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# Most of the time of a compile goes to LLVM's headers. The libraries that work
# on IR have a precompiled header of their own, and most others share this one.
file(CONFIGURE OUTPUT Headers.cpp CONTENT "")
add_library(LinktuneHeaders OBJECT ${PROJECT_BINARY_DIR}/Headers.cpp)
target_link_libraries(LinktuneHeaders PRIVATE LinktuneCommon)
target_precompile_headers(LinktuneHeaders PRIVATE
  <llvm/ADT/MapVector.h>
  <llvm/ADT/StringExtras.h>
  <llvm/DebugInfo/DWARF/DWARFContext.h>
  <llvm/Object/ELFObjectFile.h>
  <llvm/ProfileData/SampleProfReader.h>
  <llvm/Support/CommandLine.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>)

add_subdirectory(runtime)
add_subdirectory(plugin)
add_subdirectory(lto)
add_subdirectory(tools)
foreach(target LinktuneConvert LinktuneImport LinktuneProfile LinktuneRemarks
    LinktuneReport linktune)
  target_precompile_headers(${target} REUSE_FROM LinktuneHeaders)
endforeach()
# The header was not compiled for an executable.
target_compile_options(linktune PRIVATE -fPIC)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench/micro)
  add_subdirectory(model)
endif()
if(LINKTUNE_INSTALL)
  add_subdirectory(packaging)
endif()
if(LINKTUNE_TESTS)
  add_subdirectory(test)
endif()
