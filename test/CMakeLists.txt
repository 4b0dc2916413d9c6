find_package(GTest REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*Test.cpp)
add_executable(LinktuneUnitTests EXCLUDE_FROM_ALL ${unit_sources})
set_target_properties(LinktuneUnitTests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
# Each library that has unit tests adds itself to this property.
get_property(tested GLOBAL PROPERTY LINKTUNE_TESTED_LIBRARIES)
target_link_libraries(LinktuneUnitTests PRIVATE
  ${tested} LinktuneCommon LLVM GTest::gtest_main)
# Optimising the tests' own code would take far longer than running it.
target_compile_options(LinktuneUnitTests PRIVATE -O0)

add_library(LinktuneRunForeign MODULE RunForeign.c)
target_compile_definitions(LinktuneRunForeign PRIVATE _GNU_SOURCE)
target_link_libraries(LinktuneRunForeign PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(LinktuneRunForeign PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)

add_subdirectory(fuzz)
add_subdirectory(threads)
