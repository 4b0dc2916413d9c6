//===- SampleFit.cpp - How often code ran, from a timer's samples ---------===//
//
// The search minimises a loss, the negative logarithm of the posterior. Only
// its derivatives are needed. A "pull" is the derivative of the loss with
// respect to the logarithm of a count, so a positive pull lowers that count.
//
//===----------------------------------------------------------------------===//

#include "plugin/flow/SampleFit.h"
#include "plugin/flow/Frequency.h"
#include "plugin/flow/MarkovChain.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <cmath>

using namespace llvm;
using namespace linktune;

// These constants were tuned for the overlap with exact counts. The overlap is
// insensitive to each of them over a broad range.
static constexpr unsigned Rounds = 60;
/// The shape parameter of the negative binomial noise. It caps a reading's
/// influence on its node's count at that of this many samples.
static constexpr double PlainShape = 1.5, StallingShape = 0.75, ChainShape = 4;
/// How readily a reading far above its expected value is attributed to a stall.
static constexpr double Stall = 0.3;
/// The variance of the logarithm of an edge's odds about its prior.
static constexpr double PriorVariance = 20;
/// The largest pull of a function's calls on its entry count, and the logarithm
/// of the ratio between the two at which the pull is half of that.
static constexpr double CallStrength = 10, CallTolerance = 0.5;
/// The number of chains through an indirect call at which its targets get half
/// of that pull.
static constexpr double FewChains = 3;

static double pullOfReading(double Expected, double Seen, double Shape) {
  return Shape * (Expected - Seen) /
         (Shape + Expected + Stall * std::max(Seen - 1, 0.0));
}

/// The pull on a function's entries; that on its calls is the opposite. Entries
/// far above the calls mean that there are other callers, so the pull fades.
static double pullOfCalls(double Entries, double Calls) {
  double Gap = std::log(Entries / Calls) / CallTolerance;
  return CallStrength * Gap / (Gap < 0 ? 1 - Gap : 1 + Gap + Gap * Gap);
}

namespace {

/// An unknown of the search. Slopes differ by orders of magnitude, so only
/// their signs are used, with a step that adapts (Riedmiller and Braun's
/// Rprop).
class Unknown {
public:
  explicit Unknown(double Start) : Value(Start) {}
  double value() const { return Value; }

  void descend(double Slope) {
    constexpr double MaxStep = 0.5, Negligible = 1e-6;
    int Sign = (Slope > Negligible) - (Slope < -Negligible);
    if (Sign * LastSign < 0) {
      Step *= 0.5;
      Sign = 0;
    } else if (Sign * LastSign > 0) {
      Step = std::min(Step * 1.2, MaxStep);
    }
    Value -= Sign * Step;
    LastSign = Sign;
  }

private:
  double Value, Step = 0.2;
  int LastSign = 0;
};

/// The pulls that other functions exert on the counts of one function.
struct Pulls {
  std::vector<double> OnNodes;
  double OnEntries = 0;
};

class FunctionFit {
public:
  explicit FunctionFit(const SampledFunction &F);

  double entries() const { return std::exp(LogEntries.value()); }
  double count(unsigned Node) const { return entries() * PerCall.Node[Node]; }

  /// Takes one step.
  void improve(Pulls Outside);
  Flow takeFlow();

private:
  void updateFlow();
  std::vector<double> pullsFromEach(ArrayRef<double> Pull) const;

  const SampledFunction &F;
  LoopForest Loops;
  std::vector<Unknown> LogOdds;
  Unknown LogEntries{0};
  Flow PerCall;
};

} // namespace

FunctionFit::FunctionFit(const SampledFunction &F)
    : F(F), Loops(F.G), LogOdds(F.Prior.begin(), F.Prior.end()), PerCall(F.G) {
  updateFlow();
  // Half a sample keeps the logarithm finite.
  double Seen = 0.5, Cost = 0;
  for (const SampledFunction::Reading &R : F.Readings) {
    Seen += R.Samples;
    Cost += R.Cost * PerCall.Node[R.Node];
  }
  LogEntries = Unknown(Cost > 0 ? std::log(Seen / Cost) : 0);
}

void FunctionFit::updateFlow() {
  Odds Ways(F.G);
  for (unsigned Edge : F.G.edges())
    Ways.Edge[Edge] = std::exp(LogOdds[Edge].value());
  std::fill(Ways.Exit.begin(), Ways.Exit.end(), 1);
  PerCall = computeFlow(F.G, Loops, Ways);
}

/// Whether there is too little flow at a node to divide by.
static bool isDry(double Weight) { return Weight < 1e-100; }

/// For each node, the total pull on everything that follows from one visit to
/// it. This is found by solving the Markov chain in reverse, which carries each
/// pull back along the edges by which flow arrived.
std::vector<double> FunctionFit::pullsFromEach(ArrayRef<double> Pull) const {
  MarkovChain Reverse(F.G.numNodes());
  Reverse.addEnd(0, 1 / PerCall.Node[0]);
  for (unsigned Node : F.G.nodes()) {
    if (isDry(PerCall.Node[Node]))
      Reverse.addEnd(Node, 1);
    Reverse.addStart(Node, Pull[Node]);
  }
  for (unsigned Edge : F.G.edges())
    if (unsigned To = F.G.target(Edge); !isDry(PerCall.Node[To]))
      Reverse.addStep(To, F.G.source(Edge),
                      PerCall.Edge[Edge] / PerCall.Node[To]);
  std::vector<double> Result = std::move(Reverse).solve().Visits;
  for (auto [Each, Weight] : zip(Result, PerCall.Node))
    Each = isDry(Weight) ? 0 : Each / Weight;
  return Result;
}

