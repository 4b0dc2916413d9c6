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

#include "plugin/flow/Budget.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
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

  double budget() const { return Bytes; }

  /// The gain per byte at which the budget runs out.
  double threshold() const { return Spent.Threshold; }

  /// The bytes of the budget that fall to the function of this name.
  double allowanceOf(llvm::StringRef Name) const;

  struct Needs {
    /// Hot callees that are likely to beat the threshold. With each is the
    /// largest share of its calls that one of these places makes.
    llvm::DenseMap<llvm::StringRef, double> Callees;
    /// Hot callees that the recorded program had inlined, at any depth.
    llvm::DenseSet<llvm::StringRef> Inlinees;

    void addCallee(llvm::StringRef Name, double Share);
    void add(const Needs &Other);
  };
  /// What the function of this name should have at hand to inline, in a copy
  /// that takes \p Share of its calls.
  Needs needsOf(llvm::StringRef Name, double Share = 1) const;

private:
  struct Call {
    unsigned Callee;
    double Count;
    /// The count that must be hot: for an indirect call, that of its test.
    double Heat = Count;
  };
  struct Function {
    llvm::StringRef Name;
    double Bytes = 0, Entries = 0;
    /// Each has the total of its samples for a count.
    std::vector<Call> HotInlinees = {};
    std::vector<Call> HotCalls = {};
  };

  std::optional<unsigned> find(llvm::StringRef Name) const;

  /// Functions by the hash of their name.
  llvm::DenseMap<uint64_t, unsigned> Numbers;
  std::vector<Function> Functions;
  double HotCount, Bytes;
  Spending Spent;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_INLINEPLAN_H
