//===- InlinePlan.cpp - Inlining, as the profile foresees it --------------===//

#include "plugin/profile/InlinePlan.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ProfileData/ProfileCommon.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

/// Averages over real programs: the code for one record of a profile, the size
/// of a function that never ran, and the code for each register that it saves.
static constexpr double BytesPerRecord = 12, BytesPerIdleFunction = 300,
                        BytesPerSavedRegister = 60, UsualArguments = 2;
/// About the largest callee that the inliner takes.
static constexpr double MaxCalleeBytes = 10000;

/// How much of a program a profile is taken to show, if it says no more.
static constexpr double ShareThatRuns = 0.5;

/// Sizes from a profile are rough, so a callee is needed even if it falls short
/// of the threshold by this factor.
static constexpr double Margin = 3;

/// Some modules have too few calls for their allowance, and cannot pass it on.
static constexpr double Overbooking = 1.15;

static CallCost costOf(double Bytes) {
  return {Bytes, std::min(Bytes / BytesPerSavedRegister, MaxSavedRegisters),
          UsualArguments};
}

/// \p Sampled is the size of the code that has records.
static double programBytes(const SampleProfile &Profile, double Sampled) {
  if (Profile.textBytes())
    return Profile.textBytes();
  return Profile.numSymbols()
             ? Sampled + Profile.numSymbols() * BytesPerIdleFunction
             : Sampled / ShareThatRuns;
}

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
  double Sampled = 0;
  for (const SampleProfile::Instance &I : Profile.instances()) {
    unsigned Owner = NumberOf(I.Outermost->getFunction());
    unsigned Self = NumberOf(I.Samples->getFunction());
    double Own = I.Samples->getBodySamples().size() * BytesPerRecord;
    Functions[Owner].Bytes += Own;
    Sampled += Own;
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
  std::vector<PaperFunction> Paper;
  for (const Function &F : Functions) {
    PaperFunction &P = Paper.emplace_back();
    P.Cost = costOf(F.Bytes <= MaxCalleeBytes ? F.Bytes : 0);
    P.Entries = F.Entries;
    for (const Call &C : F.HotCalls)
      P.Calls.push_back({C.Callee, C.Count});
  }
  Bytes = Budget * std::max(programBytes(Profile, Sampled), SmallestProgram);
  Spent = spendOnPaper(Paper, Bytes * Overbooking, HotCount * MinTargetShare);
}

std::optional<unsigned> InlinePlan::find(StringRef Name) const {
  auto It = Numbers.find(
      FunctionId(FunctionSamples::getCanonicalFnName(Name)).getHashCode());
  return It == Numbers.end() ? std::nullopt : std::optional(It->second);
}

double InlinePlan::allowanceOf(StringRef Name) const {
  std::optional<unsigned> Number = find(Name);
  return Number ? Spent.Bytes[*Number] : 0;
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
  std::optional<unsigned> Number = find(Name);
  if (!Number)
    return Result;
  const Function &F = Functions[*Number];
  auto IsHot = [&](const Call &C) { return C.Heat * Share >= HotCount; };
  for (const Call &C : make_filter_range(F.HotInlinees, IsHot))
    Result.Inlinees.insert(Functions[C.Callee].Name);
  for (const Call &C : make_filter_range(F.HotCalls, IsHot)) {
    const Function &Callee = Functions[C.Callee];
    CallCost Cost = costOf(Callee.Bytes);
    double Count = C.Count * Share;
    if (Callee.Bytes &&
        gainPerByte(Count, Cost.cyclesSaved(), Cost.bytesAdded()) * Margin >
            threshold())
      Result.addCallee(Callee.Name, Count / std::max(Callee.Entries, Count));
  }
  return Result;
}
