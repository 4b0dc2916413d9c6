# The page goes into the command as one string, with its style and its script.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  page.css page.html page.js weights.js)
file(READ page.css style)
file(READ page.js script)
file(READ weights.js weights_script)
file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

add_library(LinktuneReport STATIC
  Builder.cpp CallSites.cpp Executable.cpp HTML.cpp JSON.cpp RemarkFiles.cpp
  Sources.cpp Text.cpp Weights.cpp Wording.cpp)
target_include_directories(LinktuneReport PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(LinktuneReport
  PUBLIC LinktuneRemarks LLVM PRIVATE LinktuneConvert)

target_sources(linktune PRIVATE ../Check.cpp ../Report.cpp)
target_link_libraries(linktune PRIVATE LinktuneReport)
