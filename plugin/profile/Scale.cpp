//===- Scale.cpp - Brings a profile's counts into range -------------------===//

#include "plugin/profile/Scale.h"
#include <cmath>

using namespace llvm;
using namespace llvm::sampleprof;

/// A cap on a record's total. It is far above any real total of scaled counts,
/// and low enough that sums of totals cannot overflow.
static constexpr uint64_t MaxTotal = uint64_t(1) << 48;

namespace {

struct Extremes {
  void add(const FunctionSamples &Instance);

  /// By function, the sum over its instances of the largest count in each.
  DenseMap<uint64_t, double> Sums;
  double LargestSum = 0;
  uint64_t LargestTotal = 0;
};

} // namespace

void Extremes::add(const FunctionSamples &Instance) {
  uint64_t Largest = Instance.getHeadSamples();
  for (const auto &[Loc, Record] : Instance.getBodySamples()) {
    Largest = std::max(Largest, Record.getSamples());
    for (const auto &[Target, Count] : Record.getCallTargets())
      Largest = std::max(Largest, Count);
  }
  LargestSum = std::max(LargestSum, Sums[Instance.getGUID()] += Largest);
  LargestTotal = std::max(LargestTotal, Instance.getTotalSamples());
  for (const auto &[Loc, Callees] : Instance.getCallsiteSamples())
    for (const auto &[Name, Callee] : Callees)
      add(Callee);
}

/// Rounds up, so that code that ran never gets a count of zero.
static FunctionSamples divide(const FunctionSamples &From, uint64_t Divisor) {
  auto Scale = [&](uint64_t N) { return N / Divisor + (N % Divisor != 0); };
  FunctionSamples To;
  To.setContext(From.getContext());
  To.setFunctionHash(From.getFunctionHash());
  To.addHeadSamples(Scale(From.getHeadSamples()));
  for (const auto &[Loc, Record] : From.getBodySamples()) {
    To.addBodySamples(Loc.LineOffset, Loc.Discriminator,
                      Scale(Record.getSamples()));
    To.addTotalSamples(Scale(Record.getSamples()));
    for (const auto &[Target, Count] : Record.getCallTargets())
      To.addCalledTargetSamples(Loc.LineOffset, Loc.Discriminator, Target,
                                Scale(Count));
  }
  for (const auto &[Loc, Callees] : From.getCallsiteSamples()) {
    for (const auto &[Name, Callee] : Callees) {
      FunctionSamples &Nested = To.functionSamplesAt(Loc)[Name];
      Nested = divide(Callee, Divisor);
      To.addTotalSamples(Nested.getTotalSamples());
    }
  }
  // A total that is less than its parts has wrapped or saturated.
  uint64_t Total =
      std::max(To.getTotalSamples(), Scale(From.getTotalSamples()));
  To.setTotalSamples(std::min(Total, MaxTotal));
  return To;
}

bool linktune::scaleCounts(SampleProfileMap &Records, uint64_t MaxCount) {
  Extremes Found;
  for (const auto &[Hash, Samples] : Records)
    Found.add(Samples);
  uint64_t Divisor = std::max(1.0, std::ceil(Found.LargestSum / MaxCount));
  if (Divisor == 1 && Found.LargestTotal <= MaxTotal)
    return false;
  for (auto &[Hash, Samples] : Records)
    Samples = divide(Samples, Divisor);
  return true;
}
