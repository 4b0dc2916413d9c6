//===- Compat.h - Interfaces that differ between versions -------*- C++ -*-===//
//
// No other file tests LLVM's version. llvm-versions.txt lists the supported
// versions. The code for LLVM 23 was written from the symbols of its library,
// and has never been compiled.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_COMPAT_H
#define LINKTUNE_PLUGIN_COMPAT_H

#include "llvm/Config/llvm-config.h"
#include <cstdint>
#include <optional>

#if LLVM_VERSION_MAJOR >= 22
#define LINKTUNE_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define LINKTUNE_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

// The parameters that lto::thinBackend has between its map of modules and its
// command line, and their names.
#if LLVM_VERSION_MAJOR >= 23
#define LINKTUNE_THIN_BACKEND_PARAMETERS                                       \
  bool CodeGenOnly, ArrayRef<StringRef> LibFuncs, AddStreamFn AddIR,
#define LINKTUNE_THIN_BACKEND_ARGUMENTS CodeGenOnly, LibFuncs, std::move(AddIR),
#elif LLVM_VERSION_MAJOR >= 20
#define LINKTUNE_THIN_BACKEND_PARAMETERS bool CodeGenOnly, AddStreamFn AddIR,
#define LINKTUNE_THIN_BACKEND_ARGUMENTS CodeGenOnly, std::move(AddIR),
#else
#define LINKTUNE_THIN_BACKEND_PARAMETERS
#define LINKTUNE_THIN_BACKEND_ARGUMENTS
#endif

namespace linktune::compat {

/// A serializer of remarks. Before LLVM 22 it wants a mode, which YAML ignores.
template <typename Serializer, typename Stream>
Serializer makeSerializer(Stream &OS) {
#if LLVM_VERSION_MAJOR >= 22
  return Serializer(OS);
#else
  return Serializer(OS, /*Mode=*/{});
#endif
}

/// Makes a DILabel from the fields that it has in every version.
template <typename Label, typename... Fields>
Label *getLabel(Fields &&...Each) {
#if LLVM_VERSION_MAJOR >= 21
  return Label::get(Each..., /*Column=*/0, /*IsArtificial=*/true,
                    /*CoroSuspendIdx=*/{});
#else
  return Label::get(Each...);
#endif
}

/// Whether \p BB keeps debug information in records. Before LLVM 21, it may use
/// intrinsics instead.
template <typename Block>
bool holdsDebugRecords([[maybe_unused]] const Block &BB) {
#if LLVM_VERSION_MAJOR >= 21
  return true;
#else
  return BB.IsNewDbgInfoFormat;
#endif
}

/// The paths of the pass plugins that an lto::Config loads.
template <typename Config> auto &passPluginPaths(Config &C) {
#if LLVM_VERSION_MAJOR >= 23
  return C.PassPluginFilenames;
#else
  return C.PassPlugins;
#endif
}

/// Before LLVM 23, an entry count is either real or synthetic.
template <typename Function>
std::optional<uint64_t> getEntryCount(const Function &F) {
#if LLVM_VERSION_MAJOR >= 23
  return F.getEntryCount();
#else
  auto Count = F.getEntryCount(/*AllowSynthetic=*/true);
  return Count ? std::optional(Count->getCount()) : std::nullopt;
#endif
}

template <typename Function, typename GUIDs>
void setEntryCount(Function &F, uint64_t Count, const GUIDs &Imports) {
#if LLVM_VERSION_MAJOR >= 23
  F.setEntryCount(Count, &Imports);
#else
  F.setEntryCount(Count, Function::PCT_Real, &Imports);
#endif
}

/// The flag that marks a binary profile as having counts of vtables. Only LLVM
/// 22 and later can read those.
constexpr unsigned VTablesFlag = 1 << 5;
constexpr bool ReadsVTables = LLVM_VERSION_MAJOR >= 22;

/// Whether LLVM has the option that turns ext-TSP block placement off for large
/// functions.
constexpr bool LimitsExtTSP = LLVM_VERSION_MAJOR >= 20;

} // namespace linktune::compat

#endif // LINKTUNE_PLUGIN_COMPAT_H
