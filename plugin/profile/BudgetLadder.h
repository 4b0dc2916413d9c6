//===- BudgetLadder.h - The plans of larger budgets -------------*- C++ -*-===//
//
// A module's allowance is not in proportion to the budget: it depends on where
// the plan spends each further byte. So a remark that suggests a budget asks
// the plans that larger ones would have. Each is made on first use, for all
// modules.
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

  /// Any thread may ask.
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
