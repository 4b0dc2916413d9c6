//===- Allowance.cpp - What one module may spend --------------------------===//

#include "plugin/passes/inlining/Allowance.h"
#include "plugin/passes/counts/RematchPass.h"
#include "plugin/profile/BudgetLadder.h"
#include <queue>

using namespace llvm;
using namespace linktune;

void Allowance::addFunction(StringRef Name, double Bytes) {
  ModuleBytes += Bytes;
  if (Limits.Plan)
    Names.push_back(Limits.Profile->formerName(Name).copy(Memory));
}

double Allowance::bytes() const {
  return Limits.Plan ? Limits.Plan->allowanceOf(Names)
                     : Limits.Growth * std::max(ModuleBytes, Limits.LeastBytes);
}

double Allowance::bytesWith(unsigned Percent) const {
  return Limits.Plan
             ? Limits.Larger->planFor(Percent).allowanceOf(Names)
             : Percent / 100.0 * std::max(ModuleBytes, Limits.LeastBytes);
}

static auto rungsAbove(double Growth) {
  return make_filter_range(BudgetLadder::Rungs, [=](unsigned Percent) {
    return Percent / 100.0 > Growth;
  });
}

std::optional<unsigned> Allowance::budgetFor(double Wanted) const {
  for (unsigned Percent : rungsAbove(Limits.Growth))
    if (bytesWith(Percent) >= Wanted)
      return Percent;
  return std::nullopt;
}

/// The hot callees of the module's functions, and theirs in turn.
const DenseSet<StringRef> &Allowance::importsWith(const InlinePlan &Plan) {
  auto [It, IsNew] = Imports.try_emplace(&Plan);
  if (!IsNew)
    return It->second;
  // The largest share comes first, so that the order of a map cannot matter.
  std::priority_queue<std::pair<double, StringRef>> Work;
  for (StringRef Name : Names)
    Work.emplace(1, Name);
  while (!Work.empty()) {
    auto [Share, Name] = Work.top();
    Work.pop();
    if (It->second.insert(Name).second)
      for (auto [Callee, Part] : Plan.needsOf(Name, Share).Callees)
        Work.emplace(Part, Callee);
  }
  return It->second;
}

std::optional<unsigned> Allowance::budgetToImport(StringRef Callee) {
  if (!Limits.Plan)
    return std::nullopt;
  Callee = Limits.Profile->formerName(Callee);
  // If the present plan already wants it, a larger budget would not help.
  if (importsWith(*Limits.Plan).contains(Callee))
    return std::nullopt;
  std::optional<double> Threshold;
  for (unsigned Percent : rungsAbove(Limits.Growth)) {
    const InlinePlan &Plan = Limits.Larger->planFor(Percent);
    if (!Threshold && importsWith(Plan).contains(Callee))
      Threshold = Plan.threshold() / ImportMargin;
    if (Threshold && Plan.threshold() <= *Threshold &&
        bytesWith(Percent) >= WantedInAll)
      return Percent;
    // A threshold of zero means that every call fits, so no larger budget
    // imports more.
    if (!Threshold && !Plan.threshold())
      break;
  }
  return std::nullopt;
}