void FunctionFit::improve(Pulls Outside) {
  auto &[Pull, PullOnEntries] = Outside;
  double Entries = entries();
  for (const SampledFunction::Reading &R : F.Readings)
    if (Loops.isReachable(R.Node))
      Pull[R.Node] +=
          pullOfReading(R.Cost * Entries * PerCall.Node[R.Node], R.Samples,
                        R.MayStall ? StallingShape : PlainShape);
  for (double OnNode : Pull)
    PullOnEntries += OnNode;
  LogEntries.descend(PullOnEntries);

  std::vector<double> Onward = pullsFromEach(Pull);
  for (unsigned Node : Loops.order()) {
    if (F.G.successors(Node).size() + Loops.isImaginedExit(Node) < 2 ||
        isDry(PerCall.Node[Node]))
      continue;
    double Mean = 0;
    for (unsigned Edge : F.G.edges(Node))
      Mean +=
          PerCall.Edge[Edge] / PerCall.Node[Node] * Onward[F.G.target(Edge)];
    for (unsigned Edge : F.G.edges(Node))
      LogOdds[Edge].descend(
          PerCall.Edge[Edge] * (Onward[F.G.target(Edge)] - Mean) +
          (LogOdds[Edge].value() - F.Prior[Edge]) / PriorVariance);
  }
  updateFlow();
}

Flow FunctionFit::takeFlow() {
  double Entries = entries();
  for (std::vector<double> *Weights :
       {&PerCall.Node, &PerCall.Edge, &PerCall.Exit})
    for (double &Weight : *Weights)
      Weight *= Entries;
  return std::move(PerCall);
}

/// Pulls each function's entry count and the sum of its calls toward each
/// other.
static void addPullsOfCalls(ArrayRef<SampledFunction> Functions,
                            ArrayRef<FunctionFit> Fits,
                            MutableArrayRef<Pulls> Result) {
  std::vector<double> Calls(Fits.size());
  for (auto [F, Fit] : zip(Functions, Fits))
    for (auto [Node, Callee] : F.Calls)
      Calls[Callee] += Fit.count(Node);
  for (auto [F, Fit, Own] : zip(Functions, Fits, Result)) {
    for (auto [Node, Callee] : F.Calls) {
      if (isDry(Calls[Callee]))
        continue;
      double Pull = pullOfCalls(Fits[Callee].entries(), Calls[Callee]) *
                    Fit.count(Node) / Calls[Callee];
      Own.OnNodes[Node] -= Pull;
      Result[Callee].OnEntries += Pull;
    }
  }
}

/// Pulls each call's share of its callee's entries toward its share of the
/// callee's call chains.
static void addPullsOfChains(ArrayRef<SampledFunction> Functions,
                             ArrayRef<FunctionFit> Fits,
                             MutableArrayRef<Pulls> Result) {
  auto CallsPerChain = [&](unsigned Callee) {
    return Fits[Callee].entries() / Functions[Callee].Chains;
  };
  for (auto [F, Fit, Own] : zip(Functions, Fits, Result)) {
    for (const SampledFunction::Site &S : F.Sites) {
      double Count = Fit.count(S.Node), Chains = 0, Calls = 0;
      if (isDry(Count))
        continue;
      for (auto [Callee, Seen] : S.Chains) {
        if (S.IsDirect) {
          double Pull =
              pullOfReading(Count / CallsPerChain(Callee), Seen, ChainShape);
          Own.OnNodes[S.Node] += Pull;
          Result[Callee].OnEntries -= Pull;
        } else {
          Chains += Seen;
          Calls += Seen * CallsPerChain(Callee);
        }
      }
      if (isDry(Calls))
        continue;
      // An indirect call may also go where no sample shows.
      double Pull = pullOfCalls(Count, Calls) * Chains / (Chains + FewChains);
      Own.OnNodes[S.Node] += Pull;
      for (auto [Callee, Seen] : S.Chains)
        Result[Callee].OnEntries -= Pull * Seen * CallsPerChain(Callee) / Calls;
    }
  }
}

std::vector<Flow> linktune::fitSamples(ArrayRef<SampledFunction> Functions) {
  std::vector<FunctionFit> Fits(Functions.begin(), Functions.end());
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    std::vector<Pulls> Outside;
    for (const SampledFunction &F : Functions)
      Outside.push_back({std::vector<double>(F.G.numNodes())});
    addPullsOfCalls(Functions, Fits, Outside);
    addPullsOfChains(Functions, Fits, Outside);
    for (auto [Fit, Own] : zip(Fits, Outside))
      Fit.improve(std::move(Own));
  }
  std::vector<Flow> Result;
  for (FunctionFit &Fit : Fits)
    Result.push_back(Fit.takeFlow());
  return Result;
}
