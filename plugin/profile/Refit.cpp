//===- Refit.cpp - A profile in the terms of today's code -----------------===//

#include "plugin/profile/Refit.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

namespace {
class Refitter {
public:
  explicit Refitter(const Rematching &Found);

  bool changesAnything() const { return Changes; }
  SampleProfileMap rewrite(const SampleProfile &Profile) const;

private:
  /// What becomes of the records of one name.
  struct Use {
    StringRef Name;
    /// Null if lines stay where they are.
    const DenseMap<int32_t, int32_t> *Lines = nullptr;
    /// Whether entering the one is entering the other.
    bool KeepsCalls = true;
  };
  void addUse(StringRef Then, Use U);
  SmallVector<Use, 1> usesOf(FunctionId Name) const;
  void copy(const FunctionSamples &From, const Use &As,
            FunctionSamples &To) const;

  MapVector<StringRef, SmallVector<Use, 1>> Uses;
  bool Changes = false;
};
} // namespace

void Refitter::addUse(StringRef Then, Use U) {
  Changes |= U.Lines || U.Name != Then;
  Uses[Then].push_back(U);
}

Refitter::Refitter(const Rematching &Found) {
  for (const auto &[Name, C] : Found.Functions) {
    const auto *Lines = C.Moved ? &C.Lines : nullptr;
    std::optional<Offshoot> Own = asOffshoot(Name);
    bool IsPart = Own && !Own->IsClone && Name != C.Then->Name;
    addUse(C.Then->Name, {Name, Lines, !IsPart});
    for (StringRef Other : C.Then->Offshoots)
      if (!Found.Functions.contains(Other))
        addUse(Other, {Name, Lines, asOffshoot(Other)->IsClone});
  }
  for (StringRef Name : Found.Namesakes) {
    Uses[Name].clear();
    Changes = true;
  }
}

SmallVector<Refitter::Use, 1> Refitter::usesOf(FunctionId Name) const {
  auto It = Uses.find(Name.stringRef());
  if (It == Uses.end())
    return {{Name.stringRef()}};
  return It->second;
}

void Refitter::copy(const FunctionSamples &From, const Use &As,
                    FunctionSamples &To) const {
  auto Relocate = [&](LineLocation Loc) -> std::optional<LineLocation> {
    if (!As.Lines)
      return Loc;
    auto It = As.Lines->find(int16_t(Loc.LineOffset));
    if (It == As.Lines->end())
      return std::nullopt;
    return LineLocation(uint16_t(It->second), Loc.Discriminator);
  };

  To.setFunction(FunctionId(As.Name));
  To.addTotalSamples(From.getTotalSamples());
  To.addHeadSamples(As.KeepsCalls ? From.getHeadSamples() : 0);
  for (const auto &[Old, Record] : From.getBodySamples()) {
    std::optional<LineLocation> Loc = Relocate(Old);
    if (!Loc)
      continue;
    To.addBodySamples(Loc->LineOffset, Loc->Discriminator, Record.getSamples());
    for (const auto &[Target, Count] : Record.getCallTargets())
      for (const Use &Callee : usesOf(Target))
        if (Callee.KeepsCalls)
          To.addCalledTargetSamples(Loc->LineOffset, Loc->Discriminator,
                                    FunctionId(Callee.Name), Count);
  }
  for (const auto &[Old, Inlined] : From.getCallsiteSamples())
    if (std::optional<LineLocation> Loc = Relocate(Old))
      for (const auto &[Name, Nested] : Inlined)
        if (SmallVector<Use, 1> Callee = usesOf(Name); !Callee.empty())
          copy(Nested, Callee.front(),
               To.functionSamplesAt(*Loc)[FunctionId(Callee.front().Name)]);
}

SampleProfileMap Refitter::rewrite(const SampleProfile &Profile) const {
  SampleProfileMap Records;
  SmallPtrSet<const FunctionSamples *, 16> Done;
  for (StringRef Name : make_first_range(Uses))
    for (const SampleProfile::Instance *I : Profile.instancesOf(Name))
      if (Done.insert(I->Outermost).second)
        for (const Use &As : usesOf(I->Outermost->getFunction()))
          copy(*I->Outermost, As, Records.create(SampleContext(As.Name)));
  return Records;
}

std::unique_ptr<SampleProfile> linktune::refit(const SampleProfile &Profile,
                                               const Rematching &Found) {
  Refitter R(Found);
  if (!R.changesAnything() && all_of(Found.Idle, [&](StringRef Name) {
        return Profile.neverRan(Name);
      }))
    return nullptr;
  return Profile.with(R.rewrite(Profile), Found.Idle);
}

static FunctionId renamed(FunctionId Name, const Renaming &NewNames) {
  auto It = NewNames.find(Name.stringRef());
  return It == NewNames.end() ? Name : FunctionId(It->second);
}

static void copyRenamed(const FunctionSamples &From, const Renaming &NewNames,
                        FunctionSamples &To) {
  To.setFunction(renamed(From.getFunction(), NewNames));
  To.addTotalSamples(From.getTotalSamples());
  To.addHeadSamples(From.getHeadSamples());
  for (const auto &[Loc, Record] : From.getBodySamples()) {
    To.addBodySamples(Loc.LineOffset, Loc.Discriminator, Record.getSamples());
    for (const auto &[Target, Count] : Record.getCallTargets())
      To.addCalledTargetSamples(Loc.LineOffset, Loc.Discriminator,
                                renamed(Target, NewNames), Count);
  }
  for (const auto &[Loc, Inlined] : From.getCallsiteSamples())
    for (const auto &[Name, Nested] : Inlined)
      copyRenamed(Nested, NewNames,
                  To.functionSamplesAt(Loc)[renamed(Name, NewNames)]);
}

void linktune::addRenamed(const FunctionSamples &Record,
                          const Renaming &NewNames, SampleProfileMap &Records) {
  FunctionId Name = renamed(Record.getFunction(), NewNames);
  copyRenamed(Record, NewNames, Records.create(SampleContext(Name)));
}

std::unique_ptr<SampleProfile> linktune::respell(const SampleProfile &Profile,
                                                 const ModuleOutline &Module,
                                                 const Renaming &NewNames) {
  SampleProfileMap Records;
  SmallPtrSet<const FunctionSamples *, 16> Done;
  std::vector<StringRef> Idle;
  for (const auto &[Name, F] : Module.Functions) {
    if (Profile.neverRan(Name))
      Idle.push_back(renamed(FunctionId(Name), NewNames).stringRef());
    for (StringRef Wanted : {Name, F.Source})
      for (const SampleProfile::Instance *I : Profile.instancesOf(Wanted))
        if (Done.insert(I->Outermost).second)
          addRenamed(*I->Outermost, NewNames, Records);
  }
  return Profile.with(std::move(Records), Idle);
}
