//===- HotCallees.cpp - The hot callees of each function in a link --------===//

#include "lto/plan/HotCallees.h"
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
  if (!Profile.isPlain())
    return;
  pairSpellings(Inputs);
  if (!Rematch)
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
      for (StringRef Old : It->second)
        pair(Old, Name);
  for (const auto &[Old, New] : Heirs) {
    if (!New.empty())
      continue;
    InlinePlan::Needs Hot = Plan.needsOf(Old);
    set_union(Orphaned, Hot.Callees);
    set_union(Orphaned, Hot.Inlinees);
  }
  addHeirs(Orphaned);
}

void HotCallees::pair(StringRef Old, StringRef New) {
  if (is_contained(Heirs[Old], New))
    return;
  Heirs[Old].push_back(New);
  Forebears[New].push_back(Old);
}

/// Finds the static functions that the link and the profile name differently.
void HotCallees::pairSpellings(const LinkInputs &Inputs) {
  for (StringRef Name : Inputs.Functions.keys()) {
    std::string Spelling = Profile.spellingOf(Name, /*MayLackPrototype=*/true);
    if (auto Found = Profile.instancesOf(Spelling);
        Spelling != Name && !Found.empty())
      pair(Found.front()->Samples->getFunction().stringRef(), Name);
  }
  // A summary does not show the tag of a function that has kept its symbol.
  for (const SampleProfile::Instance &I : Profile.instances()) {
    StringRef Name = I.Samples->getFunction().stringRef();
    if (fileTagOf(Name).empty() || Inputs.Functions.contains(Name))
      continue;
    std::optional<StaticName> Static = StaticName::parse(Name);
    for (StringRef Symbol : {stemOf(Name), Static ? Static->Identifier : ""})
      if (auto It = Inputs.Functions.find(Symbol);
          It != Inputs.Functions.end() && It->second.IsLocal)
        pair(Name, It->getKey());
  }
}

bool HotCallees::isNew(StringRef Name) const {
  std::string Spelling = Profile.spellingOf(Name, /*MayLackPrototype=*/true);
  return !Profile.hasSamples(Spelling) && !Profile.neverRan(Spelling);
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
