//===- Rehash.h - Follows Rust's symbols to their new hashes ----*- C++ -*-===//
//
// A Rust symbol contains a hash of its crate's version, features and compiler.
// Changing any of those renames nearly every function in a program, without
// changing its code. So before a profile is used, its Rust names are replaced
// with those that the program has now.
//
// A name that the program lacks is paired with the function that has the same
// path and instance (see RustNames.h). Functions that agree in both are called
// twins here. Pairing fails in two cases, which are resolved by following calls
// from the functions that are already paired:
//
//  - There are several twins. Each crate that uses `Vec<u8>::push` has its own
//    copy, and a program may contain two versions of a crate.
//  - There is none. rustc merges `run<A>` and `run<B>` if their code is the
//    same, and keeps whichever has the lower hash. Everything that is inlined
//    in the survivor then has the survivor's types too. If the profile has no
//    call that leads to it, it is recognised by the calls that it makes.
//
// One caller may call several twins on one line. `Chars::next` has the same
// symbol in every crate, but each crate's inlined copy of it calls that crate's
// own `next_code_point`. The functions that the caller is inlined into decide.
//
// Twins that are called only through pointers are told apart by their lines. If
// those are the same too, each twin gets the samples of all. Whatever remains
// is left to re-matching.
//
// Each record of the profile costs one scan of its caller's calls, and a walk
// from each of the functions that it is nested in.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_REHASH_H
#define LINKTUNE_PLUGIN_PROFILE_REHASH_H

#include "plugin/profile/Outline.h"
#include "llvm/ADT/StringMap.h"

namespace linktune {

/// The Rust functions of a whole program. Functions in other languages are
/// ignored.
class RustProgram {
public:
  /// Returns a copy of \p Name that lasts as long as this does. \p DebugName is
  /// empty if the function is only declared.
  llvm::StringRef addFunction(llvm::StringRef Name, llvm::StringRef DebugName);
  /// The functions of \p Module must have been added already.
  void addOutline(const ModuleOutline &Module);
  /// Records that \p Name is defined, whether or not it has an outline.
  void addSymbol(llvm::StringRef Name);

  /// Stands for a chain of calls, which starts in an out-of-line body. Every
  /// call in it but the last is inlined.
  using Chain = unsigned;
  static constexpr Chain EmptyChain = 0;
  /// Records that \p Outer goes on to \p Name, which must have been added
  /// already, and returns that longer chain.
  Chain addChain(Chain Outer, llvm::StringRef Name);

  /// Renames the functions of \p Profile, which must be plain, to the names
  /// that they have in the program.
  void rehash(SampleProfile &Profile) const;

private:
  class Matcher;

  /// The parts of a name that do not depend on the crate's hash. Each is stored
  /// as a hash of its text.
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
  /// Maps a chain and a function that it goes on to, to the longer chain.
  llvm::DenseMap<std::pair<Chain, const Entry *>, Chain> Chains;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_REHASH_H
