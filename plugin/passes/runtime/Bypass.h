//===- Bypass.h - Ways round a call -----------------------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_BYPASS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_BYPASS_H

#include "llvm/IR/IRBuilder.h"

namespace linktune {

/// Builds a chain of tests before a call. Each leads to a way round the call.
class Bypass {
public:
  /// \p IsGuess says that the chances were not measured.
  Bypass(llvm::CallInst &Call, bool IsGuess);

  /// Where to compute the next test.
  llvm::IRBuilder<> &beforeCall();
  /// Goes round the call if \p Test holds, which it does with \p Chance.
  /// Returns where to do the call's work.
  llvm::IRBuilder<> &when(llvm::Value *Test, double Chance);
  /// Gives the call's result on the way that was added last.
  void yield(llvm::Value *V) {
    Result->addIncoming(V, Builder.GetInsertBlock());
  }

private:
  llvm::CallInst &Call;
  bool IsGuess;
  llvm::IRBuilder<> Builder;
  llvm::BasicBlock *After;
  llvm::PHINode *Result = nullptr;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_BYPASS_H
