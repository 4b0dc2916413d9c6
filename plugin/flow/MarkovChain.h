//===- MarkovChain.h - How often a random walk visits each state *- C++ -*-===//
//
// States are eliminated one at a time, those with the fewest neighbours first,
// by joining each way in to each way out. That is exact for any shape of graph,
// and near-linear for the sparse shapes of programs. As Grassmann, Taksar and
// Heyman showed, it needs no subtraction, so a loop that is left once in a
// billion rounds loses no precision. If a tangle remains that would cost more
// than linear time, the walk is simulated there for a bounded number of steps.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_MARKOVCHAIN_H
#define LINKTUNE_PLUGIN_FLOW_MARKOVCHAIN_H

#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace linktune {

class MarkovChain {
public:
  explicit MarkovChain(unsigned NumStates) : States(NumStates) {}

  /// The steps and the end of a state must add up to 1, and an end must be
  /// within reach of every state.
  void addStep(unsigned From, unsigned To, double Probability);
  void addEnd(unsigned From, double Probability) {
    States[From].End += Probability;
  }
  /// Starts \p Amount walks at \p At.
  void addStart(unsigned At, double Amount) { States[At].Start += Amount; }

  struct Solution {
    /// How often each state is left, by a step or an end.
    std::vector<double> Visits;
    /// Walks that had reached a state when the simulation stopped.
    std::vector<double> Unfinished;
  };
  Solution solve() &&;

private:
  struct State {
    /// Steps from and to other states. A step to itself is whatever is missing.
    llvm::SmallDenseMap<unsigned, double, 2> In, Out;
    double Start = 0, End = 0;
    /// The probability of not stepping to itself.
    double Leave = 0;
    bool Eliminated = false;

    uint64_t cost() const { return uint64_t(In.size()) * Out.size(); }
    void sumLeave();
  };

  std::vector<unsigned> eliminateSparseStates();
  void eliminate(unsigned Number);
  void simulateTheRest(Solution &Result);

  std::vector<State> States;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_MARKOVCHAIN_H
