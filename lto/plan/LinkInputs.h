//===- LinkInputs.h - The functions in a link's ThinLTO objects -*- C++ -*-===//
//
// LLD never shows a plugin the combined index, so this reads the ThinLTO
// summaries of the link's inputs. It may find more than the link will use, such
// as archive members that are never extracted. Only the choice of imports
// depends on it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_LINKINPUTS_H
#define LINKTUNE_LTO_PLAN_LINKINPUTS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace linktune {

struct InputObject;

/// Functions are keyed by plainName(), as in a profile.
struct LinkInputs {
  struct Function {
    unsigned Instructions;
    bool AlwaysInline, NoInline, IsLocal;
    /// The function that an alias stands for, or its own name.
    std::string Base;
    std::vector<std::string> Callees;
    /// The index of its module in Modules.
    unsigned Home;
  };
  struct Module {
    std::string Name;
    llvm::StringSet<> Defined;
    /// What its functions refer to in other modules, other than by calling it.
    llvm::StringSet<> Referred;
    /// All that it defines, variables too, and whether each is strong.
    std::vector<std::pair<llvm::StringRef, bool>> Symbols;
    /// It uses .symver to choose the version of a symbol that it calls.
    bool ChoosesVersions = false;
  };

  llvm::StringMap<Function> Functions;
  std::vector<Module> Modules;
  /// The symbols of the static functions that split LTO units export.
  llvm::StringMap<std::vector<std::string>> Renamed;
  /// The constants that have a carrier function. See CarriersPass.h.
  llvm::StringSet<> Carried;
  /// Some virtual call is open to whole-program devirtualisation.
  bool MayDevirtualise = false;

  /// How a symbol appears in the summaries of all modules.
  struct Symbol {
    uint64_t GUID;
    /// Statics of several files, or a static and a global, have this name.
    bool IsAmbiguous = false;
    unsigned Definitions = 0;
  };
  llvm::StringMap<Symbol> Symbols;

  /// A symbol that identifies \p M to the thin link, or an empty string. It
  /// should have only one summary in the whole link. A weak default or an
  /// inline definition in another module would give it a second.
  llvm::StringRef landmarkOf(const Module &M) const;

  /// Adds the ThinLTO modules of \p Input, if it has any.
  llvm::Error add(const InputObject &Input);
};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_LINKINPUTS_H
