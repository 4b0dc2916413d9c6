//===- MarkovChain.cpp - How often a random walk visits each state --------===//

#include "plugin/flow/MarkovChain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace linktune;

/// The work allowed for eliminations that make the graph denser, in pairs of
/// steps joined. The fixed part is enough for any small graph, and the rest
/// grows with the number of steps.
static constexpr uint64_t FixedJoins = 1 << 14, JoinsPerStep = 2;
static constexpr unsigned SimulatedSweeps = 32;

void MarkovChain::State::sumLeave() {
  Leave = End;
  for (auto [To, Probability] : Out)
    Leave += Probability;
}

void MarkovChain::addStep(unsigned From, unsigned To, double Probability) {
  if (From != To)
    States[To].In[From] = States[From].Out[To] += Probability;
}

/// The state keeps its own steps, from which its visits are worked out later.
void MarkovChain::eliminate(unsigned Number) {
  State &S = States[Number];
  S.Eliminated = true;
  S.sumLeave();
  for (auto [To, Onward] : S.Out) {
    States[To].In.erase(Number);
    States[To].Start += S.Start * (Onward / S.Leave);
  }
  for (auto [From, Inward] : S.In) {
    States[From].Out.erase(Number);
    States[From].End += Inward * (S.End / S.Leave);
    for (auto [To, Onward] : S.Out)
      addStep(From, To, Inward * (Onward / S.Leave));
  }
}

/// Returns the states in the order of their elimination. Each sweep takes those
/// whose cost is within a limit, which then doubles. The neighbours of an
/// eliminated state are tried next, which keeps the work local.
std::vector<unsigned> MarkovChain::eliminateSparseStates() {
  uint64_t Joins = FixedJoins;
  for (const State &S : States)
    Joins += JoinsPerStep * S.Out.size();

  std::vector<unsigned> Eliminated, Work;
  for (uint64_t Limit = 2; Eliminated.size() != States.size(); Limit *= 2) {
    for (unsigned First : seq<unsigned>(0, States.size())) {
      for (Work = {First}; !Work.empty();) {
        unsigned Number = Work.back();
        Work.pop_back();
        State &S = States[Number];
        if (S.Eliminated || S.cost() > Limit)
          continue;
        // The cheapest eliminations remove more steps than they add, so are
        // free.
        uint64_t Price = S.cost() > 2 ? S.cost() : 0;
        if (Price > Joins)
          return Eliminated;
        Joins -= Price;
        eliminate(Number);
        Eliminated.push_back(Number);
        append_range(Work, make_first_range(S.In));
        append_range(Work, make_first_range(S.Out));
      }
    }
  }
  return Eliminated;
}

void MarkovChain::simulateTheRest(Solution &Result) {
  std::vector<unsigned> Rest;
  for (auto [Number, S] : enumerate(States)) {
    if (S.Eliminated)
      continue;
    Rest.push_back(Number);
    S.sumLeave();
    Result.Unfinished[Number] = S.Start;
  }
  for (unsigned Sweep = 0; Sweep != SimulatedSweeps; ++Sweep) {
    for (unsigned Number : Rest) {
      const State &S = States[Number];
      double Visits = std::exchange(Result.Unfinished[Number], 0) / S.Leave;
      Result.Visits[Number] += Visits;
      for (auto [To, Probability] : S.Out)
        Result.Unfinished[To] += Visits * Probability;
    }
  }
}

MarkovChain::Solution MarkovChain::solve() && {
  Solution Result;
  Result.Visits.resize(States.size());
  Result.Unfinished.resize(States.size());
  std::vector<unsigned> Eliminated = eliminateSparseStates();
  simulateTheRest(Result);
  for (unsigned Number : reverse(Eliminated)) {
    const State &S = States[Number];
    double Arrivals = S.Start;
    for (auto [From, Probability] : S.In)
      Arrivals += Result.Visits[From] * Probability;
    Result.Visits[Number] = Arrivals / S.Leave;
  }
  return Result;
}
