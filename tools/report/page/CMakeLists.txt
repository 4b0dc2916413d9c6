target_sources(LinktuneReport PRIVATE
  Excerpts.cpp FunctionEnd.cpp SourceFile.cpp)

# The page goes into the command as one string, with its style and its scripts.
# These share one scope, and only the last draws anything when it is loaded.
set(scripts
  report.js numbers.js elements.js address.js list.js verdict.js calls.js
  source.js functions.js counts.js weights.js main.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  page.css page.html ${scripts})
set(script "")
foreach(name IN LISTS scripts)
  file(READ ${name} text)
  string(APPEND script "\n${text}")
endforeach()
file(READ page.css style)
file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

target_include_directories(LinktuneReport PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
