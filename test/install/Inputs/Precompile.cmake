# Makes the build in from-source.test quick. The libraries that do not work on
# IR have no precompiled header of their own, so this gives them one.

function(precompile)
  file(WRITE ${PROJECT_BINARY_DIR}/Headers.cpp "")
  add_library(Headers OBJECT ${PROJECT_BINARY_DIR}/Headers.cpp)
  target_link_libraries(Headers PRIVATE LinktuneCommon)
  target_precompile_headers(Headers PRIVATE
    <llvm/ADT/MapVector.h>
    <llvm/DebugInfo/DWARF/DWARFContext.h>
    <llvm/Object/ELFObjectFile.h>
    <llvm/ProfileData/SampleProfReader.h>
    <llvm/Support/CommandLine.h>
    <llvm/Support/FormatVariadic.h>
    <llvm/Support/JSON.h>)
  foreach(target LinktuneConvert LinktuneFlow LinktuneImport LinktuneProfile
      LinktuneReport linktune)
    target_precompile_headers(${target} REUSE_FROM Headers)
  endforeach()
  # The header was not compiled for an executable.
  target_compile_options(linktune PRIVATE -fPIC)
endfunction()

cmake_language(DEFER CALL precompile)
