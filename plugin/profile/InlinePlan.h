//===- InlinePlan.h - Inlining, as the profile foresees it ------*- C++ -*-===//
//
// A ThinLTO back end sees one module, yet hot code is not spread evenly, so a
// module cannot be given its share of a size budget. And what it may import is
// settled before any back end runs. The profile is the one view of the whole
// program that all of them have. It shows each call that ran, and the number of
// lines of the callee stands in for its size.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_INLINEPLAN_H
#define LINKTUNE_PLUGIN_PROFILE_INLINEPLAN_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace linktune {

class SampleProfile;

/// A hot indirect call is promoted by testing for its targets in turn. Each
/// test is paid for by the calls that fail it, so a target must take this share
/// of the calls that reach its test.
inline constexpr double MinTargetShare = 0.3;

class InlinePlan {
public:
  /// \p Budget is the share by which inlining may grow the program.
  InlinePlan(const SampleProfile &Profile, double Budget);

  /// The gain per byte that a call must beat for the budget to hold.
  double threshold() const { return Threshold; }

  struct Needs {
    /// Hot callees that are likely to beat the threshold.
    llvm::DenseSet<llvm::StringRef> Callees;
    /// Hot callees that the recorded program had inlined.
    llvm::DenseSet<llvm::StringRef> Inlinees;
  };
  /// What the function of this name should have at hand to inline.
  Needs needsOf(llvm::StringRef Name) const;

private:
  struct Call {
    unsigned Callee;
    double Count;
  };
  struct Function {
    llvm::StringRef Name;
    double Bytes = 0;
    std::vector<unsigned> HotInlinees = {};
    std::vector<Call> HotCalls = {};
  };

  /// Functions by the hash of their name.
  llvm::DenseMap<uint64_t, unsigned> Numbers;
  std::vector<Function> Functions;
  double Threshold;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_INLINEPLAN_H
