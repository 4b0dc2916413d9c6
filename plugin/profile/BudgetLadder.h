//===- BudgetLadder.h - The plans of larger budgets -------------*- C++ -*-===//
//
// A remark on a call that was not inlined suggests a larger budget. A module's
// allowance is not proportional to the budget, because it depends on where the
// plan spends each further byte. So the suggestion needs the InlinePlan of each
// candidate budget. This class computes those on first use, and shares them
// between all modules.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_BUDGETLADDER_H
#define LINKTUNE_PLUGIN_PROFILE_BUDGETLADDER_H

#include "plugin/profile/InlinePlan.h"
#include <map>
#include <mutex>

namespace linktune {

class BudgetLadder {
public:
  /// The budgets that a remark may suggest, in percent.
  static constexpr unsigned Rungs[] = {
      1, 2, 4, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 400, 1000};

  explicit BudgetLadder(const SampleProfile &Profile) : Profile(Profile) {}

  /// This is thread-safe.
  const InlinePlan &planFor(unsigned Percent) const {
    std::lock_guard<std::mutex> Lock(Mutex);
    return Plans.try_emplace(Percent, Profile, Percent / 100.0).first->second;
  }

private:
  const SampleProfile &Profile;
  mutable std::mutex Mutex;
  mutable std::map<unsigned, InlinePlan> Plans;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_BUDGETLADDER_H
