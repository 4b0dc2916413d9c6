//===- Shape.h - Compares a profile with a program's code -------*- C++ -*-===//
//
// Decides whether each function of a profile is matched, stale, renamed or
// unmatched. A profile has no checksum of the source, so this is inferred.
//
// For a function that the program has, two things reveal an edit: samples on
// lines that have no code, and calls that are all on other lines now. For
// example, if the profile has f() calling g() at offset 3, and f() now calls
// g() only at offset 5, the samples at offset 3 are misplaced. A function is
// stale if enough of its samples are.
//
// A function that the program lacks may have been renamed or removed. It may
// also belong to a library, or to another program in the same recording. Its
// callers and the names of the recorded files tell which.
//
// The link adds each module's outline from its IR, and `linktune check` adds
// one outline from the debug information. match() then sums the records of each
// function and compares them with the code, in roughly linear time.
// docs/internals/matching.md gives the rules.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_SHAPE_H
#define LINKTUNE_PLUGIN_PROFILE_SHAPE_H

#include "plugin/profile/Match.h"
#include "plugin/profile/Rematch.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm::object {
class ELFObjectFileBase;
} // namespace llvm::object

namespace linktune {

/// What a program's code looks like, as far as is needed to judge one profile.
/// Functions are identified by the hashes of their names.
class ProgramShape {
public:
  explicit ProgramShape(bool IsMachineCode) : IsMachineCode(IsMachineCode) {}
  /// A copy would refer to the strings of the original.
  ProgramShape(ProgramShape &&) = default;
  ProgramShape &operator=(ProgramShape &&) = default;

  /// Adds some of the program's code, and what re-matching \p Found for it. It
  /// keeps no reference to their strings.
  void addModule(const ModuleOutline &Module, const Rematching &Found,
                 const SampleProfile &Profile);
  /// Adds the name and the symbols of a linked file.
  void addFile(llvm::StringRef Path,
               const llvm::object::ELFObjectFileBase &File,
               const SampleProfile &Profile);

  /// \p SawAll says that no module of the program was left out.
  Match match(const SampleProfile &Profile, bool SawAll) const;

  /// A function that has samples, in all the modules that have a copy of it.
  struct Function : FunctionOutline {
    bool HasBody = false;
  };
  /// The result of re-matching for one function of the profile.
  struct Recovery {
    bool Renamed = false, Moved = false;
    /// Maps each recorded line offset that was placed to its present offset.
    llvm::DenseMap<uint32_t, uint32_t> Lines;
    /// The lines of the function that it has become, if that has another name.
    FunctionOutline Successor;
  };

private:
  class Judge;

  void addCode(const FunctionOutline &Code, FunctionOutline &Sum);

  bool IsMachineCode;
  std::map<uint64_t, Function> Sampled;
  std::map<uint64_t, Recovery> Recovered;
  llvm::StringSet<> CalleeNames;
  /// The functions that the profile does not mention, and that were not found
  /// to have had another name.
  llvm::DenseSet<uint64_t> Unknown;
  /// The tags of the source files that have such a function.
  llvm::StringSet<> FilesWithUnknown;
  /// The static functions that have no samples, by their names without the tag.
  llvm::DenseSet<uint64_t> UnsampledStatics;
  /// The functions with samples that the program declares or has a symbol for.
  llvm::DenseSet<uint64_t> Symbols;
  bool HasSymbolTable = false;
  /// The recorded binaries that have the same name as one of the program's
  /// files.
  llvm::StringSet<> RecordedFiles;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_SHAPE_H
