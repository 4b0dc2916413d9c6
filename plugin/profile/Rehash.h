//===- Rehash.h - Follows Rust's symbols to their new hashes ----*- C++ -*-===//
//
// A new version number, feature or compiler changes the symbol of nearly every
// function in a Rust program, and none of its code. So before anything reads a
// profile, its Rust names are changed to those that the program has now.
//
// A name that the program lacks goes to the function with the same path and
// instance (see RustNames.h). Calls settle the two cases where that fails,
// starting from the functions that are already paired:
//
// - Several functions have that path and instance. Each crate that uses
//   `Vec<u8>::push` has a copy, and a program may have two versions of a crate.
// - None has. rustc merges `run<A>` and `run<B>` if their code is the same, and
//   keeps whichever has the lower hash. All that is inlined in the survivor is
//   then of its own types too. Where the profile has no call that leads to
//   it, it is known by the calls that it makes.
//
// Twins that only pointers lead to are told apart by their lines, and if those
// are the same, each gets the samples of all. What is still in doubt is left to
// re-matching. Each record of the profile costs one look through the calls of
// its caller.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_REHASH_H
#define LINKTUNE_PLUGIN_PROFILE_REHASH_H

#include "plugin/profile/Outline.h"
#include "llvm/ADT/StringMap.h"

namespace linktune {

/// The Rust functions of a whole program. Other languages' are passed over.
class RustProgram {
public:
  /// Returns a copy of \p Name that lasts as long as this does. \p DebugName is
  /// empty if the function is only declared.
  llvm::StringRef addFunction(llvm::StringRef Name, llvm::StringRef DebugName);
  /// Its functions must have been added.
  void addOutline(const ModuleOutline &Module);
  /// For a function that is defined, with or without an outline.
  void addSymbol(llvm::StringRef Name);

  /// Gives the program's names to the functions of \p Profile, which is plain.
  void rehash(SampleProfile &Profile) const;

private:
  class Matcher;

  /// What stays of a name. All four are hashes.
  struct Identity {
    /// The function's own name, without its type, module or arguments.
    uint64_t Base = 0;
    /// Its path without any generic arguments.
    uint64_t Generic = 0;
    uint64_t Path = 0, Instance = 0;

    static Identity of(llvm::StringRef Name);
    std::pair<uint64_t, uint64_t> key() const { return {Path, Instance}; }
  };
  struct Function;
  using Entry = llvm::StringMapEntry<Function>;
  struct Function : Identity {
    bool HasBody = false;
    llvm::SmallDenseSet<int16_t> Lines;
    /// The line of each call, and the callee.
    llvm::SmallSetVector<std::pair<int16_t, const Entry *>, 4> Calls;
  };

  /// By name, without any suffix.
  llvm::StringMap<Function> Functions;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_REHASH_H
