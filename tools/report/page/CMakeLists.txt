target_sources(LinktuneReport PRIVATE FunctionEnd.cpp)

# The page goes into the command as one string, with its style and its script.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  page.css page.html page.js weights.js)
file(READ page.css style)
file(READ page.js script)
file(READ weights.js weights_script)
file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

target_include_directories(LinktuneReport PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
