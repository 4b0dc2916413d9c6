//===- CallCost.h - What inlining a call adds and saves ---------*- C++ -*-===//
//
// The plan and the inliner both price a call by this. The inliner predicts the
// callee's figures from its properties, and the plan from its profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_CALLCOST_H
#define LINKTUNE_PLUGIN_FLOW_CALLCOST_H

#include <algorithm>

namespace linktune {

struct CallCost {
  /// The callee's machine code, and the registers that it saves.
  double Bytes, SavedRegisters;
  double Arguments;

  /// The call, the moves of arguments and the callee's prologue go.
  double bytesAdded() const {
    return Bytes - (7 + 3 * Arguments + 3 * SavedRegisters);
  }
  double cyclesSaved() const { return 6 + Arguments + SavedRegisters; }
};

/// There are no more for a callee to save.
inline constexpr double MaxSavedRegisters = 6;

/// The cycles that \p Count calls save for each byte.
inline double gainPerByte(double Count, double Cycles, double Bytes) {
  return Count * Cycles / std::max(Bytes, 1.0);
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_CALLCOST_H
