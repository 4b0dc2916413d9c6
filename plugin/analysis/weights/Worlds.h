//===- Worlds.h - The possible states of tested values ----------*- C++ -*-===//
//
// Enumerates the cases that some conditions can tell apart, for
// flow/JointOdds.h. Each case is called a world, and fixes the state of
// everything that the conditions test. For an integer that is compared with
// constants, the state is the interval between those constants that it lies in.
// For two values that are compared with each other, it is their order.
//
// For example, the unsigned tests `x < 10` and `x < 20` give three worlds: x is
// in [0, 10), in [10, 20), or is larger. The number of worlds is the product of
// the numbers of states, so it is limited to 1,024.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_WORLDS_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_WORLDS_H

#include "plugin/analysis/weights/Conditions.h"
#include "plugin/flow/JointOdds.h"

namespace linktune {

void forEachTest(const Formula &F,
                 llvm::function_ref<void(const Test &)> Visit);

class Worlds {
public:
  /// Nothing if there would be too many.
  static std::optional<Worlds> of(llvm::ArrayRef<const Formula *> Formulas);

  unsigned size() const { return Size; }

  /// The outcome in each world of a choice on one of the formulas.
  Outcomes outcomes(const Formula &F, bool IsSwitch) const;

private:
  struct Variable {
    /// A test that looks at this variable.
    const Test *Example;
    /// For an integer, the first value of each interval.
    llvm::SmallVector<llvm::APInt, 4> Starts = {};
    unsigned NumStates = 0, Stride = 0;
  };

  unsigned variableOf(const Test &T) const;
  Outcomes evaluate(const Test &T) const;
  Outcomes evaluate(const Formula &F) const;

  llvm::SmallVector<Variable, 4> Variables;
  unsigned Size = 1;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_WORLDS_H
