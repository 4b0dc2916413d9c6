//===- CallCost.h - What inlining a call adds and saves ---------*- C++ -*-===//
//
// The cost model that the plan's simulation and the real inliner share. The
// inliner predicts the callee's size and saved registers from its properties,
// and the plan estimates them from its profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_CALLCOST_H
#define LINKTUNE_PLUGIN_FLOW_CALLCOST_H

#include <algorithm>

namespace linktune {

struct CallCost {
  /// The bytes of the callee's machine code, and how many registers it saves.
  double Bytes, SavedRegisters;
  double Arguments;

  /// Inlining removes the call, the moves of arguments and the callee's
  /// prologue.
  double bytesAdded() const {
    return Bytes - (7 + 3 * Arguments + 3 * SavedRegisters);
  }
  double cyclesSaved() const { return 6 + Arguments + SavedRegisters; }
};

/// The number of callee-saved registers, as on x86-64.
inline constexpr double MaxSavedRegisters = 6;

/// The cycles that \p Count calls save for each byte.
inline double gainPerByte(double Count, double Cycles, double Bytes) {
  return Count * Cycles / std::max(Bytes, 1.0);
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_CALLCOST_H
