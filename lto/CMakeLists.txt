# The plan needs no host, and so has unit tests.
add_library(LinktunePlan STATIC
  plan/FindLinkage.cpp
  plan/HotCallees.cpp
  plan/ImportLists.cpp
  plan/InputObjects.cpp
  plan/LLVMDefaults.cpp
  plan/LinkInputs.cpp
  plan/LinkerCommand.cpp
  plan/LinkerFiles.cpp
  plan/LinkerScript.cpp
  plan/Plan.cpp
  plan/RustInputs.cpp)
target_link_libraries(LinktunePlan PUBLIC LinktuneAnalysis)
target_precompile_headers(LinktunePlan REUSE_FROM LinktuneAnalysis)
set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktunePlan)

add_library(LinktunePlugin MODULE
  Link.cpp
  ModuleJob.cpp
  CommandLine.cpp
  Pipeline.cpp
  Plugin.cpp
  Warnings.cpp
  host/CacheKey.cpp
  host/Hooks.cpp
  host/LLVMOptions.cpp
  host/LinkFlags.cpp
  host/Statistics.cpp
  host/Version.cpp)
set(stem Linktune-${LLVM_VERSION_MAJOR})
set_target_properties(LinktunePlugin PROPERTIES
  PREFIX "" OUTPUT_NAME ${stem})
set_property(TARGET LinktunePlugin PROPERTY LINK_DEPENDS
  ${CMAKE_CURRENT_SOURCE_DIR}/compile.cfg.in
  ${CMAKE_CURRENT_SOURCE_DIR}/link.cfg.in)
target_compile_definitions(LinktunePlugin PRIVATE
  LINKTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(LinktunePlugin PRIVATE
  LinktunePasses LinktunePlan ${CMAKE_DL_LIBS})
target_precompile_headers(LinktunePlugin REUSE_FROM LinktuneAnalysis)
target_link_options(LinktunePlugin PRIVATE LINKER:--build-id=sha1)

add_custom_command(TARGET LinktunePlugin POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -Dplugin_path=$<TARGET_FILE:LinktunePlugin>
    -Dreadelf=${LLVM_TOOLS_BINARY_DIR}/llvm-readelf
    -P ${CMAKE_CURRENT_SOURCE_DIR}/WriteConfigs.cmake)

add_subdirectory(cmake)
