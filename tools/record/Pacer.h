//===- Pacer.h - How often to take a burst ----------------------*- C++ -*-===//
//
// Spaces bursts so that their cost is a set share of the program's time. Since
// the length of a run is not known, an allowance on top of that is spent
// quickly at first and ever more slowly: a short run is sampled densely, and a
// long one pays for the allowance only once.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_PACER_H
#define LINKTUNE_TOOLS_RECORD_PACER_H

#include <random>

namespace linktune {

/// All times are in seconds.
class Pacer {
public:
  Pacer(double Share, double Allowance) : Share(Share), Credit(Allowance) {}

  /// Notes time that recording took.
  void charge(double Seconds) { Cost += Seconds; }

  /// How long the program should run before the next burst. It varies at
  /// random, so as not to fall into step with the program.
  double nextInterval();

  /// The same for a program that was found asleep. Looking at it cost it
  /// nothing and is not charged, so the allowance keeps until it wakes.
  double idleInterval() { return drawInterval(); }

private:
  double drawInterval();

  double Share;
  /// What may still be spent beyond the share. Negative after overspending.
  double Credit;
  /// What has been charged since the last interval was chosen.
  double Cost = 0;
  double MeanCost = 0.0005;
  std::minstd_rand Random{std::random_device()()};
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_PACER_H
