add_library(LinktuneImport STATIC
  AArch64.cpp BranchRecords.cpp CallChains.cpp CodeGraph.cpp Disassembler.cpp
  HitFunctions.cpp Image.cpp JumpTables.cpp PerfData.cpp PerfLine.cpp
  PerfScript.cpp Placement.cpp Samples.cpp TimeModel.cpp TimerCounts.cpp X86.cpp)
target_link_libraries(LinktuneImport PUBLIC LinktuneConvert LinktuneFlow)
target_compile_definitions(LinktuneImport PRIVATE
  LINKTUNE_LLVM_BINDIR="${LLVM_TOOLS_BINARY_DIR}")
set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktuneImport)

target_sources(linktune PRIVATE ../Import.cpp)
target_link_libraries(linktune PRIVATE LinktuneImport)
