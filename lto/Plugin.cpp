//===- Plugin.cpp - The plugin's entry points -----------------------------===//

#include "lto/host/Hooks.h"
#include "plugin/Compat.h"

#include LINKTUNE_PASS_PLUGIN_HEADER

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo Info = {};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "Linktune";
  Info.PluginVersion = LINKTUNE_VERSION;
  Info.RegisterPassBuilderCallbacks = linktune::registerWith;
  return Info;
}
