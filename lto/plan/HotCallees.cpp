//===- HotCallees.cpp - The hot callees of each function in a link --------===//

#include "lto/plan/HotCallees.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;
using namespace linktune;

/// With more candidates than this, a shared name is no evidence of a match.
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
    // A function that the profile has only as an inlined callee need not be in
    // any summary, so its absence does not mean that it is gone.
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
  for (const auto &[Old, New] : Heirs)
    if (New.empty())
      Orphaned.add(Plan.needsOf(Old));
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
  // A static function may have a file tag in the profile but have kept its
  // plain symbol, and a summary shows only the symbol.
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

/// Adds the heirs of the functions in \p Hot to it. Returns whether one of
/// those functions is gone and has no heir.
bool HotCallees::addHeirs(InlinePlan::Needs &Hot) const {
  bool Vanished = false;
  auto HeirsOf = [&](StringRef Name) -> ArrayRef<StringRef> {
    auto It = Heirs.find(Name);
    if (It == Heirs.end() || It->second.size() > MaxHeirs)
      return {};
    Vanished |= It->second.empty();
    return It->second;
  };
  InlinePlan::Needs Inherited;
  for (auto [Callee, Share] : Hot.Callees)
    for (StringRef Heir : HeirsOf(Callee))
      Inherited.addCallee(Heir, Share);
  for (StringRef Inlinee : Hot.Inlinees)
    set_union(Inherited.Inlinees, HeirsOf(Inlinee));
  Hot.add(Inherited);
  return Vanished;
}

InlinePlan::Needs HotCallees::of(const LinkInputs::Function &F,
                                 double Share) const {
  InlinePlan::Needs Hot = Plan.needsOf(F.Base, Share);
  if (Heirs.empty())
    return Hot;
  Names Before = Forebears.lookup(F.Base);
  for (StringRef Old : Before)
    Hot.add(Plan.needsOf(Old, Share));
  bool LostCallee = addHeirs(Hot);
  bool MayBeRenamed = Before.empty() && isNew(F.Base);
  for (StringRef Callee : F.Callees)
    if ((LostCallee && isNew(Callee)) ||
        (MayBeRenamed && (Orphaned.Callees.contains(Callee) ||
                          Orphaned.Inlinees.contains(Callee))))
      Hot.addCallee(Callee, Share);
  return Hot;
}
