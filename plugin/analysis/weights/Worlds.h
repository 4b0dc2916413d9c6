//===- Worlds.h - Every way that some conditions can fall -------*- C++ -*-===//
//
// A world fixes all that the conditions look at: for an integer that is tested
// against constants, which stretch between those constants it lies in; for two
// values that are compared, their order.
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
    /// For an integer, the first value of each stretch.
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
