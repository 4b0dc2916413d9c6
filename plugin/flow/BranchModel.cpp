//===- BranchModel.cpp - Predicts a branch from its features --------------===//

#include "plugin/flow/BranchModel.h"
#include <cstdlib>
#include <iterator>

using namespace linktune;

namespace {

/// A complete binary tree, whose node N has the children 2N + 1 and 2N + 2.
template <unsigned Depth> struct Tree {
  /// The low byte is a feature. Above it is a bit for each of the feature's
  /// values, which is set for those that lead to the second child.
  uint32_t Questions[(1 << Depth) - 1];
  /// Log odds, in units of ScoreUnit.
  int16_t Scores[1 << Depth];
};

#include "plugin/flow/BranchModel.inc"

} // namespace

static_assert(FittedFeatures == sizeof(BranchFeatures::Values),
              "the features have changed: run scripts/fit-model");

static constexpr double ScoreUnit = 1.0 / 512;

static int score(const BranchFeatures &Features) {
  // Walking several trees in step hides the latency of their loads.
  constexpr unsigned Lanes = 8;
  static_assert(std::size(Trees) % Lanes == 0);
  int Sum = 0;
  for (const auto *Group = Trees; Group != std::end(Trees); Group += Lanes) {
    unsigned Node[Lanes] = {};
    for (unsigned Level = 0; Level != TreeDepth; ++Level) {
#pragma GCC unroll 8
      for (unsigned I = 0; I != Lanes; ++I) {
        uint32_t Question = Group[I].Questions[Node[I]];
        unsigned Value = Features.Values[Question & 0xff];
        Node[I] = 2 * Node[I] + 1 + (Question >> 8 >> Value & 1);
      }
    }
    for (unsigned I = 0; I != Lanes; ++I)
      Sum += Group[I].Scores[Node[I] - std::size(Group->Questions)];
  }
  return Sum;
}

/// Close to e^X for small X >= 0. Unlike exp, it is the same in every libm.
static double exponential(double X) {
  double Power = 1 + X / 4096;
  for (unsigned I = 0; I != 12; ++I)
    Power *= Power;
  return Power;
}

double linktune::predictFirstSide(BranchFeatures Features) {
  // Scoring both orders makes the result symmetric, and less noisy.
  int Score = score(Features);
  Features.swapSides();
  Score -= score(Features);

  constexpr double MaxLogOdds = 7;
  double Unlikely =
      1 /
      (1 + exponential(std::min(std::abs(Score) * ScoreUnit / 2, MaxLogOdds)));
  return Score > 0 ? 1 - Unlikely : Unlikely;
}
