add_executable(LinktuneMicro EXCLUDE_FROM_ALL
  Estimator.cpp
  Main.cpp
  Updater.cpp)
set_target_properties(LinktuneMicro PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(LinktuneMicro PRIVATE LinktunePasses LLVM)
