//===- MachineModel.h - What a function compiles to -------------*- C++ -*-===//
//
// Predicts a function's machine code from its detailed properties. The weights
// are what `scripts/bench --size-model` prints; see docs/internals/inlining.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_MACHINEMODEL_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_MACHINEMODEL_H

#include "plugin/analysis/inlining/FunctionProperties.h"
#include "plugin/flow/CallCost.h"

namespace linktune {

inline double predictBytes(const PropertyCounts &C) {
  return std::max(
      -2.05 + 0.554 * C.TotalInstructionCount +
          6.17 * C.GlobalValueOperandCount + 2.61 * C.ConstantIntOperandCount +
          4.57 * C.ConstantOperandCount + 2.74 * C.IntegerInstructionCount +
          8.78 * C.BasicBlocksWithTwoPredecessors +
          6.51 * C.FloatingPointInstructionCount +
          1.2 * C.ArgumentOperandCount + 1.8 * C.StoreInstCount,
      1.0);
}

inline double predictSavedRegisters(const PropertyCounts &C) {
  return std::min(0.363 + 0.0299 * C.TotalInstructionCount +
                      0.21 * C.CallReturnsIntegerCount +
                      0.265 * C.CallReturnsPointerCount +
                      0.223 * C.BasicBlocksWithTwoPredecessors,
                  MaxSavedRegisters);
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_MACHINEMODEL_H
