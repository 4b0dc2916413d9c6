//===- LineSamples.h - The count of each place in a module ------*- C++ -*-===//
//
// Looks up the count of a debug location in a profile, although the recorded
// program and this module may have inlined different calls:
//
//  - The recorded program inlined g, and this module calls it. The samples of g
//    are then nested in its callers' records, and are added up.
//  - This module has inlined g into f, and the recorded program called it. The
//    inlined copy then gets a share of g's record: if f made 100 of g's 400
//    calls, a quarter of each count.
//
// A nested record that matches code that is inlined here is used only for that
// code, and not for the callee's own body too. The records for each chain of
// inlined calls are found once, and cached.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_LINESAMPLES_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_LINESAMPLES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <optional>

namespace llvm {
class DILocation;
class DISubprogram;
class Function;
class Module;
namespace sampleprof {
class FunctionSamples;
} // namespace sampleprof
} // namespace llvm

namespace linktune {

class SampleProfile;

class LineSamples {
public:
  LineSamples(const SampleProfile &Profile, const llvm::Module &M);

  /// Whether the profile has any record for \p F.
  bool covers(const llvm::Function &F);

  /// How often \p F was called, if that was counted for all its records.
  std::optional<double> calls(const llvm::Function &F);

  /// Equal for the locations of one function that a profile cannot tell apart.
  using Identity = std::pair<const void *, uint64_t>;
  struct Line {
    double Count;
    Identity Id;
  };
  /// Nothing if the recorded program had no code for \p Loc, a place in \p F.
  std::optional<Line> at(const llvm::Function &F, const llvm::DILocation *Loc);

private:
  using Record = const llvm::sampleprof::FunctionSamples *;

  /// A function's own code, or one chain of calls inlined into it.
  struct Scope {
    llvm::SmallVector<Record, 1> Records;
    double Share = 1;
    /// Whether the records are those of an out-of-line callee, scaled by Share.
    bool Borrowed = false;
  };

  const Scope &outermost(llvm::StringRef Name);
  const Scope &inlined(const Scope &Caller, const llvm::DILocation *Call,
                       const llvm::DISubprogram *Callee);
  const Scope &scopeOf(const llvm::Function &F, const llvm::DILocation *Loc);

  const SampleProfile &Profile;
  /// The nested records that code inlined in this module accounts for.
  llvm::DenseSet<Record> Claimed;
  std::deque<Scope> Scopes;
  llvm::DenseMap<llvm::StringRef, const Scope *> Outermost;
  llvm::DenseMap<std::tuple<const Scope *, uint64_t, llvm::StringRef>,
                 const Scope *>
      Inlined;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_LINESAMPLES_H
