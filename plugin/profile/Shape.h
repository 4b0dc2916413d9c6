//===- Shape.h - Compares a profile with a program's code -------*- C++ -*-===//
//
// A profile knows a place by the name of its function and its distance from
// that function's first line. So it goes wrong in two ways: the name is not in
// the program, or the function was edited and its samples land on other lines.
// Nothing in a profile records an edit, but two things give one away: samples
// on lines that have no code, and calls that are all on other lines now.
//
// A name that the program lacks may be that of a function that was renamed, or
// one of a library or of another program that ran in the same recording. Its
// callers, and the names of the recorded files, tell which.
//
// The link describes the program from its IR, and `linktune check` from its
// debug information. Both are judged here.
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

/// The functions of a program, as far as one profile speaks of them. They go by
/// the hashes of their names.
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
  /// What re-matching made of one function of the profile.
  struct Recovery {
    bool Renamed = false, Moved = false;
    /// The lines that found a place, and the offset that each has now.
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
  /// The static functions that have no samples, without their files' tags.
  llvm::DenseSet<uint64_t> UnsampledStatics;
  /// The functions with samples that it declares or has a symbol for.
  llvm::DenseSet<uint64_t> Symbols;
  bool HasSymbolTable = false;
  /// Those of the profile's binaries that have the name of one of its files.
  llvm::StringSet<> RecordedFiles;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_SHAPE_H
