//===- HotCallees.cpp - The hot callees of each function in a link --------===//

#include "lto/HotCallees.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;
using namespace linktune;

/// A name that more new functions share says nothing.
static constexpr unsigned MaxHeirs = 8;

HotCallees::HotCallees(const LinkInputs &Inputs, const SampleProfile &Profile,
                       const InlinePlan &Plan, bool Rematch)
    : Profile(Profile), Plan(Plan) {
  if (!Rematch || !Profile.isPlain())
    return;
  StringMap<Names> Gone;
  for (const SampleProfile::Instance &I : Profile.instances()) {
    StringRef Name = I.Samples->getFunction().stringRef();
    // What was only ever inlined need not be in any summary.
    if (!I.Caller && !Inputs.Functions.contains(Name) &&
        Heirs.try_emplace(Name).second)
      Gone[familyOf(Name)].push_back(Name);
  }
  if (Gone.empty())
    return;

  for (StringRef Name : Inputs.Functions.keys())
    if (auto It = isNew(Name) ? Gone.find(familyOf(Name)) : Gone.end();
        It != Gone.end() && It->second.size() <= MaxHeirs)
      for (StringRef Old : Forebears[Name] = It->second)
        Heirs[Old].push_back(Name);
  for (const auto &[Old, New] : Heirs) {
    if (!New.empty())
      continue;
    InlinePlan::Needs Hot = Plan.needsOf(Old);
    set_union(Orphaned, Hot.Callees);
    set_union(Orphaned, Hot.Inlinees);
  }
  addHeirs(Orphaned);
}

bool HotCallees::isNew(StringRef Name) const {
  return !Profile.hasSamples(Name) && !Profile.neverRan(Name);
}

/// Returns whether one of \p Callees is gone and has none.
bool HotCallees::addHeirs(DenseSet<StringRef> &Callees) const {
  bool Vanished = false;
  for (StringRef Callee : Names(Callees.begin(), Callees.end())) {
    auto It = Heirs.find(Callee);
    if (It == Heirs.end())
      continue;
    Vanished |= It->second.empty();
    if (It->second.size() <= MaxHeirs)
      set_union(Callees, It->second);
  }
  return Vanished;
}

InlinePlan::Needs HotCallees::of(const LinkInputs::Function &F) const {
  InlinePlan::Needs Hot = Plan.needsOf(F.Base);
  if (Heirs.empty())
    return Hot;
  Names Before = Forebears.lookup(F.Base);
  for (StringRef Old : Before) {
    InlinePlan::Needs Inherited = Plan.needsOf(Old);
    set_union(Hot.Callees, Inherited.Callees);
    set_union(Hot.Inlinees, Inherited.Inlinees);
  }
  bool LostCallee = addHeirs(Hot.Callees);
  LostCallee |= addHeirs(Hot.Inlinees);
  bool MayBeRenamed = Before.empty() && isNew(F.Base);
  for (StringRef Callee : F.Callees)
    if ((LostCallee && isNew(Callee)) ||
        (MayBeRenamed && Orphaned.contains(Callee)))
      Hot.Inlinees.insert(Callee);
  return Hot;
}
