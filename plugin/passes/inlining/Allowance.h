//===- Allowance.h - What one module may spend ------------------*- C++ -*-===//
//
// Computes a module's allowance: the bytes that its inliner may add. It also
// finds, for the remark on a call that did not fit, how large the budget would
// have to be for that call to be inlined.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_ALLOWANCE_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_ALLOWANCE_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include <map>
#include <optional>
#include <vector>

namespace linktune {

class BudgetLadder;
class InlinePlan;
class ModuleProfile;

struct InlineLimits {
  /// The module may grow by Growth times its size, or times LeastBytes if that
  /// is larger.
  double Growth, LeastBytes;
  /// If these are set, it may instead grow by the sum of its functions'
  /// allowances in the plan.
  const InlinePlan *Plan = nullptr;
  const BudgetLadder *Larger = nullptr;
  const ModuleProfile *Profile = nullptr;
};

class Allowance {
public:
  explicit Allowance(const InlineLimits &Limits) : Limits(Limits) {}

  /// Adds one of the module's functions, before anything is inlined into it.
  void addFunction(llvm::StringRef Name, double Bytes);
  double bytes() const;

  /// The smallest larger budget, in percent, that would allow \p Wanted bytes.
  std::optional<unsigned> budgetFor(double Wanted) const;
  /// A larger budget with which \p Callee would be imported and inlined, if
  /// any.
  std::optional<unsigned> budgetToImport(llvm::StringRef Callee);

  /// The allowance that would have covered every call that the inliner ranked.
  double WantedInAll = 0;

private:
  double bytesWith(unsigned Percent) const;
  const llvm::DenseSet<llvm::StringRef> &importsWith(const InlinePlan &Plan);

  const InlineLimits &Limits;
  double ModuleBytes = 0;
  llvm::BumpPtrAllocator Memory;
  std::vector<llvm::StringRef> Names;
  std::map<const InlinePlan *, llvm::DenseSet<llvm::StringRef>> Imports;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_ALLOWANCE_H
