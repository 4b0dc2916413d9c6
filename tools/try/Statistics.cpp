//===- Statistics.cpp - A speed-up and its uncertainty --------------------===//

#include "tools/try/Statistics.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace linktune;

static std::vector<double> sorted(std::vector<double> Values) {
  sort(Values);
  return Values;
}

static double mean(ArrayRef<double> Values) {
  return std::accumulate(Values.begin(), Values.end(), 0.0) / Values.size();
}

static std::vector<double> logRatios(ArrayRef<double> Before,
                                     ArrayRef<double> After) {
  std::vector<double> Logs;
  for (auto [B, A] : zip_equal(Before, After))
    Logs.push_back(std::log(B / A));
  return Logs;
}

/// \p Values in order, without the \p Cut lowest and the \p Cut highest.
static std::vector<double> trimmed(std::vector<double> Values, size_t Cut) {
  sort(Values);
  return ArrayRef(Values).drop_front(Cut).drop_back(Cut);
}

/// The 97.5th percentile of Student's t, by its expansion about the normal
/// distribution's. It is within 1% from three degrees of freedom on.
static double student(double Freedom) {
  return 1.960 + (2.372 + (2.823 + 2.556 / Freedom) / Freedom) / Freedom;
}

trial::Gain trial::estimateGain(ArrayRef<double> Baseline,
                                ArrayRef<double> Copy, ArrayRef<double> Other) {
  size_t Rounds = Other.size(), Cut = Rounds / 5, Kept = Rounds - 2 * Cut;
  assert(Rounds >= LeastRounds && "too few rounds for an interval");
  std::vector<double> First = logRatios(Baseline, Other),
                      Second = logRatios(Copy, Other), Both = First;
  append_range(Both, Second);
  std::vector<double> Middle = trimmed(Both, 2 * Cut);

  auto Clamp = [&](double X) {
    return std::clamp(X, Middle.front(), Middle.back());
  };
  std::vector<double> ByRound;
  for (auto [A, B] : zip_equal(First, Second))
    ByRound.push_back((Clamp(A) + Clamp(B)) / 2);
  double Centre = mean(ByRound), Squares = 0;
  for (double X : ByRound)
    Squares += (X - Centre) * (X - Centre);
  double Margin = student(Kept - 1) * std::sqrt(Squares / Kept / (Kept - 1));

  double Log = mean(Middle),
         Offset = mean(trimmed(logRatios(Baseline, Copy), Cut));
  double Half = std::max(Margin + std::abs(Offset), Resolution);
  return {std::exp(Log), std::exp(Log - Half), std::exp(Log + Half),
          std::exp(Offset), Margin <= Resolution && Half <= 1.5 * Resolution};
}

double trial::median(ArrayRef<double> Values) {
  std::vector<double> InOrder = sorted(Values);
  return (InOrder[(Values.size() - 1) / 2] + InOrder[Values.size() / 2]) / 2;
}

double trial::spread(ArrayRef<double> Values) {
  double Middle = median(Values);
  std::vector<double> Distances;
  for (double X : Values)
    Distances.push_back(std::abs(X / Middle - 1));
  return median(Distances);
}
