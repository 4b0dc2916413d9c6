//===- Allowance.h - What one module may spend ------------------*- C++ -*-===//
//
// The bytes that the budget gives to a module's inliner. It also answers the
// question that a user has about a call that they did not pay for: how large
// would the budget have to be?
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
  /// The module may grow by this share of its size, or of that many bytes if
  /// they are more.
  double Growth, LeastBytes;
  /// With these, it may grow by the allowances of its functions instead.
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

  /// The least larger budget, in percent, that would allow \p Wanted bytes.
  std::optional<unsigned> budgetFor(double Wanted) const;
  /// One that would import \p Callee and pay for it, if any would.
  std::optional<unsigned> budgetToImport(llvm::StringRef Callee);

  /// The bytes that would have paid for every call that the inliner ranked.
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
