//===- InlinePlan.h - Inlining, as the profile foresees it ------*- C++ -*-===//
//
// A ThinLTO back end sees one module, and hot code is not spread evenly over
// modules. What a module may import is also settled before any back end runs.
// The profile is the one view of the whole program that all of them have. It
// shows each call that ran, and a callee's records stand in for its size.
//
// So the budget is shared out among the functions of the profile. A module
// spends what its own were given on the calls that it finds best, and the
// program keeps to the budget however far these sizes are from the real ones.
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

  /// The bytes of the budget that fall to the functions of these names.
  double allowanceOf(llvm::ArrayRef<llvm::StringRef> Names) const;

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
    /// The calls that it might inline, by which the reserve is shared out.
    double Claim = 0;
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
