//===- InlinePlan.h - Divides the budget between functions ------*- C++ -*-===//
//
// The inlining budget is for the whole program, but a ThinLTO back end sees one
// module, and hot code is not spread evenly over modules. If parse.o has nearly
// all the hot calls, it should get nearly all the budget, however small it is.
// Each module's imports must also be chosen before any back end runs.
//
// The profile is the only view of the whole program that every back end has, so
// the plan is made from it alone:
//
//  1. Estimate each function's size from the number of its records.
//  2. Simulate inlining the hot calls, best gain per byte first, until the
//     budget runs out (see flow/Budget.h).
//  3. Allot to each function the bytes that were inlined into it, plus a part
//     of a reserve in proportion to its hot calls.
//
// A module's allowance is the sum over its functions. The back end spends it on
// the calls that it finds best, measuring their sizes in the IR. So the program
// keeps to the budget even if the sizes from step 1 are wrong.
//
// The cost is one pass over the profile, plus the simulation. See
// docs/internals/inlining.md.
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

/// A hot indirect call is promoted by testing for its targets in turn. A test
/// slows down the calls that fail it, so a target must take at least this share
/// of the calls that reach its test.
inline constexpr double MinTargetShare = 0.3;

/// Sizes from a profile are rough, so a callee is imported even if its gain per
/// byte falls short of the plan's threshold by this factor.
inline constexpr double ImportMargin = 3;

class InlinePlan {
public:
  /// \p Budget is the share by which inlining may grow the program.
  InlinePlan(const SampleProfile &Profile, double Budget);

  double budget() const { return Bytes; }

  /// The gain per byte at which the budget runs out.
  double threshold() const { return Spent.Threshold; }

  /// The bytes of the budget that are allotted to the functions with these
  /// names.
  double allowanceOf(llvm::ArrayRef<llvm::StringRef> Names) const;

  struct Needs {
    /// Hot callees that are likely to beat the threshold. Each maps to the
    /// largest share of its calls that any one of these call sites makes.
    llvm::DenseMap<llvm::StringRef, double> Callees;
    /// Hot callees that the recorded program had inlined, at any depth.
    llvm::DenseSet<llvm::StringRef> Inlinees;

    void addCallee(llvm::StringRef Name, double Share);
    void add(const Needs &Other);
  };
  /// The bodies that should be available for inlining into the function
  /// \p Name. The counts are those of a copy that takes \p Share of the
  /// function's calls.
  Needs needsOf(llvm::StringRef Name, double Share = 1) const;

private:
  struct Call {
    unsigned Callee;
    double Count;
    /// The count that decides whether the call is hot. For an indirect call, it
    /// is the number of calls that reach the test for this target.
    double Heat = Count;
  };
  struct Function {
    llvm::StringRef Name;
    double Bytes = 0, Entries = 0;
    /// The total count of the calls that it might inline. The reserve is
    /// divided in proportion to this.
    double Claim = 0;
    /// The Count of an inlinee is the total of its samples.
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
