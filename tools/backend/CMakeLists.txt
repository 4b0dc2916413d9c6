target_sources(linktune PRIVATE
  ../Backend.cpp CommandLine.cpp Driver.cpp Run.cpp Standalone.cpp)
target_compile_definitions(linktune PRIVATE
  LINKTUNE_LLVM_BINDIR="${LLVM_TOOLS_BINARY_DIR}")

# Like the plugin, this uses the libLLVM of the process that loads it.
add_library(LinktuneBackendHook MODULE Hook.cpp)
set_target_properties(LinktuneBackendHook PROPERTIES
  PREFIX "" OUTPUT_NAME Linktune-${LLVM_VERSION_MAJOR}-backend)
target_link_libraries(LinktuneBackendHook PRIVATE
  LinktuneCommon ${CMAKE_DL_LIBS})
add_dependencies(linktune LinktuneBackendHook)
