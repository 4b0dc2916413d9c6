# Used by scripts/fit-model, and not installed.
add_executable(linktune-dump-branches EXCLUDE_FROM_ALL DumpBranches.cpp)
target_link_libraries(linktune-dump-branches PRIVATE LinktuneAnalysis LLVM)
