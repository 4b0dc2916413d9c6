//===- InlinePlan.cpp - Divides the budget between functions --------------===//

#include "plugin/profile/InlinePlan.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ProfileData/ProfileCommon.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

/// Averages over real programs: the bytes of code for each record of a profile,
/// the size of a function that never ran, the bytes of code for each register
/// that a function saves, and the number of arguments of a call.
static constexpr double BytesPerRecord = 12, BytesPerIdleFunction = 300,
                        BytesPerSavedRegister = 60, UsualArguments = 2;
/// About the largest callee that the inliner takes.
static constexpr double MaxCalleeBytes = 10000;

/// The share of a program's code that is assumed to have records, if the
/// profile gives neither the program's size nor its list of functions.
static constexpr double ShareThatRuns = 0.5;

/// The share of the budget that is added to it as a reserve. Some modules have
/// too few calls to use up their allowance, and cannot give the rest to others.
static constexpr double ReserveShare = 0.15;
/// The sample loader repeats nearly all the inlining of the recorded program.
/// This share of it is assumed to be left for Linktune's inliner.
static constexpr double ShareNotReplayed = 0.1;
/// The link estimates counts afresh, and may find a call hot that falls short
/// by this factor in the profile.
static constexpr double HeatMargin = 1.5;

/// The function whose source \p Name came from, such as a coroutine.
static StringRef wholeOf(StringRef Name) {
  std::optional<Offshoot> Part = asOffshoot(Name);
  return Part ? Part->Parent : Name;
}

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
  auto CallerOf = [&](const FunctionSamples &Record) {
    FunctionId Name = Record.getFunction();
    return NumberOf(Name.isStringRef() ? FunctionId(wholeOf(Name.stringRef()))
                                       : Name);
  };
  HotCount = ProfileSummaryBuilder::getHotCountThreshold(
                 ProfileSummary(Profile.summary()).getDetailedSummary()) /
             HeatMargin;

  // A function's size includes everything that is nested in its record.
  double Sampled = 0;
  for (const SampleProfile::Instance &I : Profile.instances()) {
    unsigned Owner = CallerOf(*I.Outermost), Inner = CallerOf(*I.Samples);
    unsigned Self = NumberOf(I.Samples->getFunction());
    double Own = I.Samples->getBodySamples().size() * BytesPerRecord;
    Functions[NumberOf(I.Outermost->getFunction())].Bytes += Own;
    Sampled += Own;
    if (!I.Caller) {
      Functions[Self].Entries += I.Samples->getHeadSamples();
    } else if (double Total = I.Samples->getTotalSamples(); Total >= HotCount) {
      Functions[Owner].HotInlinees.push_back({Self, Total});
      Functions[Owner].Claim +=
          ShareNotReplayed * I.Samples->getHeadSamplesEstimate();
    }
    for (const auto &[Loc, Record] : I.Samples->getBodySamples()) {
      double Reaching = Record.getCallTargetSum();
      for (const auto &[Name, Calls] : Record.getSortedCallTargets()) {
        double Count = Calls;
        Call C = {NumberOf(Name), Count,
                  Count >= MinTargetShare * Reaching ? Reaching : Count};
        if (C.Heat < HotCount)
          break;
        Reaching -= Count;
        Functions[Owner].HotCalls.push_back(C);
        // The link may keep a function that the recorded program had inlined.
        if (Inner != Owner)
          Functions[Inner].Claim += ShareNotReplayed * Count;
      }
    }
  }

  // A callee with no record of its own is in a library, and has no body here.
  std::vector<SimulatedFunction> Simulated;
  double Claims = 0;
  for (Function &F : Functions) {
    SimulatedFunction &P = Simulated.emplace_back();
    P.Cost = costOf(F.Bytes <= MaxCalleeBytes ? F.Bytes : 0);
    P.Entries = F.Entries;
    for (const Call &C : F.HotCalls) {
      P.Calls.push_back({C.Callee, C.Count});
      F.Claim += Functions[C.Callee].Bytes ? C.Count : 0;
    }
    Claims += F.Claim;
  }
  Bytes = Budget * std::max(programBytes(Profile, Sampled), SmallestProgram);
  Spent = simulateInlining(Simulated, Bytes, HotCount * MinTargetShare);
  // A real call may cost far more than in the simulation, or may not exist, so
  // spread what is left, and the reserve, over all functions with hot calls.
  double Reserve = Spent.Left + ReserveShare * Bytes;
  for (auto [F, Allowance] : zip(Functions, Spent.Bytes))
    if (F.Claim)
      Allowance += Reserve * F.Claim / Claims;
}

std::optional<unsigned> InlinePlan::find(StringRef Name) const {
  auto It = Numbers.find(
      FunctionId(wholeOf(FunctionSamples::getCanonicalFnName(Name)))
          .getHashCode());
  return It == Numbers.end() ? std::nullopt : std::optional(It->second);
}

double InlinePlan::allowanceOf(ArrayRef<StringRef> Names) const {
  DenseSet<unsigned> Counted;
  double Sum = 0;
  for (StringRef Name : Names)
    if (std::optional<unsigned> F = find(Name); F && Counted.insert(*F).second)
      Sum += Spent.Bytes[*F];
  return Sum;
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
        gainPerByte(Count, Cost.cyclesSaved(), Cost.bytesAdded()) *
                ImportMargin >
            threshold())
      Result.addCallee(Callee.Name, Count / std::max(Callee.Entries, Count));
  }
  return Result;
}
