//===- InlinePlan.cpp - Inlining, as the profile foresees it --------------===//

#include "plugin/profile/InlinePlan.h"
#include "plugin/flow/Budget.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ProfileData/ProfileCommon.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

/// Averages over real programs: the code for one record of a profile, the size
/// of a function that never ran, and the cycles that inlining a call saves.
static constexpr double BytesPerRecord = 10, BytesPerIdleFunction = 300,
                        CyclesPerCall = 14;

/// How much of a program a profile is taken to show, if it lists no symbols.
static constexpr double ShareThatRuns = 0.5;

/// Sizes from a profile are rough, so a callee is needed even if it falls short
/// of the threshold by this factor.
static constexpr double Margin = 3;

InlinePlan::InlinePlan(const SampleProfile &Profile, double Budget) {
  auto NumberOf = [&](FunctionId Name) {
    auto [It, IsNew] =
        Numbers.try_emplace(Name.getHashCode(), Functions.size());
    if (IsNew)
      Functions.push_back({Name.isStringRef() ? Name.stringRef() : ""});
    return It->second;
  };
  HotCount = ProfileSummaryBuilder::getHotCountThreshold(
      ProfileSummary(Profile.summary()).getDetailedSummary());

  // A function is as large as all that is nested in its own record.
  double ProgramBytes = Profile.numSymbols() * BytesPerIdleFunction;
  for (const SampleProfile::Instance &I : Profile.instances()) {
    unsigned Owner = NumberOf(I.Outermost->getFunction());
    unsigned Self = NumberOf(I.Samples->getFunction());
    double Bytes = I.Samples->getBodySamples().size() * BytesPerRecord;
    Functions[Owner].Bytes += Bytes;
    ProgramBytes += Bytes;
    if (I.Caller && I.Samples->getTotalSamples() >= HotCount)
      Functions[Owner].HotInlinees.push_back(
          {Self, double(I.Samples->getTotalSamples())});
    if (!I.Caller)
      Functions[Self].Entries += I.Samples->getHeadSamples();
    for (const auto &[Loc, Record] : I.Samples->getBodySamples()) {
      uint64_t Reaching = Record.getCallTargetSum();
      for (const auto &[Name, Count] : Record.getSortedCallTargets()) {
        unsigned Target = NumberOf(Name);
        if (Count >= HotCount ||
            (Reaching >= HotCount && Count >= MinTargetShare * Reaching)) {
          Functions[Owner].HotCalls.push_back(
              {Target, double(Count),
               double(Count >= MinTargetShare * Reaching ? Reaching : Count)});
          Reaching -= Count;
        }
      }
    }
  }

  // A callee with no record of its own is in a library, and has no body here.
  std::vector<Purchase> Offers;
  for (const Function &F : Functions)
    for (const Call &C : F.HotCalls)
      if (double Bytes = Functions[C.Callee].Bytes;
          Bytes && C.Count >= HotCount)
        Offers.push_back({C.Count * CyclesPerCall, Bytes});
  if (!Profile.numSymbols())
    ProgramBytes /= ShareThatRuns;
  Threshold = marginalGain(Offers, bytesToSpend(Budget, ProgramBytes));
}

void InlinePlan::Needs::addCallee(StringRef Name, double Share) {
  double &Largest = Callees[Name];
  Largest = std::max(Largest, Share);
}

void InlinePlan::Needs::add(const Needs &Other) {
  for (auto [Name, Share] : Other.Callees)
    addCallee(Name, Share);
  Inlinees.insert(Other.Inlinees.begin(), Other.Inlinees.end());
}

InlinePlan::Needs InlinePlan::needsOf(StringRef Name, double Share) const {
  Needs Result;
  auto It = Numbers.find(
      FunctionId(FunctionSamples::getCanonicalFnName(Name)).getHashCode());
  if (It == Numbers.end())
    return Result;
  auto IsHot = [&](const Call &C) { return C.Heat * Share >= HotCount; };
  for (const Call &C :
       make_filter_range(Functions[It->second].HotInlinees, IsHot))
    Result.Inlinees.insert(Functions[C.Callee].Name);
  for (const Call &C :
       make_filter_range(Functions[It->second].HotCalls, IsHot)) {
    const Function &Callee = Functions[C.Callee];
    double Count = C.Count * Share;
    if (Callee.Bytes &&
        Count * CyclesPerCall * Margin > Threshold * Callee.Bytes)
      Result.addCallee(Callee.Name, Count / std::max(Callee.Entries, Count));
  }
  return Result;
}
