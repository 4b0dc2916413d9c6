# The command reads what the plugin writes.
add_library(LinktuneStamp STATIC Stamp.cpp)
target_link_libraries(LinktuneStamp PUBLIC LinktuneCommon)

add_library(LinktunePlugin MODULE
  CacheGuard.cpp
  FindLinkage.cpp
  HotCallees.cpp
  ImportLists.cpp
  LLVMDefaults.cpp
  Link.cpp
  LinkInputs.cpp
  LinkerCommand.cpp
  LinkerFiles.cpp
  LinkerScript.cpp
  ModuleJob.cpp
  Options.cpp
  Pipeline.cpp
  PlainNames.cpp
  Plugin.cpp
  Symvers.cpp
  Warnings.cpp)
set(stem Linktune-${LLVM_VERSION_MAJOR})
set_target_properties(LinktunePlugin PROPERTIES
  PREFIX "" OUTPUT_NAME ${stem})
set_property(TARGET LinktunePlugin PROPERTY LINK_DEPENDS
  ${CMAKE_CURRENT_SOURCE_DIR}/compile.cfg.in
  ${CMAKE_CURRENT_SOURCE_DIR}/link.cfg.in)
target_compile_definitions(LinktunePlugin PRIVATE
  LINKTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(LinktunePlugin PRIVATE
  LinktunePasses LinktuneStamp ${CMAKE_DL_LIBS})
target_precompile_headers(LinktunePlugin REUSE_FROM LinktuneAnalysis)
target_link_options(LinktunePlugin PRIVATE LINKER:--build-id=sha1)

add_custom_command(TARGET LinktunePlugin POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -Dplugin_path=$<TARGET_FILE:LinktunePlugin>
    -Dreadelf=${LLVM_TOOLS_BINARY_DIR}/llvm-readelf
    -P ${CMAKE_CURRENT_SOURCE_DIR}/WriteConfigs.cmake)

add_subdirectory(cmake)
