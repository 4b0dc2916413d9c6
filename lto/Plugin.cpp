//===- Plugin.cpp - The plugin's entry points -----------------------------===//

#include "lto/Pipeline.h"
#include "plugin/Compat.h"
#include "llvm-c/Core.h"
#include <cstdio>
#include <cstdlib>

#include LINKTUNE_PASS_PLUGIN_HEADER

// In another version of LLVM the constructors of cl::opt crash, before the host
// compares versions. This runs ahead of them, and so keeps to the C interface.
__attribute__((constructor(101))) static void checkHostVersion() {
  unsigned Major = 0;
  LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  fprintf(stderr,
          "linktune: error: this plugin is for LLVM %d, but was loaded into "
          "LLVM %u; use clang-%d and its LLD, or a Linktune built for LLVM "
          "%u\n",
          LLVM_VERSION_MAJOR, Major, LLVM_VERSION_MAJOR, Major);
  std::_Exit(1);
}

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo Info = {};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "Linktune";
  Info.PluginVersion = LINKTUNE_VERSION;
  Info.RegisterPassBuilderCallbacks = linktune::registerWith;
  return Info;
}
