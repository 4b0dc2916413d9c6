add_library(LinktuneRecord STATIC
  Burst.cpp CodeFiles.cpp Countdown.cpp LibraryCalls.cpp Outside.cpp Pacer.cpp
  Report.cpp Tally.cpp)
target_link_libraries(LinktuneRecord PUBLIC LinktuneConvert LinktuneRemarks)
set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktuneRecord)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND
   CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(linux)
  add_subdirectory(x86)
else()
  target_sources(LinktuneRecord PRIVATE Unsupported.cpp)
endif()

target_sources(linktune PRIVATE ../Record.cpp)
target_link_libraries(linktune PRIVATE LinktuneRecord)
