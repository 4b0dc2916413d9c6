//===- Compat.h - Interfaces that differ between versions -------*- C++ -*-===//
//
// Linktune builds against LLVM 22 and 19. No other file tests the version.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_COMPAT_H
#define LINKTUNE_PLUGIN_COMPAT_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#define LINKTUNE_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define LINKTUNE_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

// The parameters that lto::thinBackend has between its map of modules and its
// command line, and their names.
#if LLVM_VERSION_MAJOR >= 22
#define LINKTUNE_THIN_BACKEND_PARAMETERS bool CodeGenOnly, AddStreamFn AddIR,
#define LINKTUNE_THIN_BACKEND_ARGUMENTS CodeGenOnly, std::move(AddIR),
#else
#define LINKTUNE_THIN_BACKEND_PARAMETERS
#define LINKTUNE_THIN_BACKEND_ARGUMENTS
#endif

namespace linktune::compat {

/// A serializer of remarks. LLVM 19 also wants a mode, which YAML ignores.
template <typename Serializer, typename Stream>
Serializer makeSerializer(Stream &OS) {
#if LLVM_VERSION_MAJOR >= 22
  return Serializer(OS);
#else
  return Serializer(OS, /*Mode=*/{});
#endif
}

/// A DILabel, from the fields that it has in both versions.
template <typename Label, typename... Fields>
Label *getLabel(Fields &&...Each) {
#if LLVM_VERSION_MAJOR >= 22
  return Label::get(Each..., /*Column=*/0, /*IsArtificial=*/true,
                    /*CoroSuspendIdx=*/{});
#else
  return Label::get(Each...);
#endif
}

/// LLVM 19 can still be told to keep debug information in intrinsics.
template <typename Block>
bool holdsDebugRecords([[maybe_unused]] const Block &BB) {
#if LLVM_VERSION_MAJOR >= 22
  return true;
#else
  return BB.IsNewDbgInfoFormat;
#endif
}

/// The flag of a profile that has counts of vtables, which LLVM 19 lacks.
constexpr unsigned VTablesFlag = 1 << 5;
constexpr bool ReadsVTables = LLVM_VERSION_MAJOR >= 22;

/// Whether ext-TSP block placement can be kept from large functions.
constexpr bool LimitsExtTSP = LLVM_VERSION_MAJOR >= 22;

} // namespace linktune::compat

#endif // LINKTUNE_PLUGIN_COMPAT_H
