//===- Gains.cpp - What could be won at each call -------------------------===//

#include "tools/report/Gains.h"
#include "plugin/flow/CallCost.h"
#include "plugin/remarks/Schema.h"
#include "tools/report/Library.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

/// The cost of one execution of a source line, averaged over real programs.
static constexpr double CyclesPerSample = 1.25;
/// A call of the allocator, where the profile has no time for it.
static constexpr double AllocatorCycles = 40;
/// The share of the run that all remaining calls are assumed to cost, if there
/// are no samples from which to estimate the run's length.
static constexpr double UsualShareOfCalls = 0.1;

double report::timeUnder(const Report &R, StringRef Callee) {
  return R.Whole ? R.Whole->CalleeTime.lookup(Callee) : 0;
}

static bool mayChangeAllocator(const Call &C) {
  return callsAllocator(C) && callsRuntime(C);
}

/// What one call costs beyond the work that the program needs done.
static double cyclesOf(const Call &C) {
  if (mayChangeAllocator(C))
    return AllocatorCycles;
  if (C.CyclesSaved)
    return C.CyclesSaved;
  // A library function cannot be inlined, so its register saves are not
  // counted.
  double Saved = callsRuntime(C) ? 0 : MaxSavedRegisters / 2;
  return CallCost{/*Bytes=*/0, Saved, /*Arguments=*/2}.cyclesSaved();
}

/// The part of that cost which the call's remedy would remove.
static double partWon(const Call &C) {
  if (mayChangeAllocator(C))
    return C.UsesFreeLists ? 0.25 : 0.5;
  // The user can only make such a call less often. A fast path has already
  // removed some of the calls.
  if (callsRuntime(C))
    return C.HasFastPath ? 0.25 : 0.5;
  if (C.Reason == nameOf(Obstacle::Recursive))
    return 0.5;
  if (C.End == Outcome::NotPromoted)
    return C.Reason == nameOf(Obstacle::TargetUnavailable) ? C.LeadingShare
                                                           : 0.5;
  return 1;
}

static double timeInSampledCode(const Report &R) {
  if (!R.Whole || R.Whole->Time.empty())
    return 1;
  double Sum = 0;
  for (const TimeShare &T : R.Whole->Time)
    Sum += T.IsSampled ? T.Share : 0;
  return std::min(Sum, 1.0);
}

/// Whether the recorded time under its callee is what \p C costs.
static bool isTimed(const Report &R, const Call &C) {
  return (mayChangeAllocator(C) || callsFormatter(C)) && timeUnder(R, C.Callee);
}

void report::estimateGains(Report &R) {
  StringMap<double> CallsOf;
  double InCalls = 0;
  auto Seen =
      make_filter_range(R.Remaining, [](Call &C) { return !C.IsUnseen; });
  for (const Call &C : Seen) {
    CallsOf[C.Callee] += C.Count;
    if (!isTimed(R, C))
      InCalls += C.Count * cyclesOf(C);
  }
  double Samples = R.totalSamples();
  double Cycles = Samples ? Samples * CyclesPerSample + InCalls
                          : InCalls / UsualShareOfCalls;
  double PerCycle = timeInSampledCode(R) / std::max(Cycles, 1.0);

  double AllCosts = 0;
  for (Call &C : Seen) {
    double Cost = isTimed(R, C) ? timeUnder(R, C.Callee) * C.Count /
                                      std::max(CallsOf.lookup(C.Callee), 1.0)
                                : C.Count * cyclesOf(C) * PerCycle;
    AllCosts += Cost;
    C.Gain = Cost * partWon(C);
  }
  // In a static program, the time under a call also counts as the program's
  // own, so the costs may add up to more than the whole run.
  for (Call &C : R.Remaining)
    C.Gain /= std::max(AllCosts, 1.0);
}
