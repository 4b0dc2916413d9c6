add_library(LinktuneReport STATIC
  Advice.cpp Builder.cpp CallReader.cpp CallSites.cpp Gains.cpp HTML.cpp JSON.cpp
  JSONWriter.cpp Library.cpp LineCounts.cpp LineReader.cpp LinkFormats.cpp
  LinkReader.cpp RemarkFiles.cpp Sources.cpp Text.cpp WeightReader.cpp
  Weights.cpp Wording.cpp)
add_subdirectory(page)
target_link_libraries(LinktuneReport
  PUBLIC LinktuneRemarks LLVM PRIVATE LinktuneSupport)

target_sources(linktune PRIVATE ../Report.cpp)
target_link_libraries(linktune PRIVATE LinktuneReport)
