//===- LineSamples.cpp - The count of each place in a module --------------===//

#include "plugin/analysis/counts/LineSamples.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

static LineLocation placeOf(const DILocation *Loc) {
  return FunctionSamples::getCallSiteIdentifier(Loc);
}

LineSamples::LineSamples(const SampleProfile &Profile, const Module &M)
    : Profile(Profile) {
  // Nothing is claimed yet, so this sees every record of every function.
  for (const Function &F : M) {
    if (F.isDeclarationForLinker() || !covers(F))
      continue;
    for (const Instruction &I : instructions(F))
      if (const DILocation *Loc = I.getDebugLoc(); Loc && Loc->getInlinedAt())
        scopeOf(F, Loc);
  }
  for (const auto &[Key, Nested] : Inlined)
    if (!Nested->Borrowed)
      Claimed.insert(Nested->Records.begin(), Nested->Records.end());
  Inlined.clear();
  Outermost.clear();
  Scopes.clear();
}

const LineSamples::Scope &LineSamples::outermost(StringRef Name) {
  const Scope *&Known = Outermost[Name];
  if (Known)
    return *Known;
  Scope &New = Scopes.emplace_back();
  for (const SampleProfile::Instance *I : Profile.instancesOf(Name))
    if (!Claimed.contains(I->Samples))
      New.Records.push_back(I->Samples);
  return *(Known = &New);
}

const LineSamples::Scope &LineSamples::inlined(const Scope &Caller,
                                               const DILocation *Call,
                                               const DISubprogram *Callee) {
  StringRef Name = profileName(*Callee);
  LineLocation Place = placeOf(Call);
  const Scope *&Known = Inlined[{&Caller, Place.getHashCode(), Name}];
  if (Known)
    return *Known;

  Scope New = {{}, Caller.Share, Caller.Borrowed};
  double Calls = 0;
  for (Record Outer : Caller.Records) {
    if (const FunctionSamplesMap *Nested =
            Outer->findFunctionSamplesMapAt(Place))
      if (auto It = Nested->find(FunctionId(Name)); It != Nested->end())
        New.Records.push_back(&It->second);
    if (auto Targets = Outer->findCallTargetMapAt(Place))
      if (auto It = Targets->find(FunctionId(Name)); It != Targets->end())
        Calls += It->second;
  }
  if (New.Records.empty() && Calls) {
    for (const SampleProfile::Instance *I : Profile.instancesOf(Name)) {
      if (I->Caller || !I->Samples->getHeadSamples())
        continue;
      New = {{I->Samples},
             Caller.Share * Calls / I->Samples->getHeadSamples(),
             /*Borrowed=*/true};
    }
  }
  return *(Known = &Scopes.emplace_back(std::move(New)));
}

const LineSamples::Scope &LineSamples::scopeOf(const Function &F,
                                               const DILocation *Loc) {
  SmallVector<const DILocation *> Chain;
  for (; Loc->getInlinedAt(); Loc = Loc->getInlinedAt())
    Chain.push_back(Loc);
  const Scope *Result = &outermost(profileName(F));
  for (const DILocation *Inner : reverse(Chain))
    Result = &inlined(*Result, Inner->getInlinedAt(),
                      Inner->getScope()->getSubprogram());
  return *Result;
}

bool LineSamples::covers(const Function &F) {
  return F.getSubprogram() && !outermost(profileName(F)).Records.empty();
}

std::optional<double> LineSamples::calls(const Function &F) {
  // A nested record has no count of calls.
  const Scope &Own = outermost(profileName(F));
  if (Own.Records.size() != 1 || !Own.Records.front()->getHeadSamples())
    return std::nullopt;
  return Own.Records.front()->getHeadSamples();
}

std::optional<LineSamples::Line> LineSamples::at(const Function &F,
                                                 const DILocation *Loc) {
  if (!Loc || !Loc->getLine())
    return std::nullopt;
  const Scope &S = scopeOf(F, Loc);
  LineLocation Place = placeOf(Loc);
  std::optional<Line> Result;
  for (Record R : S.Records) {
    auto Count = R->findSamplesAt(Place.LineOffset, Place.Discriminator);
    if (!Count)
      continue;
    if (!Result)
      Result = {0, {&S, Place.getHashCode()}};
    Result->Count += *Count * S.Share;
  }
  return Result;
}
