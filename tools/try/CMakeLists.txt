# A trial records, and reads /proc with the recorder's code.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# The arithmetic has tests of its own.
add_library(LinktuneTry STATIC Outputs.cpp Statistics.cpp)
target_link_libraries(LinktuneTry PUBLIC LinktuneSupport)
set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktuneTry)

target_sources(linktune PRIVATE ../Try.cpp
  Builder.cpp Compiler.cpp Files.cpp LinkedFile.cpp Meter.cpp Progress.cpp
  ProjectBuild.cpp ProjectBuilder.cpp Race.cpp Results.cpp Runner.cpp
  Summary.cpp Test.cpp Trial.cpp Tune.cpp Variant.cpp Workspace.cpp)
target_link_libraries(linktune PRIVATE LinktuneTry)
