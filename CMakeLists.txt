cmake_minimum_required(VERSION 3.25)
project(Linktune VERSION 0.1.0 LANGUAGES C CXX)

option(LINKTUNE_TESTS "Build the tests" ON)
option(LINKTUNE_WERROR "Treat compiler warnings as errors" OFF)

find_package(LLVM REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR MATCHES "^(19|22)$")
  message(FATAL_ERROR "Linktune needs LLVM 22 or 19, but found "
    "${LLVM_PACKAGE_VERSION}. Set LLVM_DIR, or run scripts/build.")
endif()

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out as an installation is, so the command finds the
# plugin by the same relative path in both.
set(LINKTUNE_LIBDIR lib/linktune)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LINKTUNE_LIBDIR})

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

add_subdirectory(plugin)
add_subdirectory(lto)
add_subdirectory(tools)
add_subdirectory(bench/micro)
add_subdirectory(model)
if(LINKTUNE_TESTS)
  add_subdirectory(test)
endif()
