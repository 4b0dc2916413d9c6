//===- Pacer.h - How often to take a burst ----------------------*- C++ -*-===//
//
// Spaces bursts so that their pauses are a set share of the program's time.
// Since the length of a run is not known, an allowance on top of that is spent
// quickly at first and ever more slowly: a short run is sampled densely, and a
// long one pays for the allowance only once. The allowance is of processor
// time, so that it buys as good a profile on a busy machine as on an idle one.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_PACER_H
#define LINKTUNE_TOOLS_RECORD_PACER_H

#include <random>

namespace linktune {

/// All times are in seconds.
class Pacer {
public:
  Pacer(double Share, double Allowance) : Share(Share), Allowance(Allowance) {}

  struct Cost {
    double Elapsed, Processor;
  };

  /// Takes the cost of the last burst, and returns how long the program should
  /// run before the next.
  double afterBurst(Cost Last);

  /// An interval at the present pace. It varies at random, so as not to fall
  /// into step with the program.
  double drawInterval();

  /// The share of time that recording may take at present.
  double share() const { return Share + rateFromAllowance() * Mean.Processor; }

private:
  double rateFromShare() const;
  double rateFromAllowance() const;

  double Share, Allowance;
  /// How much of the share is unspent. Negative after overspending.
  double Credit = 0;
  Cost Mean = {0.001, 0.001};
  std::minstd_rand Random{std::random_device()()};
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_PACER_H
