//===- Linkage.h - What the linker and the loader will do -------*- C++ -*-===//
//
// A module does not show whether the strcmp that it calls is the C library's,
// or whether a function may be folded with another or preempted. The link works
// that out once, from its arguments and the symbols of its inputs, and keeps
// the answers here. The defaults are safe when nothing is known.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_LINKAGE_H
#define LINKTUNE_PLUGIN_ANALYSIS_LINKAGE_H

#include "llvm/ADT/StringSet.h"
#include <optional>
#include <string>
#include <vector>

namespace linktune {

/// Who defines a function of the C or C++ runtime.
enum class Provider : char {
  /// No runtime in the link has a function of this name.
  None,
  /// The program or one of its libraries replaces it.
  Program,
  StaticRuntime,
  SharedRuntime
};

struct Linkage {
  bool IsExecutable = false;
  /// Whether the output can hold the free lists. It must be an executable with
  /// native thread-local data, and no linker script that might leave no room
  /// for that data.
  bool CanHoldFreeLists = false;
  /// Some input calls operator delete. Only then may the free lists bring in
  /// operators, which need the C++ runtime.
  bool CallsDelete = false;
  /// The linker may fold functions although their addresses are compared.
  bool MayFold = true;
  /// The loader may bind a function's symbol to another module's definition.
  bool MayPreempt = true;
  /// If a version script limits preemption to some symbols, their names and
  /// patterns.
  std::optional<std::vector<std::string>> Exports;
  llvm::StringMap<Provider> Runtime;
  /// The symbols that --wrap, --defsym or a script sends somewhere else.
  llvm::StringSet<> Redirected;
  /// The patterns in scripts that may name the section of a function.
  std::vector<std::string> NamedSections;

  /// Whether a call of \p Name does just what the language standard says.
  bool isStandard(llvm::StringRef Name) const {
    return Runtime.lookup(Name) >= Provider::StaticRuntime;
  }
  /// Whether \p Name is in a shared runtime library, so that the dynamic loader
  /// is sure to find it when it loads the output.
  bool isInSharedRuntime(llvm::StringRef Name) const {
    return Runtime.lookup(Name) == Provider::SharedRuntime;
  }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_LINKAGE_H
