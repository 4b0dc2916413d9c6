//===- Budget.h - What a size budget can buy --------------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_FLOW_BUDGET_H
#define LINKTUNE_PLUGIN_FLOW_BUDGET_H

#include <vector>

namespace linktune {

/// The bytes that a program of \p ProgramBytes may grow by. A tiny one gets the
/// \p Share of a small one, or it could buy nothing at all.
double bytesToSpend(double Share, double ProgramBytes);

/// Something that saves time and takes space.
struct Purchase {
  double Gain, Bytes;
};

/// Buys the best gain per byte first until \p Budget bytes are spent, and
/// returns the gain per byte of the best offer that no longer fits. That is
/// zero if they all do.
double marginalGain(std::vector<Purchase> Offers, double Budget);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_BUDGET_H
