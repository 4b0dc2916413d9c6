//===- Refit.cpp - Applies the results of re-matching ---------------------===//

#include "plugin/profile/Refit.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

namespace {
/// The parts of a profile that a module needs. One of its functions may have
/// been inlined into a very large caller. The module then needs the nested
/// record, but none of the caller's other contents.
class Selection {
public:
  void add(ArrayRef<const SampleProfile::Instance *> Instances) {
    for (const SampleProfile::Instance *I : Instances) {
      Whole.insert(I->Samples);
      for (; I && Reached.insert(I->Samples).second; I = I->Caller)
        if (!I->Caller)
          Roots.push_back(I->Samples);
    }
  }
  ArrayRef<const FunctionSamples *> roots() const { return Roots; }

  // In these two functions, a null Selection selects everything.

  /// Returns the selection to apply inside \p Record. If that is not null, the
  /// record is needed only as a container of nested records, and its own lines
  /// are left out.
  static const Selection *within(const Selection *S,
                                 const FunctionSamples &Record) {
    return S && !S->Whole.contains(&Record) ? S : nullptr;
  }
  static bool has(const Selection *S, const FunctionSamples &Record) {
    return !S || S->Reached.contains(&Record);
  }

private:
  DenseSet<const FunctionSamples *> Whole, Reached;
  std::vector<const FunctionSamples *> Roots;
};

class Refitter {
public:
  explicit Refitter(const Rematching &Found);

  bool changesAnything() const { return Changes; }
  SampleProfileMap rewrite(const SampleProfile &Profile) const;

private:
  /// One function of the module that receives the records of an old name.
  struct Use {
    StringRef Name;
    /// Null if lines stay where they are.
    const DenseMap<int32_t, int32_t> *Lines = nullptr;
    /// Whether the old function's entry count and incoming calls carry over.
    /// They do not between a function and a part that was split from it.
    bool KeepsCalls = true;
  };
  void addUse(StringRef Then, Use U);
  SmallVector<Use, 1> usesOf(FunctionId Name) const;
  void copy(const FunctionSamples &From, const Use &As, const Selection *Part,
            FunctionSamples &To) const;

  MapVector<StringRef, SmallVector<Use, 1>> Uses;
  bool Changes = false;
};
} // namespace

static const BodySampleMap &linesOf(const FunctionSamples &Record,
                                    const Selection *Part) {
  static const BodySampleMap None;
  return Part ? None : Record.getBodySamples();
}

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
                    const Selection *Part, FunctionSamples &To) const {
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
  Part = Selection::within(Part, From);
  for (const auto &[Old, Record] : linesOf(From, Part)) {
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
        if (Selection::has(Part, Nested))
          if (SmallVector<Use, 1> Callee = usesOf(Name); !Callee.empty())
            copy(Nested, Callee.front(), Part,
                 To.functionSamplesAt(*Loc)[FunctionId(Callee.front().Name)]);
}

SampleProfileMap Refitter::rewrite(const SampleProfile &Profile) const {
  SampleProfileMap Records;
  Selection Needed;
  for (StringRef Name : make_first_range(Uses))
    Needed.add(Profile.instancesOf(Name));
  for (const FunctionSamples *Root : Needed.roots())
    for (const Use &As : usesOf(Root->getFunction()))
      copy(*Root, As, &Needed, Records.create(SampleContext(As.Name)));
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
                        const Selection *Part, FunctionSamples &To) {
  To.setFunction(renamed(From.getFunction(), NewNames));
  To.addTotalSamples(From.getTotalSamples());
  To.addHeadSamples(From.getHeadSamples());
  Part = Selection::within(Part, From);
  for (const auto &[Loc, Record] : linesOf(From, Part)) {
    To.addBodySamples(Loc.LineOffset, Loc.Discriminator, Record.getSamples());
    for (const auto &[Target, Count] : Record.getCallTargets())
      To.addCalledTargetSamples(Loc.LineOffset, Loc.Discriminator,
                                renamed(Target, NewNames), Count);
  }
  for (const auto &[Loc, Inlined] : From.getCallsiteSamples())
    for (const auto &[Name, Nested] : Inlined)
      if (Selection::has(Part, Nested))
        copyRenamed(Nested, NewNames, Part,
                    To.functionSamplesAt(Loc)[renamed(Name, NewNames)]);
}

void linktune::addRenamed(const FunctionSamples &Record,
                          const Renaming &NewNames, SampleProfileMap &Records) {
  FunctionId Name = renamed(Record.getFunction(), NewNames);
  copyRenamed(Record, NewNames, /*Part=*/nullptr,
              Records.create(SampleContext(Name)));
}

std::unique_ptr<SampleProfile> linktune::respell(const SampleProfile &Profile,
                                                 const ModuleOutline &Module,
                                                 const Renaming &NewNames) {
  SampleProfileMap Records;
  Selection Needed;
  std::vector<StringRef> Idle;
  for (const auto &[Name, F] : Module.Functions) {
    if (Profile.neverRan(Name))
      Idle.push_back(renamed(FunctionId(Name), NewNames).stringRef());
    for (StringRef Wanted : {Name, F.Source})
      Needed.add(Profile.instancesOf(Wanted));
  }
  for (const FunctionSamples *Root : Needed.roots())
    copyRenamed(
        *Root, NewNames, &Needed,
        Records.create(SampleContext(renamed(Root->getFunction(), NewNames))));
  return Profile.with(std::move(Records), Idle);
}
