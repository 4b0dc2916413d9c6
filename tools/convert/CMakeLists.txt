add_library(LinktuneConvert STATIC
  BinaryFile.cpp CallSlot.cpp Counts.cpp DebugFile.cpp FoldedFunctions.cpp
  FoldedSymbols.cpp Folding.cpp FunctionFlow.cpp FunctionSource.cpp
  LibraryCalls.cpp LineCounts.cpp Messages.cpp Omissions.cpp Profile.cpp
  RangeFile.cpp ValueNotes.cpp)
target_link_libraries(LinktuneConvert PUBLIC LinktuneProfile LinktuneSupport)
set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktuneConvert)
