//===- TrialTest.cpp - The judgements of linktune try ---------------------===//

#include "tools/try/Outputs.h"
#include "tools/try/Statistics.h"
#include "gtest/gtest.h"
#include <functional>
#include <random>
#include <sstream>

using namespace linktune::trial;

namespace {

/// A shared machine: it drifts, each run is noisy, and some are disturbed.
class Machine {
public:
  Machine(unsigned Seed, double Noise) : Random(Seed), Noise(Noise) {}

  /// Stops as a race does.
  Gain race(double Speedup, size_t MaxRounds) {
    std::vector<double> Baseline, Copy, Other;
    for (double Drift = 1;; Drift *= std::exp(0.03 * Normal(Random))) {
      Baseline.push_back(Drift * run());
      Copy.push_back(Drift * run());
      Other.push_back(Drift * run() / Speedup);
      if (Other.size() < LeastRounds)
        continue;
      Gain G = estimateGain(Baseline, Copy, Other);
      if ((G.IsPrecise && Other.size() >= 10) || Other.size() == MaxRounds)
        return G;
    }
  }

private:
  double run() {
    double Disturbance = Random() % 10 ? 0 : 10 * std::abs(Normal(Random));
    return std::exp(Noise * (Normal(Random) + Disturbance));
  }

  std::mt19937 Random;
  std::normal_distribution<> Normal;
  double Noise;
};

TEST(Gain, TheIntervalHoldsTheTruth) {
  constexpr unsigned Races = 1000;
  for (double Truth : {1.0, 1.2})
    for (double Noise : {0.003, 0.02, 0.1})
      for (size_t Rounds : {LeastRounds, size_t(25)}) {
        Machine M(Rounds, Noise);
        unsigned Misses = 0;
        for (unsigned I = 0; I != Races; ++I) {
          Gain G = M.race(Truth, Rounds);
          Misses += G.Low > Truth || G.High < Truth;
        }
        EXPECT_LE(Misses, Races / 40) << Noise << " in " << Rounds;
      }
}

TEST(Gain, ASmallGainIsFound) {
  Machine M(1, 0.02);
  unsigned Found = 0;
  for (unsigned I = 0; I != 200; ++I)
    Found += M.race(1.04, 25).isFaster() && M.race(1 / 1.04, 25).isSlower();
  EXPECT_GE(Found, 180u);
}

TEST(Gain, NoMoreThanTheCopyGainsIsNoGain) {
  std::vector<double> Baseline(10, 1.05), Copy(10, 1), Other(10, 0.99);
  EXPECT_EQ(estimateGain(Baseline, Copy, Other).verdict(), "no-difference");
  EXPECT_EQ(estimateGain(Baseline, Baseline, Other).verdict(), "faster");
}

/// Each function gives its build's output in a numbered run.
using Output = std::function<std::string(unsigned)>;

Agreement::Kind judge(const Output &Baseline, const Output &Other) {
  Behaviour Before, After;
  for (unsigned Run = 0; Run != 3 * LeastRounds; ++Run)
    Run % 3 ? Before["out"].add(Baseline(Run)) : After["out"].add(Other(Run));
  return compare(Before, After).How;
}

Output always(const std::string &Text) {
  return [=](unsigned) { return Text; };
}
Output withPid(const std::string &Text) {
  return
      [=](unsigned Run) { return Text + " pid=" + std::to_string(Run + 99); };
}

TEST(Outputs, Stable) {
  EXPECT_EQ(judge(always("a 1"), always("a 1")), Agreement::Same);
  for (const char *Text : {"a 2", "a -1", "1 a", "a 1\n", "a  1", ""})
    EXPECT_EQ(judge(always("a 1"), always(Text)), Agreement::Changed) << Text;
  std::string Long(5 << 20, 'a');
  EXPECT_EQ(judge(always(Long + "b"), always(Long + "c")), Agreement::Changed);
}

TEST(Outputs, Varying) {
  EXPECT_EQ(judge(withPid("sum 42"), withPid("sum 42")), Agreement::Varies);
  for (const char *Text : {"sum 43", "sum", "sum 42 42", "sum 42 error"})
    EXPECT_EQ(judge(withPid("sum 42"), withPid(Text)), Agreement::Changed)
        << Text;
  EXPECT_EQ(judge(withPid("passed 9 failed 0"), withPid("passed 0 failed 9")),
            Agreement::Changed);
  Output Mostly = [](unsigned Run) {
    return withPid(Run % 4 ? "sum 43" : "sum 42")(Run);
  };
  EXPECT_EQ(judge(withPid("sum 42"), Mostly), Agreement::Changed);
  Output Threads = [](unsigned Run) { return Run % 2 ? "a\nb\n" : "b\na\n"; };
  EXPECT_EQ(judge(Threads, Threads), Agreement::Varies);
  EXPECT_EQ(judge(Threads, always("a\na\n")), Agreement::Changed);
}

TEST(Outputs, TimingsAreNotResults) {
  for (auto [Before, After] : {std::pair("1.2 s", "0.9 s"),
                               {"Time: 3", "Time: 2"},
                               {"0m1.2s", "0m0.9s"},
                               {"12ms", "9ms"},
                               {"in 00:00:01", "in 00:00:00"},
                               {"80 MB/s", "95 MB/s"}}) {
    EXPECT_EQ(judge(always(Before), always(After)), Agreement::Unclear);
    EXPECT_EQ(judge(withPid(Before), withPid(After)), Agreement::Varies);
  }
  EXPECT_EQ(judge(always("7 in 1.2 s"), always("8 in 0.9 s")),
            Agreement::Changed);
}

TEST(Outputs, RandomOutputsAreNotChanged) {
  for (unsigned Seed = 0; Seed != 200; ++Seed) {
    std::mt19937 Random(Seed);
    Output Noisy = [&](unsigned) {
      std::ostringstream Text;
      for (int Line = 0; Line != 5; ++Line)
        Text << "step " << Line << " at 0x" << std::hex << Random() << std::dec
             << " on core " << Random() % 4 << '\n';
      return Text.str();
    };
    EXPECT_NE(judge(Noisy, Noisy), Agreement::Changed) << Seed;
  }
}

TEST(Outputs, OneOddRunProvesNothing) {
  Output Flaky = [](unsigned Run) { return Run == 3 ? "busy" : "ok"; };
  EXPECT_EQ(judge(always("ok"), Flaky), Agreement::Unclear);
}

} // namespace
