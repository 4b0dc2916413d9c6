//===- MarkovChain.h - How often a random walk visits each state *- C++ -*-===//
//
// Finds the expected number of visits to each state of an absorbing Markov
// chain, which is how branch probabilities become block counts.
//
// States are eliminated one at a time, those with the fewest neighbours first,
// by joining each incoming step to each outgoing one. For example, eliminating
// B from A -0.5-> B -0.2-> C leaves A -0.1-> C. The visits are then found by
// back substitution. As Grassmann, Taksar and Heyman showed, this needs no
// subtraction, so a loop that exits once in a billion iterations loses no
// precision.
//
// Elimination is exact for any graph, and near-linear for the sparse graphs of
// programs. If a dense part remains that would cost more than linear time, the
// walk is simulated there for a bounded number of steps.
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

  /// The probabilities of a state's steps and of its end must add up to 1.
  /// Every state must be able to reach one where the walk can end.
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
    /// Steps from and to other states. A step to itself is not stored: it has
    /// whatever probability is left.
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
