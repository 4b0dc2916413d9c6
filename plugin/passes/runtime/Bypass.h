//===- Bypass.h - Builds fast paths before a call ---------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_BYPASS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_BYPASS_H

#include "llvm/IR/IRBuilder.h"

namespace linktune {

/// Builds a chain of tests before a call. Each test leads to a block that does
/// the call's work inline, and then skips the call.
class Bypass {
public:
  /// \p IsGuess says that the probabilities were not measured.
  Bypass(llvm::CallInst &Call, bool IsGuess);

  /// Where to compute the next test.
  llvm::IRBuilder<> &beforeCall();
  /// Adds a fast path that is taken if \p Test is true, which has the
  /// probability \p Chance. Returns a builder for the fast path's code.
  llvm::IRBuilder<> &when(llvm::Value *Test, double Chance);
  /// Sets the call's result on the fast path that was added last.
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
